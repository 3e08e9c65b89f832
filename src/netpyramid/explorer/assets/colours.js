// Which branch of the hierarchy gets which colour.

import { NEUTRAL, PALETTE_SIZE, paletteColour } from "./theme.js";

// A module that outweighs the other coloured ones would make everything one colour, so its parts
// get their own, unless all are tiny. It takes less when there are more branches than colours.
function dominates(branches) {
  const coloured = d3.sum(branches.slice(0, PALETTE_SIZE), (branch) => branch.size);
  return branches[0]?.size > (branches.length > PALETTE_SIZE ? 0.45 : 0.7) * coloured;
}

// The modules inside `outer` that each give a colour to all they hold, largest first.
export function branchesOf(outer) {
  let branches = outer.children;
  while (dominates(branches) && branches[0].children[0]?.size > branches[0].size / 10) {
    branches = d3.sort([...branches[0].children, ...branches.slice(1)], (branch) => branch.index);
  }
  return branches;
}

export function colouring(branches) {
  const colours = new Map(branches.map((branch, rank) => [branch, paletteColour(rank)]));
  const colourOf = (item) => (item ? (colours.get(item) ?? colourOf(item.parent)) : NEUTRAL);
  return colourOf;
}

export function tint(colour, percent) {
  return `color-mix(in srgb, ${colour} ${Math.round(percent)}%, var(--paper))`;
}
