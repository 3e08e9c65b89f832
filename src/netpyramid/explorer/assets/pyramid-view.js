// The pyramid: levels stacked, solid links within a level and dashed links between levels.

import { branchesOf, colouring, tint } from "./colours.js";
import { beside, labeller, shortened, text, wrapped } from "./labels.js";
import { data, holds, hubsOf, isNamed } from "./model.js";
import { layPlanes, levelsInside } from "./pyramid-layout.js";
import { bow, circle, linkPaths, path, pixels, rings, segment } from "./shapes.js";
import { PALETTE_SIZE, paletteColour } from "./theme.js";
import { counted, whole } from "./words.js";

const MOST_PLANE_LINKS = 2500;
const MOST_LINKS_UP_FROM_NODES = 160;

export function buildPyramid(focus, levels, size) {
  const branches = branchesOf(focus).slice(0, PALETTE_SIZE);
  const planes = layPlanes(focus, levels, size);
  const drawn = new Set(planes.flatMap((plane) => plane.spots.map((spot) => spot.item)));
  const colourOf = branches.length ? colouring(branches) : () => paletteColour(0);
  return { planes, branches, drawn, colourOf };
}

export function pyramidScene(pyramid, state, size, zoom) {
  const growth = Math.sqrt(zoom.k);
  const move = (spot) => ({ ...spot, x: zoom.applyX(spot.x), y: zoom.applyY(spot.y) });
  const planes = pyramid.planes.map((plane) => ({
    ...move(plane),
    rx: plane.rx * zoom.k,
    ry: plane.ry * zoom.k,
    spots: plane.spots.map((spot) => ({
      ...move(spot),
      r: spot.r * growth,
      above: spot.above && move(spot.above),
    })),
  }));
  const selected = state.selected === state.focus ? undefined : state.selected;
  const look = {
    ...state,
    selected,
    colourOf: pyramid.colourOf,
    isLit: lighting(selected, state.marks),
  };
  // From the bottom up, so that each plane veils the links that rise to it.
  const shapes = planes
    .toReversed()
    .flatMap((plane) => [
      ...planeShapes(plane),
      ...horizontalLinks(plane, look),
      ...verticalLinks(plane, look),
      ...plane.spots.map((spot) => spotShape(plane, spot, look)),
      ...plane.spots.flatMap((spot) => rings(`${plane.level} ${spot.item.key}`, spot, look)),
    ]);
  const key = zoom.k === 1 ? legend(pyramid, size, zoom) : [];
  const keyBoxes = key
    .filter((shape) => shape.text)
    .map(({ attributes: { x, y } }) => ({ x: x + 200, y, w: 218, h: 9 }));
  return { shapes: [...shapes, ...key, ...pyramidLabels(planes, look, size, zoom.k, keyBoxes)] };
}

function lighting(selected, marks) {
  if (selected) return (item) => holds(selected, item) || holds(item, selected);
  return (item) => !marks || marks.touches(item);
}

function planeShapes({ level, x, y, rx, ry, total, spots, isApex }) {
  const attributes = { cx: pixels(x), cy: pixels(y), rx: pixels(rx), ry: pixels(ry) };
  const style = { fill: "var(--surface)", "fill-opacity": 0.72, stroke: "var(--rule)" };
  const all = counted(total, level ? "module" : "node");
  const counts = spots.length < total ? [`${whole(spots.length)} of`, all] : [all];
  const caption = (words, line, more) =>
    text(`caption ${level} ${line}`, words, x - rx - 12, y + 15 * (line - counts.length / 2), {
      "text-anchor": "end",
      ...more,
    });
  return [
    ...(isApex ? [] : [{ tag: "ellipse", key: `plane ${level}`, attributes, style }]),
    caption(level ? `Level ${level}` : "Network", 0, { size: 13, "font-weight": 700 }),
    ...counts.map((words, i) => caption(words, i + 1, { size: 11.5, fill: "var(--muted)" })),
  ];
}

function planeLinks(plane, { allLinks }) {
  return allLinks ? plane.links : plane.backbone;
}

function horizontalLinks(plane, look) {
  const links = planeLinks(plane, look).slice(0, MOST_PLANE_LINKS);
  const crowding = Math.min(1, Math.sqrt(70 / links.length));
  const style = plane.level
    ? { widest: 1.2 + 2.6 * crowding, opacity: 0.3 + 0.5 * crowding, route: bow }
    : { widest: 1.6 * crowding, opacity: 0.05 + 0.6 * crowding };
  const isLit = (end) => look.isLit(plane.spots[end].item);
  const byLight = d3.group(links, (link) => isLit(link.source) || isLit(link.target));
  return [...byLight].flatMap(([lit, some]) =>
    linkPaths(`links ${plane.level} ${lit}`, some, plane.spots, {
      ...style,
      peers: links,
      opacity: style.opacity * (lit ? 1 : 0.25),
    }),
  );
}

