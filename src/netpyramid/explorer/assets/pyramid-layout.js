// The pyramid's planes, top first: which items stand on each, and where.

import { backboneAmong, linksAmong } from "./links.js";
import { byDegree, memberNumbers, modulesAt, nodeItem, root } from "./model.js";
import { tile } from "./tiling.js";

const CAPTION_WIDTH = 112;
const PLANE_HEIGHT = 135;
const APEX_RADIUS = 38;
const STEEPEST_TILT = 0.36;
const AREA_PER_MODULE = 400;
const AREA_PER_NODE = 62;
const SMALLEST_MODULE = 2.4;
const SMALLEST_REPEATED = 0.02;

// The levels at which something forms inside `focus`, from the top.
export function levelsInside(focus) {
  const levels = new Set();
  const visit = (module) => {
    levels.add(module.level);
    module.children.forEach(visit);
  };
  focus.children.forEach(visit);
  return d3.sort(levels, d3.descending);
}

// As many levels as the height has room for: the top, the bottom, and between them those at
// which the number of modules grows by about equal factors.
export function levelsThatFit(focus, height) {
  const levels = levelsInside(focus);
  const room = Math.max(2, Math.floor(height / PLANE_HEIGHT) - (focus === root ? 1 : 2));
  if (levels.length <= room) return levels;
  const logCounts = new Map(levels.map((l) => [l, Math.log(modulesAt(l, focus).length)]));
  const chosen = [levels.shift(), levels.pop()];
  const steps = d3.quantize(d3.interpolate(...chosen.map((l) => logCounts.get(l))), room);
  for (const step of steps.slice(1, -1)) {
    const nearest = d3.minIndex(levels, (level) => Math.abs(logCounts.get(level) - step));
    chosen.push(...levels.splice(nearest, 1));
  }
  return chosen.sort(d3.descending);
}

// A plane is { level, x, y, rx, ry, total, spots, links, backbone }; level 0 holds the nodes.
// A spot is { item, x, y, r, above }, where `above` is the nearest higher spot that holds it.
export function layPlanes(focus, levels, size) {
  const planes = frames(focus === root ? [...levels, 0] : [focus.level, ...levels, 0], size, focus);
  planes.forEach((plane, i) => {
    populate(plane, focus, planes.slice(0, i).reverse());
  });
  tile(planes);
  const scale = sizeScale(planes);
  for (const plane of planes) {
    const nodeRadius = Math.min(7, 0.26 * Math.sqrt((plane.rx * plane.ry) / plane.spots.length));
    for (const spot of plane.spots) {
      const r = Math.max(SMALLEST_MODULE, scale * Math.sqrt(spot.item.size));
      spot.r = plane.level ? r : Math.max(1.7, Math.min(nodeRadius, scale + 1));
    }
    spread(plane);
  }
  return planes;
}

function frames(levels, { width, height }, focus) {
  const widest = Math.max((width - CAPTION_WIDTH - 24) / 2, 60);
  const narrowest = focus === root ? Math.max(0.48, 1 - 0.3 * (levels.length - 1)) : 0.28;
  const shares = levels.map((_, i) => 1 - (1 - narrowest) * (1 - i / (levels.length - 1 || 1)));
  // A module's own pyramid has the module as its apex: a plane no larger than its one spot.
  const apex = focus === root ? 0 : Math.min(APEX_RADIUS, height / 16);
  const widths = widest * d3.sum(shares.slice(apex ? 1 : 0));
  const tilt = Math.min(STEEPEST_TILT, (0.38 * (height - 30) - apex) / widths);
  const filled = 2 * (tilt * widths + apex);
  const gap = Math.min(110, (height - 44 - filled) / (levels.length - 1));
  let top = (height + 16 - filled - gap * (levels.length - 1)) / 2;
  return levels.map((level, i) => {
    const isApex = level === focus.level;
    const [rx, ry] = isApex ? [apex, apex] : [widest * shares[i], widest * shares[i] * tilt];
    top += 2 * ry + gap;
    return {
      level,
      isApex,
      nextLevel: levels[i + 1],
      x: CAPTION_WIDTH + widest,
      y: top - gap - ry,
      rx,
      ry,
    };
  });
}

