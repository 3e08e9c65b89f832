// Links between nodes, between modules, and the backbone among them.

import { data, moduleAt, modules, nodeCount, rowsBy } from "./model.js";

const network = bothWays(data.links);
const listedAt = rowsBy(data.moduleLinks, "level");
const backboneAt = rowsBy(data.backbone, "level");
const slots = new Int32Array(nodeCount).fill(-1);

function bothWays({ count, target, share }) {
  const starts = new Int32Array(nodeCount + 1);
  starts.set(count, 1);
  for (let link = 0; link < target.length; link++) starts[target[link] + 1]++;
  for (let node = 0; node < nodeCount; node++) starts[node + 1] += starts[node];
  const free = starts.slice();
  const others = new Int32Array(2 * target.length);
  const shares = share && new Float32Array(others.length);
  const put = (from, to, link) => {
    if (shares) shares[free[from]] = share[link];
    others[free[from]++] = to;
  };
  for (let node = 0, link = 0; node < nodeCount; node++) {
    for (const end = link + count[node]; link < end; link++) {
      put(node, target[link], link);
      put(target[link], node, link);
    }
  }
  return { starts, others, shares };
}

// Calls visit(other node, weight) for each link of each member.
export function eachLink(item, visit) {
  const { starts, others, shares } = network;
  for (let i = starts[item.start]; i < starts[item.start + item.size]; i++) {
    visit(others[i], (shares ? shares[i] : 1) * data.links.unit);
  }
}

// The links among disjoint items, strongest first. Their ends are positions in `items`, and the
// modules among those stand at `level`.
export function linksAmong(items, level) {
  const sums = new Map();
  const add = (a, b, weight) => {
    const pair = Math.min(a, b) * items.length + Math.max(a, b);
    sums.set(pair, (sums.get(pair) ?? 0) + weight);
  };
  const isListed = (item) => data.moduleLinks && item.kind === "module";
  const linked = [...items.entries()].filter(([, item]) => item.kind !== "group");
  for (const [a, item] of linked) slots.fill(a, item.start, item.start + item.size);
  for (const [a, item] of linked) {
    eachLink(item, (other, weight) => {
      const b = slots[other];
      if (b > a && !(isListed(item) && isListed(items[b]))) add(a, b, weight);
    });
  }
  for (const [, item] of linked) slots.fill(-1, item.start, item.start + item.size);
  for (const link of rowsAmong(data.moduleLinks, listedAt(level), items)) {
    add(link.source, link.target, link.weight);
  }
  const links = Array.from(sums, ([pair, weight]) => ({
    source: Math.floor(pair / items.length),
    target: pair % items.length,
    weight,
  }));
  // Ties are scrambled, so that keeping the first few favours no part of the drawing.
  const scrambled = (link) => Math.imul(link.source * 7919 + link.target, 0x9e3779b1);
  return links.sort((a, b) => b.weight - a.weight || scrambled(a) - scrambled(b));
}

function rowsAmong(table, rows, items) {
  if (!items.some((item) => item.kind === "module")) return [];
  const positions = new Map(items.map((item, position) => [item.index, position]));
  return rows
    .filter((row) => positions.has(table.source[row]) && positions.has(table.target[row]))
    .map((row) => ({
      source: positions.get(table.source[row]),
      target: positions.get(table.target[row]),
      weight: table.weight[row],
    }));
}

// The method's own tree where it has one, or else the maximum spanning forest of `links`.
export function backboneAmong(items, level, links) {
  const own = rowsAmong(data.backbone, backboneAt(level), items);
  return own.length ? own : spanningForest(items.length, links);
}

export function spanningForest(count, strongestFirst) {
  const leaders = d3.range(count);
  const leader = (i) => {
    if (leaders[i] !== i) leaders[i] = leader(leaders[i]);
    return leaders[i];
  };
  return strongestFirst.filter(({ source, target }) => {
    const [a, b] = [leader(source), leader(target)];
    leaders[a] = b;
    return a !== b;
  });
}

// [module, weight] for the modules linked to this one at its level, strongest first.
export function closestModules(module) {
  const sums = new Map();
  const add = (other, weight) => {
    if (other) sums.set(other, (sums.get(other) ?? 0) + weight);
  };
  if (data.moduleLinks) {
    const { source, target, weight } = data.moduleLinks;
    for (const row of listedAt(module.level)) {
      if (source[row] === module.index) add(modules[target[row]], weight[row]);
      if (target[row] === module.index) add(modules[source[row]], weight[row]);
    }
  } else {
    eachLink(module, (other, weight) => {
      const isInside = other >= module.start && other < module.start + module.size;
      if (!isInside) add(moduleAt(module.level, other), weight);
    });
  }
  return [...sums].sort((a, b) => b[1] - a[1] || a[0].index - b[0].index);
}
