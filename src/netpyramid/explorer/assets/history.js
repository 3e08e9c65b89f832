// Tracks and nodes through time. Both are numbers; a node's track may also be NONE or ABSENT.

import { readData } from "./data.js";

export const NONE = -1;
export const ABSENT = -2;
export const data = readData();
export const times = d3.range(data.times.length);

export const ribbons = Array.from(data.ribbons.size, (_, i) =>
  Object.fromEntries(Object.entries(data.ribbons).map(([key, column]) => [key, column[i]])),
);

export function trackOf(node, at) {
  return data.labels[at * data.nodes.length + node];
}

export function sizesOf(track) {
  return data.sizes.subarray(track * times.length, (track + 1) * times.length);
}

export function trackTitle(track) {
  return `T${track + 1} ${data.names?.[track] ?? ""}`.trim();
}

export function nodeTitle(node) {
  return data.symbols?.[node] ?? data.nodes[node];
}

// Each node that is ever in the track with its number of time points there, the most faithful first.
export function membersOf(track) {
  const counts = new Map();
  data.labels.forEach((label, cell) => {
    const node = cell % data.nodes.length;
    if (label === track) counts.set(node, (counts.get(node) ?? 0) + 1);
  });
  return d3.sort(counts, ([, count]) => -count);
}

// The runs of time points that a node spends in one track.
export function staysOf(node) {
  const stays = [];
  for (const at of times) {
    const track = trackOf(node, at);
    if (stays.at(-1)?.track === track) stays.at(-1).last = at;
    else stays.push({ track, first: at, last: at });
  }
  return stays;
}

// A chosen node's tracks; or a chosen track and those that it exchanges nodes with.
export function tracksAround({ node, track }) {
  if (node !== undefined) return times.map((at) => trackOf(node, at)).filter((one) => one >= 0);
  if (track === undefined) return [];
  const touching = ribbons.filter(({ source, target }) => source === track || target === track);
  return [track, ...touching.flatMap(({ source, target }) => [source, target])];
}

// Whole matches first, then those that begin with the query.
export function matches(query) {
  const found = [];
  const consider = (choice, ...texts) => {
    const lower = texts.filter(Boolean).map((text) => text.toLowerCase());
    if (!lower.some((text) => text.includes(query))) return;
    const begins = lower.some((text) => text.startsWith(query));
    found.push({ choice, rank: lower.includes(query) ? 0 : begins ? 1 : 2 });
  };
  for (const [node, name] of data.nodes.entries()) consider({ node }, name, data.symbols?.[node]);
  for (const track of data.prominent) consider({ track }, `T${track + 1}`, data.names?.[track]);
  return d3.sort(found, ({ rank }) => rank).map(({ choice }) => choice);
}
