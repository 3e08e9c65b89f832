// What the map draws inside an item. Crowds fold into groups, which open like modules.

import { holds, nodeItem, root } from "./model.js";
import { counted } from "./words.js";

const MOST_MODULES = 150;
const MOST_NODES = 300;
const MOST_NODES_BESIDE_MODULES = 60;

export function partsOf(item) {
  item.parts ??= item.unfold ? item.unfold() : [...submodules(item), ...looseNodes(item)];
  return item.parts;
}

// From the root down to an item, with the groups on the way.
export function pathTo(item) {
  const path = [root];
  while (path.at(-1) !== item) path.push(partsOf(path.at(-1)).find((part) => holds(part, item)));
  return path;
}

function submodules(item) {
  const { children } = item;
  const crowd = { parent: item, most: MOST_MODULES, noun: "module", at: (i) => children[i] };
  return headAndRest(crowd, 0, children.length, "smaller module");
}

function looseNodes(item) {
  const first = item.start + d3.sum(item.children, (child) => child.size);
  const end = item.start + item.size;
  const crowd = { parent: item, most: MOST_NODES, noun: "node", at: nodeItem };
  const nodes = () => headAndRest(crowd, first, end, "less linked node");
  if (!item.children.length || end - first <= MOST_NODES_BESIDE_MODULES) return nodes();
  const where = item === root ? "in no module" : "in no submodule";
  return [group(crowd, first, end, `${counted(end - first, "node")} ${where}`, nodes)];
}

function headAndRest(crowd, first, end, restNoun) {
  if (end - first <= crowd.most * 1.2) return d3.range(first, end).map(crowd.at);
  const cut = first + crowd.most;
  const rest = group(crowd, cut, end, counted(end - cut, restNoun), () => pages(crowd, cut, end));
  return [...d3.range(first, cut).map(crowd.at), rest];
}

function pages(crowd, first, end) {
  if (end - first <= crowd.most) return d3.range(first, end).map(crowd.at);
  const count = Math.min(Math.ceil((end - first) / crowd.most), 30);
  const cuts = d3.quantize(d3.interpolateRound(first, end), count + 1);
  return d3.pairs(cuts, (from, to) =>
    group(crowd, from, to, counted(to - from, crowd.noun), () => pages(crowd, from, to)),
  );
}

function group(crowd, first, end, label, unfold) {
  const [{ start }, last] = [crowd.at(first), crowd.at(end - 1)];
  const size = last.start + last.size - start;
  const { parent } = crowd;
  const key = `group ${start} ${size}`;
  return { kind: "group", key, label, start, size, level: parent.level, parent, unfold };
}
