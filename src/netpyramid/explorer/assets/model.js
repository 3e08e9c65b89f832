// The hierarchy. Every item (the root, a module, a group or a node) is a range of node numbers.

import { readData } from "./data.js";

export const data = readData();
export const nodeCount = data.names.length;

export const root = {
  kind: "root",
  key: "root",
  label: "Whole network",
  start: 0,
  size: nodeCount,
  level: data.levels + 1,
  children: [],
};

export const modules = Array.from(data.modules.size, (size, index) => ({
  kind: "module",
  key: `M${index + 1}`,
  label: data.modules.name?.[index] ?? `M${index + 1}`,
  index,
  start: data.modules.start[index],
  size,
  level: data.modules.level[index],
  children: [],
}));

// Larger modules come first, so children are in order of size and the last home set is the finest.
const homes = new Int32Array(nodeCount).fill(-1);
for (const module of modules) {
  module.parent = modules[data.modules.parent[module.index]] ?? root;
  module.parent.children.push(module);
  homes.fill(module.index, module.start, module.start + module.size);
}

const nodeItems = new Map();

export function nodeItem(number) {
  if (!nodeItems.has(number)) {
    nodeItems.set(number, {
      kind: "node",
      key: `node ${number}`,
      label: data.symbols?.[number] ?? data.names[number],
      start: number,
      size: 1,
      level: 0,
      parent: homeOf(number),
    });
  }
  return nodeItems.get(number);
}

export function homeOf(number) {
  return modules[homes[number]] ?? root;
}

export function holds(outer, inner) {
  return outer.start <= inner.start && inner.start + inner.size <= outer.start + outer.size;
}

export function memberNumbers(item) {
  return d3.range(item.start, item.start + item.size);
}

export function byDegree(numbers) {
  return numbers.sort((a, b) => data.links.degree[b] - data.links.degree[a] || a - b);
}

// From the root down to the item itself.
export function lineage(item) {
  return item.parent ? [...lineage(item.parent), item] : [item];
}

// The modules inside `outer` that stand at a level, largest first.
export function modulesAt(level, outer = root) {
  const stands = (module) => module.level <= level && level < module.parent.level;
  return modules.filter((module) => stands(module) && holds(outer, module));
}

// The module that holds a node at a level, if any does.
export function moduleAt(level, number) {
  let module = homeOf(number);
  if (module.level > level) return undefined;
  while (module.parent.level <= level) module = module.parent;
  return module;
}

export function isNamed(item) {
  return item.kind === "module" && item.label !== item.key;
}

// The best-linked members, which say something of a module that has no name.
export function hubsOf(item) {
  item.hubs ??= findHubs(item);
  return item.hubs;
}

function findHubs(item) {
  const { degree } = data.links;
  let hubs = [];
  for (let number = item.start; number < item.start + item.size; number++) {
    if (hubs.length < 3 || degree[number] > degree[hubs[2]])
      hubs = byDegree([...hubs, number]).slice(0, 3);
  }
  return hubs.map((number) => nodeItem(number).label);
}

// Rows of a table of columns, by the value in one of them.
export function rowsBy(table, column) {
  let groups;
  return (value) => {
    groups ??= d3.group(d3.range(table?.[column].length ?? 0), (row) => table[column][row]);
    return groups.get(value) ?? [];
  };
}
