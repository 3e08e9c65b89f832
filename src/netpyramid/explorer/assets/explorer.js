// The explorer's state, and how each control changes it.

import { button, byId, element } from "./dom.js";
import { locateList } from "./gene-list.js";
import { itemFilling, mapCaption, mapColour, mapScene, nextStepTo, zoomOnto } from "./map-view.js";
import { holds, lineage, modules, root } from "./model.js";
import { panelFor } from "./panel.js";
import { partsOf, pathTo } from "./parts.js";
import { levelsInside, levelsThatFit } from "./pyramid-layout.js";
import { buildPyramid, pyramidCaption, pyramidScene } from "./pyramid-view.js";
import { saveSvg } from "./save-svg.js";
import { bindSearch } from "./search.js";
import { createStage } from "./stage.js";
import { termMarks } from "./terms.js";
import { bindThemeButton } from "./theme.js";

const LIST = { kind: "list" };

const state = {
  view: undefined,
  focus: root, // the item that fills the drawing
  selected: undefined, // the item that is ringed
  subject: root, // what the panel describes
  levels: [], // those that the pyramid draws
  allLinks: false,
  list: undefined,
  marks: undefined,
};
const chosenLevels = new Map();
let pyramid;

const inMap = () => state.view === "map";

const stage = createStage({
  scene: (size, zoom, deadline) =>
    inMap() ? mapScene(state, size, zoom, deadline) : pyramidScene(pyramid, state, size, zoom),
  onZoom(zoom) {
    const focus = inMap() ? itemFilling(stage.size(), zoom, state.focus) : state.focus;
    if (focus === state.focus) return;
    const follows = state.subject === state.focus;
    state.focus = focus;
    select(follows ? focus : state.subject);
  },
  onClick(item) {
    if (!inMap()) select(item ?? state.focus);
    else if (!item || holds(item, state.focus)) goOut();
    else go(nextStepTo(item, state.focus));
  },
  onDoubleClick(item) {
    if (!inMap() && item?.kind === "module") openIn("pyramid", item);
  },
});

const actions = {
  go,
  openIn,
  locate,
  colourOf: (item) => (inMap() ? mapColour(item) : pyramid.colourOf(item)),
};

function select(subject) {
  state.subject = subject;
  state.selected = subject.size ? subject : undefined;
  state.marks = subject.kind === "term" ? termMarks(subject) : state.list?.marks;
  refresh();
}

function openIn(view, item, subject = item) {
  const flies = inMap() && view === "map";
  state.view = modules.length ? view : "map";
  state.focus = !inMap() && item.kind === "group" ? item.parent : item;
  if (!inMap()) stack();
  resetZoom(flies ? stage.flyTo : stage.jumpTo);
  select(subject);
}

function stack() {
  state.levels = chosenLevels.get(state.focus) ?? levelsThatFit(state.focus, stage.size().height);
  pyramid = buildPyramid(state.focus, state.levels, stage.size());
}

function resetZoom(move) {
  move(inMap() ? zoomOnto(state.focus, stage.size()) : d3.zoomIdentity);
}

// Select something and bring it into the drawing.
function go(item) {
  if (item.kind === "term") openIn(state.view, root, item);
  else if (!inMap() && pyramid.drawn.has(item)) select(item);
  else if (item.kind !== "node") openIn(state.view, item);
  else if (inMap() || item.parent === root) openIn("map", pathTo(item).at(-2), item);
  else openIn("pyramid", item.parent, item);
}

function trail() {
  return inMap() ? pathTo(state.focus) : lineage(state.focus);
}

function goOut() {
  if (state.subject !== state.focus) select(state.focus);
  else openIn(state.view, trail().at(-2) ?? root);
}

function goIn() {
  const item = state.selected;
  if (item === state.focus) stepSideways(1);
  else if (item && item.kind !== "node") openIn(state.view, item);
}

function stepSideways(step) {
  const top = () => pyramid.planes.find((plane) => plane.level < state.focus.level);
  const choices = inMap() ? partsOf(state.focus) : top().spots.map((spot) => spot.item);
  const at = choices.indexOf(state.selected);
  select(choices.at(at < 0 ? Math.min(step, 0) : (at + step) % choices.length));
}

