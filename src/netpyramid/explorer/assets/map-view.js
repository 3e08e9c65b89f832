// The map: modules within modules, which open as they grow on the screen.

import { arrangement, boundsOf, placed } from "./arrange.js";
import { branchesOf, colouring, tint } from "./colours.js";
import { beside, labeller, shortened, wrapped } from "./labels.js";
import { data, holds, hubsOf, isNamed, modules, root } from "./model.js";
import { partsOf, pathTo } from "./parts.js";
import { circle, linkPaths, rings } from "./shapes.js";
import { NEUTRAL, PALETTE_SIZE, paletteColour } from "./theme.js";
import { counted, whole } from "./words.js";

const OPENS_AT = 26;
const NAMES_PARTS_AT = 112;
const AREA_PER_PART = 26;
const LARGEST_NODE = 15;
const MOST_MAP_LINKS = 3000;
const FILLS_SCREEN = 0.455;

// Colours repeat, except among the smallest branches, where they would only be noise.
export const mapColour = colouring(
  branchesOf(root).filter(
    (branch, rank, all) => rank < PALETTE_SIZE || branch.size > all[0].size / 12,
  ),
);

// The root's circle, scaled so that its parts fill the stage before any zoom.
function rootSpot({ width, height }) {
  const bounds = boundsOf(arrangement(root).discs);
  const r = 0.93 * Math.min(width / bounds.width, height / bounds.height);
  return { item: root, x: width / 2 - bounds.x * r, y: height / 2 - bounds.y * r, r };
}

function zoomed({ item, x, y, r }, zoom) {
  return { item, x: zoom.applyX(x), y: zoom.applyY(y), r: r * zoom.k };
}

function partSpots(spot) {
  return arrangement(spot.item).discs.map((disc) => placed(disc, spot));
}

// The zoom at which an item fills the stage.
export function zoomOnto(item, size) {
  if (item === root) return d3.zoomIdentity;
  const spot = pathTo(item)
    .slice(1)
    .reduce((outer, step) => partSpots(outer).find((part) => part.item === step), rootSpot(size));
  return d3.zoomIdentity
    .translate(size.width / 2, size.height / 2)
    .scale((FILLS_SCREEN * Math.min(size.width, size.height)) / spot.r)
    .translate(-spot.x, -spot.y);
}

// The innermost item that fills the middle of the stage at a zoom. Entering takes more than
// staying, so that a nudge does not change the focus.
export function itemFilling(size, zoom, focus) {
  const fills = ({ item, x, y, r }) =>
    item.kind !== "node" &&
    r > (holds(item, focus) ? 0.65 : 0.97) * FILLS_SCREEN * Math.min(size.width, size.height) &&
    Math.hypot(x - size.width / 2, y - size.height / 2) < r;
  const descend = (spot) => {
    const inner = partSpots(spot).find(fills);
    return inner ? descend(inner) : spot.item;
  };
  return zoom.k > 1 ? descend(zoomed(rootSpot(size), zoom)) : root;
}

// What a click on an item means: the outermost item around it that is not yet open.
export function nextStepTo(item, focus) {
  return pathTo(item).find((step) => !holds(step, focus)) ?? item;
}

// Layouts that would run past `deadline` wait for the next frame, and `unfinished` says so.
export function mapScene(state, size, zoom, deadline) {
  const scene = { shapes: [], unfinished: false };
  const [named, outlines] = [[], []];
  const onStage = ({ x, y, r }) => x > -r && x < size.width + r && y > -r && y < size.height + r;

  const opens = ({ item, r }) => {
    if (holds(item, state.focus)) return item.kind !== "node";
    if (item.kind === "node" || r < OPENS_AT) return false;
    if (r * r < AREA_PER_PART * partsOf(item).length) return false;
    const ready = item.arranged || performance.now() < deadline;
    scene.unfinished ||= !ready;
    return ready;
  };

  // Parts at `depth` 0 are named. Deeper ones are a pale preview behind a name.
  const drawInside = (outer, depth) => {
    const spots = partSpots(outer);
    scene.shapes.push(...mapLinks(outer, spots, depth, state));
    for (const spot of spots.filter(onStage)) {
      const around = holds(spot.item, state.focus);
      if (spot.item.kind === "node") spot.r = Math.min(spot.r, LARGEST_NODE);
      if (spot.r < 0.6) continue;
      const open = (depth === 0 || spot.r > NAMES_PARTS_AT / 2) && opens(spot);
      spot.roomy = open && spot.r > NAMES_PARTS_AT && spot.item.kind === "module";
      scene.shapes.push(circle(spot.item.key, spot, mapStyle(spot, open, depth, state), spot.item));
      if (spot.item !== state.focus) outlines.push(...rings(spot.item.key, spot, state));
      if (!around && (depth === 0 || spot.item === state.selected)) named.push(spot);
      if (open) drawInside(spot, around || spot.roomy ? 0 : depth + 1);
    }
  };

  drawInside(zoomed(rootSpot(size), zoom), 0);
  scene.shapes.push(...outlines, ...mapLabels(named, state, size));
  return scene;
}