function verticalLinks({ level, spots }, { colourOf, isLit }) {
  const rising = spots.filter((spot) => spot.above && isLit(spot.item));
  if (level === 0 && rising.length > MOST_LINKS_UP_FROM_NODES) return [];
  const opacity = Math.min(0.9, 0.2 + 3.5 / Math.sqrt(rising.length));
  return Array.from(
    d3.group(rising, (spot) => colourOf(spot.item)),
    ([colour, same]) =>
      path(`up ${level} ${colour}`, same.map((spot) => segment(spot, spot.above)).join(""), {
        stroke: colour,
        "stroke-width": rising.length > 60 ? 0.7 : 1.1,
        "stroke-opacity": opacity,
        "stroke-dasharray": "3 2.5",
      }),
  );
}

function spotShape({ level }, spot, { colourOf, isLit }) {
  const style = {
    fill: tint(colourOf(spot.item), isLit(spot.item) ? 100 : 24),
    stroke: "var(--paper)",
    "stroke-width": spot.r > 5 ? 1.2 : 0.5,
  };
  return circle(`${level} ${spot.item.key}`, spot, style, spot.item);
}

// The key to the colours stands in the corner that the narrow top leaves free.
function legend({ planes: [top, next], branches, colourOf }, { width }, zoom) {
  if (!next) return [];
  const left = top.x + Math.max(top.isApex ? 170 : top.rx, (top.rx + next.rx) / 2 - 20) + 14;
  const room = width - left - 22;
  if (room < 80 || branches.length < 2) return [];
  const first = Math.max(12, top.y - top.ry - 14);
  return branches.flatMap((item, row) => {
    const [x, y] = zoom.apply([left, first + 15.5 * row]);
    const words = isNamed(item) ? item.label : `${item.key}, around ${hubsOf(item).join(", ")}`;
    return [
      circle(`key ${item.key}`, { x, y, r: 4.5 }, { fill: colourOf(item) }, item),
      text(`key text ${item.key}`, shortened(words, 11.5, room), x + 10, y, { size: 11.5 }),
    ];
  });
}

// Each item is named once, on the highest plane with room for it, and each name is used once.
function pyramidLabels(planes, { isLit, selected }, size, magnification, keyBoxes) {
  const obstacles = planes.flatMap(({ x, y, rx, spots }) => [
    { x: x - rx - 60, y, w: 52, h: 24 },
    ...spots
      .filter((spot) => spot.r > 4.5 && isLit(spot.item))
      .map((spot) => ({ x: spot.x, y: spot.y, w: 0.75 * spot.r, h: 0.75 * spot.r })),
  ]);
  const place = labeller(size, [...obstacles, ...keyBoxes]);
  const used = new Set();
  return planes.flatMap((plane) => {
    const lit = plane.spots.filter((spot) => isLit(spot.item) && !used.has(spot.item.label));
    const few =
      lit.length <= (plane.level ? (data.modules.name ? 12 : 20) : 80) * magnification ** 2;
    let room = few ? lit.length : plane.level && Math.round((plane.rx / 70) * magnification);
    const telling = few ? lit : lit.filter(({ item }) => isNamed(item) || item === selected);
    return d3
      .sort(telling, (spot) => spot.item !== selected)
      .flatMap((spot) => {
        const { item } = spot;
        if ((room <= 0 && item !== selected) || used.has(item.label)) return [];
        const shapes = spotLabel(place, plane, spot, !few);
        if (shapes.length) {
          used.add(item.label);
          room--;
        }
        return shapes;
      });
  });
}

function spotLabel(place, plane, spot, inCrowd) {
  const key = `${plane.level} ${spot.item.key}`;
  const lines = wrapped(spot.item.label, 11, 125, 2).map((words) => ({ words, size: 11 }));
  const label = place(key, lines, beside(spot, plane.level && spot.y > plane.y + 4 ? 1 : -1));
  // In a crowd, an outline tells which spot the name belongs to.
  const outline = circle(`named ${key}`, spot, { fill: "none", stroke: "var(--ink)" });
  return label.length && inCrowd ? [outline, ...label] : label;
}

export function pyramidCaption({ planes }, state) {
  const skipped = levelsInside(state.focus).filter((l) => !planes.some((p) => p.level === l));
  const thinned = planes.some((plane) => plane.spots.length < plane.total);
  const crowded = planes.some((plane) => planeLinks(plane, state).length > MOST_PLANE_LINKS);
  const omitted = [
    skipped.length && counted(skipped.length, "level"),
    thinned && "smaller modules and less linked nodes (the map has them all)",
    crowded && `links beyond a level's strongest ${whole(MOST_PLANE_LINKS)}`,
  ].filter(Boolean);
  return [
    omitted.length && `This view leaves out ${omitted.join("; ")}.`,
    "Area shows members, and dashed links rise to the module above.",
    "Click a module for details, double-click for its own pyramid.",
  ];
}
