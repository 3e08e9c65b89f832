// Share out a plane among the spots on it, so that each stands under the spot that holds it.

import { springsFor } from "./arrange.js";

// Planes are seen from the side, where their width counts for more than their depth.
const WIDENING = 1.4;
const MOST_NODES_SKETCHED = 400;

// Gives each spot `u` and `v` in the unit circle. `planes` run from the top down.
export function tile(planes) {
  const top = { cell: { x: [-1, 1], y: [-1, 1] } };
  const spots = planes.flatMap((plane) => plane.spots);
  const below = d3.group(spots, (spot) => spot.above ?? top);
  for (const spot of spots.toReversed()) {
    const own = spot.item.kind === "node" ? 1 : 1.5;
    spot.weight = own + d3.sum(below.get(spot) ?? [], (lower) => lower.weight);
  }
  let holders = [top];
  for (const plane of planes) {
    const sketched = plane.level > 0 || plane.spots.length <= MOST_NODES_SKETCHED;
    for (const holder of holders) scatter(below.get(holder) ?? [], holder.cell, plane);
    if (sketched) sketch(plane, top);
    if (plane.level > 0) {
      for (const holder of holders) divide(below.get(holder) ?? [], holder.cell);
    } else if (sketched) {
      stretch(plane.spots);
    }
    holders = plane.spots;
  }
  for (const spot of spots) {
    const [x, y] = [spot.x, spot.y].map((value) => Math.max(-1, Math.min(1, value)));
    Object.assign(spot, { u: x * Math.sqrt(1 - (y * y) / 2), v: y * Math.sqrt(1 - (x * x) / 2) });
  }
}

// A sunflower within the cell. Spots of lower planes come last, and so go to its rim.
function scatter(spots, { x, y }, { level }) {
  spots.forEach((spot, i) => {
    const distance = (level ? 0.5 : 0.36) * Math.sqrt((i + 0.3) / spots.length);
    spot.x = d3.mean(x) + (x[1] - x[0]) * distance * Math.cos(i * 2.4);
    spot.y = d3.mean(y) + (y[1] - y[0]) * distance * Math.sin(i * 2.4);
  });
}

// Linked spots draw together, also across cells, which turns each towards its neighbours.
function sketch({ spots, links, level }, top) {
  const spacing = 1 / Math.sqrt(spots.length);
  const middle = (axis) => (spot) => d3.mean((spot.cell ?? spot.above?.cell ?? top.cell)[axis]);
  const springs = springsFor(spots, links).map(({ source, target }) => ({ source, target }));
  const pull = d3.forceLink(springs).distance(spacing);
  const usual = pull.strength();
  pull.strength((link) => usual(link) * (link.source.above === link.target.above ? 0.8 : 0.15));
  const repulsion = d3
    .forceManyBody()
    .strength(-0.16 * spacing ** 2)
    .distanceMin(spacing / 5);
  d3.forceSimulation(spots)
    .stop()
    .alphaDecay(0.06)
    .force("pull", pull)
    .force("repulsion", repulsion.distanceMax(4 * spacing))
    .force("x", d3.forceX(middle("x")).strength(level ? 0.12 : 0.09))
    .force("y", d3.forceY(middle("y")).strength(level ? 0.12 : 0.05))
    .tick(50);
}

function stretch(spots) {
  for (const axis of ["x", "y"]) {
    const scale = d3.scaleLinear(
      d3.extent(spots, (spot) => spot[axis]),
      [-0.88, 0.88],
    );
    for (const spot of spots) spot[axis] = scale(spot[axis]);
  }
}

// Halve the spots by weight along the cell's longer side, as they lie, until each has a cell.
// A lone pair goes side by side, where its link can be seen.
function divide(spots, cell, widening = spots.length === 2 ? 2 * WIDENING : WIDENING) {
  if (spots.length < 2) {
    for (const spot of spots) Object.assign(spot, { cell, x: d3.mean(cell.x), y: d3.mean(cell.y) });
    return;
  }
  const axis = (cell.x[1] - cell.x[0]) * widening > cell.y[1] - cell.y[0] ? "x" : "y";
  const sorted = d3.sort(spots, (spot) => spot[axis]);
  const sums = d3.cumsum(sorted, (spot) => spot.weight);
  const last = d3.minIndex(sums.slice(0, -1), (sum) => Math.abs(sum - sums.at(-1) / 2));
  const [low, high] = cell[axis];
  const cut = low + ((high - low) * sums[last]) / sums.at(-1);
  divide(sorted.slice(0, last + 1), { ...cell, [axis]: [low, cut] }, WIDENING);
  divide(sorted.slice(last + 1), { ...cell, [axis]: [cut, high] }, WIDENING);
}