function mapStyle({ item, r }, open, depth, { focus, marks }) {
  const colour =
    item.kind === "group" ? NEUTRAL : modules.length ? mapColour(item) : paletteColour(0);
  const aside = !holds(focus, item) && !holds(item, focus);
  const strength = aside || (marks && !marks.touches(item)) ? 0.35 : depth ? 0.55 : 1;
  if (item.kind === "node") {
    const width = r > 3 ? 1 : 0;
    return { fill: tint(colour, 100 * strength), stroke: "var(--paper)", "stroke-width": width };
  }
  const shade = holds(item, focus) ? 5 : open && !depth ? 13 : depth ? 58 : 36;
  return {
    fill: tint(colour, (item.kind === "group" ? 12 : shade) * strength),
    stroke: tint(colour, 90 * strength),
    "stroke-width": r > 60 ? 1.4 : 0.9,
    "stroke-dasharray": item.kind === "group" ? "4 3" : "none",
  };
}

// Links among nodes are the data itself, so the backbone never thins them.
function linksInside(item, { allLinks }) {
  const { links, backbone } = arrangement(item);
  if (allLinks) return links;
  const isNode = (end) => partsOf(item)[end].kind === "node";
  const joinsNodes = (link) => isNode(link.source) && isNode(link.target);
  return [...backbone.filter((link) => !joinsNodes(link)), ...links.filter(joinsNodes)];
}

function mapLinks({ item, r }, spots, depth, state) {
  const inFocus = item === state.focus;
  const every = linksInside(item, state);
  const links = every.slice(0, inFocus ? MOST_MAP_LINKS : Math.min(r * 2, 400));
  const crowding = Math.min(1, Math.sqrt((1.5 * spots.length) / links.length));
  const shapes = linkPaths(`links ${item.key}`, links, spots, {
    widest: inFocus ? (spots[0].item.kind === "node" ? 3.6 : 6) * crowding : Math.min(r / 50, 2),
    opacity: inFocus ? 0.7 * Math.sqrt(crowding) : holds(state.focus, item) && !depth ? 0.45 : 0.14,
  });
  const chosen = spots.findIndex((spot) => spot.item === state.selected);
  if (!inFocus || chosen < 0) return shapes;
  const own = arrangement(item).links.filter((l) => l.source === chosen || l.target === chosen);
  const style = { widest: 4, opacity: 1, colour: "var(--ink)" };
  return [...shapes, ...linkPaths("selected links", own, spots, style)];
}

function mapLabels(spots, { focus, selected, marks }, size) {
  const place = labeller(size);
  let nodeLabels = 0; // Small nodes are in a crowd, where only the best linked are named.
  const urgency = ({ item, r }) =>
    r +
    1e6 * (item === selected) +
    1e5 * holds(focus, item) +
    1e4 * Boolean(marks?.share(item) > 0);
  return d3
    .sort(spots, (spot) => -urgency(spot))
    .flatMap((spot) => {
      const { item, x, y, r } = spot;
      const fill = holds(focus, item) ? "var(--ink)" : "var(--muted)";
      const wanted = item === selected || (item.kind === "node" && marks?.share(item) > 0);
      if (item.kind === "node") {
        if (!wanted && (r < 3.5 || !holds(focus, item) || nodeLabels++ > 30 + r * r)) return [];
        const points = r > 8 ? 13 : 11;
        const line = { words: shortened(item.label, points, 170), size: points, fill };
        return place(item.key, [line], beside(spot));
      }
      if (!wanted && r < (data.modules.name ? 18 : 13)) return [];
      if (spot.roomy) return rimLabel(place, spot, fill, size);
      const lines = moduleLines(spot, fill);
      const isCut = lines.some((line) => /\S…$/.test(line.words));
      return isCut && r < 32 && !wanted ? [] : place(item.key, lines, () => [[x, y]]);
    });
}

function rimLabel(place, { item, x, y, r }, fill, { height }) {
  const lines = wrapped(item.label, 13, r * 1.8, 2).map((words) => ({ words, size: 13, fill }));
  const outwardFirst = y > 0.6 * height ? [1, -1] : [-1, 1];
  const centres = () => outwardFirst.map((side) => [x, y + side * r]);
  return place(item.key, lines, centres, tint(mapColour(item), fill === "var(--ink)" ? 90 : 35));
}

function moduleLines({ item, r }, fill) {
  const size = r > 75 ? 14 : r > 48 ? 12 : 10.5;
  const width = Math.max(r * 1.75, 52);
  const wrapping = wrapped(item.label, size, width, r > 30 ? 4 : 3);
  const lines = wrapping.map((words) => ({ words, size, fill }));
  if (item.kind === "group" || r < 20 + 12 * lines.length) return lines;
  const more = isNamed(item) ? counted(item.size, "node") : hubsOf(item).join(", ");
  return [...lines, { words: shortened(more, 10.5, width), size: 10.5, fill: "var(--muted)" }];
}

export function mapCaption(state) {
  const groups = partsOf(state.focus).filter((part) => part.kind === "group");
  const links = linksInside(state.focus, state).length;
  return [
    modules.length
      ? "Click a module to go in and the background to go out, or scroll to zoom."
      : "No modules were found, so this is the network itself.",
    groups.length && "Dashed circles hold what this view leaves out: click one to open it.",
    links > MOST_MAP_LINKS &&
      `Only the strongest ${whole(MOST_MAP_LINKS)} of ${whole(links)} links here are drawn.`,
  ];
}
