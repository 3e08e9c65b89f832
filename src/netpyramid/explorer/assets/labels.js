// Text that fits its room and covers no other text.

import { pixels } from "./shapes.js";

const LINE_HEIGHT = 1.18;
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "100px Helvetica, Arial, sans-serif";

export function textWidth(words, size) {
  return (ruler.measureText(words).width * size) / 100;
}

export function shortened(words, size, width) {
  if (textWidth(words, size) <= width) return words;
  const letters = [...words.slice(0, 200)];
  while (letters.length && textWidth(`${letters.join("")}…`, size) > width) letters.pop();
  return `${letters.join("").trimEnd()}…`;
}

export function wrapped(words, size, width, mostLines) {
  const lines = [];
  for (const word of words.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    const joins = lines.length && (lines.length === mostLines || textWidth(longer, size) <= width);
    lines.push(joins ? `${lines.pop()} ${word}` : word);
  }
  return lines.map((line) => shortened(line, size, Math.max(width * 1.15, size * 10)));
}

export function text(key, words, x, y, { size = 12, fill = "var(--ink)", ...style } = {}) {
  const attributes = { x: pixels(x), y: pixels(y + size * 0.35) };
  return {
    tag: "text",
    key,
    attributes,
    style: { fill, "font-size": `${size}px`, ...style },
    text: words,
  };
}

// Returns place(key, lines, centres): the shapes of a label at the first centre that is free, or
// none. A line is { words, size, fill }. Labels placed earlier win, and so do the `obstacles`:
// boxes { x, y, w, h } given by their centre and half their sides.
export function labeller({ width, height }, obstacles = []) {
  const taken = [...obstacles];
  const isFree = (box) =>
    box.x > box.w &&
    box.x < width - box.w &&
    box.y > box.h &&
    box.y < height - box.h &&
    !taken.some(
      (old) => Math.abs(old.x - box.x) < old.w + box.w && Math.abs(old.y - box.y) < old.h + box.h,
    );
  return (key, lines, centres) => {
    const w = d3.max(lines, (line) => textWidth(line.words, line.size)) / 2 + 2;
    const h = (d3.sum(lines, (line) => line.size) * LINE_HEIGHT) / 2;
    const box = centres(w, h)
      .map(([x, y]) => ({ x, y, w, h }))
      .find(isFree);
    if (!box) return [];
    taken.push(box);
    return haloed(key, lines, box);
  };
}

// The halo is a second text, since drawing programs ignore `paint-order`.
function haloed(key, lines, box) {
  const halo = {
    fill: "none",
    stroke: "var(--paper)",
    "stroke-width": 3.2,
    "stroke-opacity": 0.85,
    "stroke-linejoin": "round",
  };
  return [halo, {}].flatMap((layer, depth) => {
    let top = box.y - box.h;
    return lines.map(({ words, ...style }, i) => {
      top += style.size * LINE_HEIGHT;
      const y = top - (style.size * LINE_HEIGHT) / 2;
      const centred = { ...style, ...layer, "text-anchor": "middle" };
      return text(`label ${key} ${i} ${depth}`, words, box.x, y, centred);
    });
  });
}

// Centres for a label next to a spot: above, below, right, left, then the corners.
export function beside({ x, y, r }) {
  return (w, h) => [
    [x, y - r - h - 1],
    [x, y + r + h + 1],
    [x + r + w + 1, y],
    [x - r - w - 1, y],
    ...d3.cross([-1, 1], [1, -1], (dy, dx) => [x + dx * (w - 2), y + dy * (r + h + 1)]),
  ];
}
