// Numbers and items in words.

import { data, hubsOf, isNamed } from "./model.js";

export const whole = d3.format(",");

export function counted(count, noun) {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function brief(value) {
  if (value >= 1000 && value < 1e9) return whole(Math.round(value));
  return d3.format(value > 0 && value < 0.001 ? ".1e" : ".3~g")(value);
}

// A line to go under an item's label.
export function describe(item) {
  if (item.kind === "node") {
    const name = data.names[item.start];
    const links = counted(data.links.degree[item.start], "link");
    return name === item.label ? links : `${name} · ${links}`;
  }
  const nodes = counted(item.size, "node");
  if (item.kind !== "module") return nodes;
  const about = `level ${item.level} · ${nodes}`;
  return isNamed(item) ? `${item.key} · ${about}` : `${about} · around ${hubsOf(item).join(", ")}`;
}
