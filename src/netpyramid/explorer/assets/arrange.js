// Lay out the parts of an item within the unit circle, linked parts near each other.

import { backboneAmong, linksAmong, spanningForest } from "./links.js";
import { root } from "./model.js";
import { partsOf } from "./parts.js";

const ROOT_ASPECT = 1.3;
const NODE_RADIUS = 0.5;
const TICKS = 40;

// { discs: [{ item, x, y, r }], links, backbone }, worked out on first use.
export function arrangement(item) {
  item.arranged ??= arrange(item);
  return item.arranged;
}

function arrange(item) {
  const parts = partsOf(item);
  const links = linksAmong(parts, item.level - 1);
  const discs = sized(parts);
  const aspect = item === root ? ROOT_ASPECT : 1;
  const springs = springsFor(discs, links);
  untangle(discs, springs, aspect);
  settle(discs, springs, aspect);
  fitUnitCircle(discs);
  return { discs, links, backbone: backboneAmong(parts, item.level - 1, links) };
}

// `r` is drawn, and `room` is kept free for links. A group never outweighs what stands beside it.
function sized(parts) {
  const shown = d3.sum(parts, (part) => (part.kind === "group" ? 0 : part.size));
  const gap = 0.05 * Math.sqrt(shown / parts.length) + 0.017 * Math.sqrt(shown);
  return parts.map((item) => {
    if (item.kind === "node") return { item, r: NODE_RADIUS, room: NODE_RADIUS + 0.6 + gap / 2 };
    const area = item.kind === "group" && shown ? Math.min(item.size, shown / 8) : item.size;
    const r = Math.max(Math.sqrt(area), 1.2) * 1.25;
    return { item, r, room: r + gap };
  });
}

// The spanning forest and the strongest other links: pulling on all of them makes a hairball.
export function springsFor(discs, links) {
  const amongNodes = discs.every((disc) => disc.item.kind === "node");
  const strongest = links.slice(0, discs.length * (amongNodes ? 6 : 1));
  return [...new Set([...spanningForest(discs.length, links), ...strongest])];
}

function springForce(springs, strength) {
  const copies = springs.map(({ source, target }) => ({ source, target }));
  const force = d3.forceLink(copies).distance(({ source, target }) => source.room + target.room);
  const usual = force.strength();
  return force.strength((link) => strength * usual(link));
}

// Discs may pass through each other here, so that linked ones find each other.
function untangle(discs, springs, aspect) {
  const radius = Math.sqrt(d3.sum(discs, (disc) => disc.room ** 2));
  discs.forEach((disc, i) => {
    const distance = radius * Math.sqrt((i + 0.5) / discs.length);
    Object.assign(disc, { x: distance * Math.cos(i * 2.4), y: distance * Math.sin(i * 2.4) });
  });
  if (!springs.length) return;
  const repulsion = d3.forceManyBody().distanceMin(0.3).theta(1.1);
  simulate(discs, aspect, 0.12, {
    springs: springForce(springs, 1),
    repulsion: repulsion.strength((disc) => -0.17 * disc.room ** 2),
  });
}

function settle(discs, springs, aspect) {
  const collision = d3.forceCollide((disc) => disc.room).strength(0.6);
  const gravity = 0.3 / Math.sqrt(discs.length + 4);
  simulate(discs, aspect, gravity, { springs: springForce(springs, 0.25), collision });
  d3.forceSimulation(discs).stop().force("collision", collision.strength(1)).tick(15);
}

function simulate(discs, aspect, gravity, forces) {
  const simulation = d3
    .forceSimulation(discs)
    .stop()
    .alphaDecay(1 - 0.03 ** (1 / TICKS))
    .force("x", d3.forceX().strength(gravity / aspect))
    .force("y", d3.forceY().strength(gravity * aspect));
  for (const [name, force] of Object.entries(forces)) simulation.force(name, force);
  simulation.tick(TICKS);
}

function fitUnitCircle(discs) {
  const around = d3.packEnclose(discs.map(({ x, y, room }) => ({ x, y, r: room })));
  for (const disc of discs) {
    disc.x = (disc.x - around.x) / around.r;
    disc.y = (disc.y - around.y) / around.r;
    disc.r /= around.r;
  }
}

// A disc of an arrangement, in the coordinates of the circle that holds it.
export function placed(disc, outer) {
  const [x, y] = [outer.x + disc.x * outer.r, outer.y + disc.y * outer.r];
  return { item: disc.item, x, y, r: disc.r * outer.r };
}

export function boundsOf(discs) {
  const [left, right] = [d3.min(discs, (d) => d.x - d.r), d3.max(discs, (d) => d.x + d.r)];
  const [top, bottom] = [d3.min(discs, (d) => d.y - d.r), d3.max(discs, (d) => d.y + d.r)];
  return {
    x: (left + right) / 2,
    y: (top + bottom) / 2,
    width: right - left,
    height: bottom - top,
  };
}