// `higher` are the planes above, nearest first.
function populate(plane, focus, higher) {
  const area = Math.PI * plane.rx * plane.ry;
  let items = [focus];
  plane.total = 1;
  if (plane.level === 0) {
    items = nodesToDraw(focus, higher[0], Math.ceil(area / AREA_PER_NODE));
    plane.total = focus.size;
  } else if (plane.level < focus.level) {
    const standing = modulesAt(plane.level, focus);
    items = modulesToDraw(standing, plane, focus).slice(0, Math.ceil(area / AREA_PER_MODULE));
    plane.total = standing.length;
  }
  const holders = new Map(higher.toReversed().flatMap((p) => p.spots.map((s) => [s.item, s])));
  const around = (item) => item && (holders.get(item) ?? around(item.parent));
  plane.spots = items.map((item) => ({ item, above: around(item) }));
  plane.links = linksAmong(items, plane.level);
  plane.backbone = plane.level ? backboneAmong(items, plane.level, plane.links) : plane.links;
}

// A small module that nothing ever joins would crowd every plane above its own, so it stops there.
function modulesToDraw(standing, { nextLevel }, focus) {
  const least = SMALLEST_REPEATED * d3.sum(standing, (module) => module.size);
  const isRepeat = (module) => module.level <= nextLevel && module.parent === focus;
  return standing.filter((module) => module.size >= least || !isRepeat(module));
}

// All nodes if they fit, or else the best-linked members of each module on the plane above.
function nodesToDraw(focus, upper, room) {
  if (focus.size <= room) return memberNumbers(focus).map(nodeItem);
  const sources = upper ? upper.spots.map((spot) => spot.item) : [focus];
  const share = room / d3.sum(sources, (item) => item.size);
  return sources
    .flatMap((item) => byDegree(memberNumbers(item)).slice(0, Math.ceil(item.size * share)))
    .map(nodeItem);
}

// One scale for all planes, so that area means members everywhere.
function sizeScale(planes) {
  const limits = planes
    .filter((plane) => plane.level)
    .flatMap(({ rx, ry, spots, isApex }) => [
      Math.sqrt(((isApex ? 1 : 0.3) * rx * ry) / d3.sum(spots, (spot) => spot.item.size)),
      Math.min(isApex ? ry : 0.7 * ry, 44) / Math.sqrt(spots[0].item.size),
    ]);
  return Math.min(9, ...limits);
}

// Seen from the side, spots overlap. Ease them apart within the plane.
function spread(plane) {
  for (const spot of plane.spots) {
    Object.assign(spot, {
      x: plane.x + spot.u * 0.97 * plane.rx,
      y: plane.y + spot.v * 0.95 * plane.ry,
    });
    Object.assign(spot, { vx: 0, vy: 0 });
  }
  const spare = Math.sqrt((plane.rx * plane.ry) / plane.spots.length);
  const padding = Math.min(16, spare * (plane.level ? 0.3 : 0.2));
  const simulation = d3
    .forceSimulation(plane.spots)
    .stop()
    .force(
      "collision",
      d3.forceCollide((spot) => spot.r + padding),
    );
  for (let tick = 0; tick < (plane.level ? 40 : 6); tick++) {
    simulation.tick();
    for (const spot of plane.spots) keepInside(spot, plane);
  }
}

// A spot beyond the rim moves straight back, and so slides along it past its neighbours.
function keepInside(spot, { x, y, rx, ry }) {
  const clamped = (value, limit) => Math.max(-limit, Math.min(limit, value));
  const [wide, deep] = [Math.max(rx - spot.r - 10, 1), Math.max(ry - spot.r - 2, 1)];
  spot.x = x + clamped(spot.x - x, 0.99 * wide);
  spot.y = y + clamped(spot.y - y, deep * Math.sqrt(1 - ((spot.x - x) / wide) ** 2));
}
