// Text that fits its room and covers no other text.

import { pixels } from "./shapes.js";

const LINE_HEIGHT = 1.18;
// The halo is a second text, since not every drawing program knows `paint-order`.
const HALO = {
  fill: "none",
  stroke: "var(--paper)",
  "stroke-width": 3,
  "stroke-opacity": 0.75,
  "stroke-linejoin": "round",
};
const widths = new Map();
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "100px Helvetica, Arial, sans-serif";

function textWidth(words, size) {
  if (!widths.has(words)) widths.set(words, ruler.measureText(words).width / 100);
  return widths.get(words) * size;
}

// Cut after a whole word if there is one that fits.
export function shortened(words, size, width) {
  if (textWidth(words, size) <= width) return words;
  const letters = [...words.slice(0, 200)];
  const excess = d3.bisector((count) => textWidth(`${letters.slice(0, count).join("")}…`, size));
  const count = Math.max(excess.right(d3.range(letters.length), width) - 1, 1);
  const space = letters.lastIndexOf(" ", count);
  return `${letters.slice(0, space > count / 2 ? space : count).join("")}…`;
}

export function wrapped(words, size, width, mostLines) {
  const lines = [];
  for (const word of words.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    const mustJoin = lines.length === mostLines || word === "+" || word === "…";
    const joins = lines.length && (mustJoin || textWidth(longer, size) <= width);
    lines.push(joins ? `${lines.pop()} ${word}` : word);
  }
  const fitted = lines.map((line) => shortened(line, size, Math.max(width * 1.15, size * 8)));
  // Of a name that lists two functions, the first in full says more than both in part.
  const [first, second] = words.split(" + ");
  const isCut = fitted.at(-1) !== lines.at(-1);
  return isCut && second && second !== "…"
    ? wrapped(`${first} + …`, size, width, mostLines)
    : fitted;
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

// Returns place(key, lines, centres, frame): the shapes of a label at the first centre that is
// free, or none. A line is { words, size, fill }, and `frame` is a colour. Labels placed earlier
// win, and so do the `obstacles`: boxes { x, y, w, h } given by their centre and half their sides.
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
  return (key, lines, centres, frame) => {
    const w = d3.max(lines, (line) => textWidth(line.words, line.size)) / 2 + (frame ? 9 : 2);
    const h = (d3.sum(lines, (line) => line.size) * LINE_HEIGHT) / 2 + (frame ? 3 : 0);
    const box = centres(w, h)
      .map(([x, y]) => ({ x, y, w, h }))
      .find(isFree);
    if (!box) return [];
    taken.push(box);
    const backing = frame ? [plate(key, box, frame)] : centred(`halo ${key}`, lines, box, HALO);
    return [...backing, ...centred(`label ${key}`, lines, box)];
  };
}

function centred(key, lines, { x, y }, override) {
  const bottoms = d3.cumsum(lines, (line) => line.size * LINE_HEIGHT);
  return lines.map(({ words, ...style }, i) => {
    const middle = y - bottoms.at(-1) / 2 + bottoms[i] - (style.size * LINE_HEIGHT) / 2;
    return text(`${key} ${i}`, words, x, middle, {
      ...style,
      ...override,
      "text-anchor": "middle",
    });
  });
}

function plate(key, { x, y, w, h }, stroke) {
  const [width, height] = [pixels(2 * w), pixels(2 * h)];
  const attributes = { x: pixels(x - w), y: pixels(y - h), width, height, rx: 10 };
  return { tag: "rect", key: `plate ${key}`, attributes, style: { fill: "var(--paper)", stroke } };
}

// Centres for a label next to a spot: above and below (`first` is -1 or 1), right, left, corners.
export function beside({ x, y, r }, first = -1) {
  return (w, h) => [
    [x, y + first * (r + h + 1)],
    [x, y - first * (r + h + 1)],
    [x + r + w + 1, y],
    [x - r - w - 1, y],
    ...d3.cross([-1, 1], [1, -1], (dy, dx) => [x + dx * (w - 2), y + dy * (r + h + 1)]),
  ];
}