function locate(pasted) {
  state.list = pasted.trim() ? locateList(pasted) : undefined;
  openIn(state.view, root, LIST);
}

function showLinks(allLinks) {
  state.allLinks = allLinks;
  refresh();
}

function switchTo(view) {
  const item = state.selected;
  const isBeside = view === "map" && item && item !== state.focus;
  openIn(view, isBeside ? pathTo(item).at(-2) : state.focus, state.subject);
}

function toggleLevel(level) {
  const others = state.levels.filter((shown) => shown !== level);
  const levels = others.length < state.levels.length ? others : [...others, level];
  chosenLevels.set(state.focus, d3.sort(levels, d3.descending));
  stack();
  refresh();
  byId(`level-${level}`).focus();
}

function refresh() {
  const focused = document.activeElement;
  const pressed = {
    "show-pyramid": !inMap(),
    "show-map": inMap(),
    "show-backbone": !state.allLinks,
    "show-all": state.allLinks,
    "open-list": Boolean(state.list),
  };
  for (const [id, isPressed] of Object.entries(pressed)) byId(id).ariaPressed = isPressed;
  byId("trail").replaceChildren(...trail().flatMap(crumb).slice(1));
  byId("levels").replaceChildren(...levelButtons());
  const caption = inMap() ? mapCaption(state) : pyramidCaption(pyramid, state);
  byId("caption").textContent = caption.filter(Boolean).join(" ");
  byId("panel").replaceChildren(panelFor(state.subject, state, actions));
  byId("panel").scrollTop = 0;
  // The keyboard must not be left on a button that is gone.
  if (!focused.isConnected) stage.svg.focus({ preventScroll: true });
  stage.redraw();
}

function crumb(item) {
  const link = button(item.label, () => openIn(state.view, item), {
    className: "crumb",
    title: item.label,
    ariaCurrent: item === state.focus ? "location" : null,
  });
  return [element("span", { className: "muted" }, "›"), link];
}

function levelButtons() {
  const levels = inMap() ? [] : levelsInside(state.focus).reverse();
  if (levels.length < 2) return [];
  const toggle = (level) =>
    button(String(level), () => toggleLevel(level), {
      id: `level-${level}`,
      className: "level",
      ariaPressed: state.levels.includes(level),
    });
  return [element("span", { className: "muted" }, "Levels "), ...levels.map(toggle)];
}

const CLICKS = {
  "show-pyramid": () => switchTo("pyramid"),
  "show-map": () => switchTo("map"),
  "show-backbone": () => showLinks(false),
  "show-all": () => showLinks(true),
  "open-list"() {
    select(LIST);
    byId("gene-list").focus();
  },
  save() {
    stage.finish();
    const suffix = state.focus.kind === "module" ? `-${state.focus.key}` : "";
    saveSvg(stage.svg, `${state.view}${suffix}.svg`);
  },
};

const SHORTCUTS = {
  "/": () => byId("search").select(),
  p: CLICKS["show-pyramid"],
  m: CLICKS["show-map"],
  l: () => showLinks(!state.allLinks),
  "+": () => stage.scaleBy(1.4),
  "=": () => stage.scaleBy(1.4),
  "-": () => stage.scaleBy(1 / 1.4),
  0: () => resetZoom(stage.flyTo),
  ArrowRight: () => stepSideways(1),
  ArrowLeft: () => stepSideways(-1),
  Enter: goIn,
  Escape: goOut,
  Backspace: goOut,
};

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input, textarea")) {
    if (key === "Escape") stage.svg.focus();
    return;
  }
  const act = SHORTCUTS[key.length === 1 ? key.toLowerCase() : key];
  if (!act || (key === "Enter" && target.matches("button, summary"))) return;
  event.preventDefault();
  act();
}

byId("title").textContent = document.title;
for (const [id, act] of Object.entries(CLICKS)) byId(id).addEventListener("click", act);
for (const group of document.querySelectorAll(".switch")) group.hidden = !modules.length;
document.addEventListener("keydown", onKey);
bindThemeButton(byId("theme"));
bindSearch(byId("search"), byId("results"), (item) => {
  go(item);
  stage.svg.focus();
});
// This also fires once at the start, and so makes the first drawing.
new ResizeObserver(() => openIn(state.view ?? "pyramid", state.focus, state.subject)).observe(
  byId("frame"),
);
