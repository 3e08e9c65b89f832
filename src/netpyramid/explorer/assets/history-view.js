// The alluvial diagram: a lane per track, ribbons between lanes, and a chosen node's path.

import { ABSENT, data, NONE, ribbons, sizesOf, times, trackOf, trackTitle } from "./history.js";
import { paletteColour } from "./theme.js";

const AXIS = 28;
const GAP = 6;
const LEAST_LANE = 13;
const LEAST_STEP = 5;
const LETTER = 6.2;
const LONGEST_NAME = 34;
const byProminence = new Set(data.prominent.slice(0, 40));
const colourOrder = d3.sort(data.order, (track) => !byProminence.has(track));
const colours = new Map(colourOrder.map((track, rank) => [track, paletteColour(rank)]));

function shortTitle(track) {
  const letters = [...trackTitle(track)];
  return letters.length > LONGEST_NAME
    ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…`
    : letters.join("");
}

// `middle` maps each track that is shown, and NONE if asked for, to the height of its lane.
function layout(tracks, frame, withNone) {
  const widest = tracks.map((track) => d3.max(sizesOf(track)));
  const lanesAt = (scale) => widest.map((size) => Math.max(size * scale, LEAST_LANE) + GAP);
  const room = frame.clientHeight - AXIS - 2 * (LEAST_LANE + GAP);
  let scale = 120 / (d3.max(widest) ?? 1);
  while (d3.sum(lanesAt(scale)) > room && scale * d3.max(widest) > 36) scale *= 0.95;
  const lanes = [...lanesAt(scale), ...(withNone ? [LEAST_LANE + GAP] : [])];
  const bottoms = d3.cumsum(lanes);
  const keys = [...tracks, NONE];
  const middle = new Map(lanes.map((lane, i) => [keys[i], AXIS + GAP + bottoms[i] - lane / 2]));
  const left = 16 + LETTER * Math.max(8, d3.max(tracks, (track) => shortTitle(track).length) ?? 0);
  const step = Math.max((frame.clientWidth - left - 16) / times.length, LEAST_STEP);
  return {
    scale,
    middle,
    left,
    step,
    lanes: new Map(lanes.map((lane, i) => [keys[i], lane])),
    half: Math.min(step / 7, 6),
    x: (at) => left + step * (at + 0.5),
    width: Math.floor(left + step * times.length + 16),
    height: AXIS + 2 * GAP + d3.sum(lanes),
  };
}

function curve(x0, y0, x1, y1) {
  return `C${(x0 + x1) / 2},${y0} ${(x0 + x1) / 2},${y1} ${x1},${y1}`;
}

function outline(ribbon, { x, half, middle, scale }) {
  const [x0, x1] = [x(ribbon.start) + half, x(ribbon.end) - half];
  const y = (end, edge) => middle.get(ribbon[end]) + scale * ribbon[`${end}_${edge}`];
  const upper = curve(x0, y("source", "top"), x1, y("target", "top"));
  const lower = curve(x1, y("target", "bottom"), x0, y("source", "bottom"));
  return `M${x0},${y("source", "top")}${upper}V${y("target", "bottom")}${lower}Z`;
}

function blocks(track, { x, half, middle, scale }) {
  const block = (size, at) => {
    const top = middle.get(track) - (size * scale) / 2;
    return size ? `M${x(at) - half},${top}h${2 * half}v${size * scale}h${-2 * half}Z` : "";
  };
  return Array.from(sizesOf(track), block).join("");
}

function add(parent, tag, attributes) {
  const made = parent.append(tag);
  for (const [name, value] of Object.entries(attributes)) made.attr(name, value);
  return made;
}

function drawLanes(svg, tracks, choice, near, sheet) {
  const { middle, lanes, left, width } = sheet;
  const drawn = ribbons.filter(({ source, target }) => middle.has(source) && middle.has(target));
  const leaving = d3.group(drawn, ({ source }) => source);
  const band = (parent, fill, opacity, parts) =>
    add(parent, "path", { d: parts.map((one) => outline(one, sheet)).join(""), fill, opacity });
  const exchanges = add(svg, "g", { class: "exchanges" });
  for (const track of tracks) {
    const [fill, y, height] = [colours.get(track), middle.get(track), lanes.get(track)];
    const lane = add(svg, "g", { class: "lane", "data-track": track }).datum(track);
    lane.classed("chosen", track === choice.track);
    lane.classed("faded", near && !near.has(track));
    add(lane, "rect", { y: y - height / 2, width, height, fill: "transparent" });
    add(lane, "text", { x: left - 4, y: y + 4 }).text(shortTitle(track));
    const kinds = d3.group(leaving.get(track) ?? [], ({ target }) => {
      if (target === track) return "own";
      return !near || [track, target].includes(choice.track) ? "plain" : "faint";
    });
    band(lane, fill, 0.45, kinds.get("own") ?? []);
    band(exchanges, fill, 0.45, kinds.get("plain") ?? []);
    band(exchanges, fill, 0.1, kinds.get("faint") ?? []);
    add(lane, "path", { d: blocks(track, sheet), fill });
  }
}

function drawPath(svg, node, { x, middle, left, step }) {
  const group = add(svg, "g", { class: "path" });
  const stops = times.filter((at) => trackOf(node, at) !== ABSENT);
  const place = (at) => [x(at), middle.get(trackOf(node, at))];
  for (const [from, to] of d3.pairs(stops)) {
    const d = `M${place(from)}${curve(...place(from), ...place(to))}`;
    const line = { d, fill: "none", stroke: "var(--ink)", "stroke-width": 2 };
    add(group, "path", { ...line, "stroke-dasharray": to > from + 1 ? "2 4" : null });
  }
  for (const at of stops) {
    const [cx, cy] = place(at);
    const r = Math.min(4, step / 2);
    add(group, "circle", { cx, cy, r, fill: "var(--ink)", stroke: "var(--paper)" });
  }
  if (!middle.has(NONE)) return;
  add(group, "text", { x: left - 4, y: middle.get(NONE) + 4, "text-anchor": "end" }).text(
    "no track",
  );
}

function drawAxis(svg, { x, step, width, height }) {
  const room = LETTER * d3.max(data.times, (label) => label.length) + 12;
  const axis = add(svg, "g", { class: "axis" });
  add(axis, "rect", { width, height: AXIS, fill: "var(--paper)" });
  const rule = (place, style) =>
    add(svg, "line", { x1: place, x2: place, y1: AXIS, y2: height, ...style }).lower();
  for (const at of d3.range(0, times.length, Math.ceil(room / step))) {
    if (x(at) + room / 2 > width + 6) break;
    add(axis, "text", { x: x(at), y: 19 }).text(data.times[at]);
    rule(x(at), { stroke: "var(--rule)", "stroke-opacity": 0.6 });
  }
  for (const at of data.breaks) {
    rule(x(at) - step / 2, { stroke: "var(--muted)", "stroke-dasharray": "4 3" });
  }
}

// `near` holds the tracks to pick out, if anything is chosen. Returns the layout.
export function draw(stage, tracks, choice, near) {
  const { node } = choice;
  const withNone = node !== undefined && times.some((at) => trackOf(node, at) === NONE);
  const sheet = layout(tracks, stage.parentElement, withNone);
  const svg = d3.select(stage).attr("width", sheet.width).attr("height", sheet.height);
  stage.replaceChildren();
  drawLanes(svg, tracks, choice, near, sheet);
  if (node !== undefined) drawPath(svg, node, sheet);
  drawAxis(svg, sheet);
  return sheet;
}
