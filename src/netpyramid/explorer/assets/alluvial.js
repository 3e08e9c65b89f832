// The page for modules through time: what is chosen, and the controls that change it.

import { byId, element } from "./dom.js";
import { data, matches, sizesOf, tracksAround, trackTitle } from "./history.js";
import { panels } from "./history-panel.js";
import { draw } from "./history-view.js";
import { saveSvg } from "./save-svg.js";
import { bindThemeButton } from "./theme.js";

const SHOWN = 40;
const [stage, frame, search, every, tooltip] = ["stage", "frame", "search", "every", "tooltip"].map(
  byId,
);
const panel = panels(choose);
let choice = {};
let sheet;

function fillPanel(contents) {
  byId("panel").replaceChildren(element("div", {}, contents));
  byId("panel").scrollTop = 0;
}

function render() {
  const around = tracksAround(choice);
  const usual = every.ariaPressed === "true" ? data.prominent : data.prominent.slice(0, SHOWN);
  const wanted = new Set([...usual, ...around]);
  const tracks = [...data.order].filter((track) => wanted.has(track));
  sheet = draw(stage, tracks, choice, Object.keys(choice).length ? new Set(around) : null);
  keepAxisInView();
  const part = tracks.length < data.order.length ? `${tracks.length} of ${data.order.length}` : "";
  byId("caption").textContent = tracks.length
    ? `${part && `${part} tracks. `}A band is as thick as its track has members. ` +
      "Click a track, or search for a node to see its path."
    : "No module stands out from chance at any time, so there are no tracks.";
}

function choose(chosen) {
  choice = chosen;
  render();
  fillPanel(panel.ofChoice(choice));
  const y = sheet.middle.get(tracksAround(choice)[0]);
  if (y < frame.scrollTop + 40 || y > frame.scrollTop + frame.clientHeight - 20) {
    frame.scrollTop = y - frame.clientHeight / 2;
  }
}

function keepAxisInView(top = frame.scrollTop) {
  d3.select(".axis").attr("transform", `translate(0,${top})`);
}

function trackUnder(event) {
  return event.target.closest(".lane")?.__data__;
}

function found() {
  const query = search.value.trim().toLowerCase();
  return query ? matches(query) : null;
}

stage.addEventListener("click", (event) => {
  const track = trackUnder(event);
  choose(track === undefined || track === choice.track ? {} : { track });
});
stage.addEventListener("pointermove", (event) => {
  const track = trackUnder(event);
  tooltip.hidden = track === undefined;
  if (tooltip.hidden) return;
  const at = Math.floor((d3.pointer(event, stage)[0] - sheet.left) / sheet.step);
  const size = sizesOf(track)[at];
  const detail = size === undefined ? "" : `: ${size || "no"} members at ${data.times[at]}`;
  tooltip.textContent = trackTitle(track) + detail;
  tooltip.style.left = `${Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth)}px`;
  tooltip.style.top = `${event.clientY + 16}px`;
});
stage.addEventListener("pointerleave", () => {
  tooltip.hidden = true;
});
search.addEventListener("input", () => {
  const choices = found();
  fillPanel(choices ? panel.ofSearch(choices) : panel.ofChoice(choice));
});
search.addEventListener("keydown", (event) => {
  const first = event.key === "Enter" && found()?.[0];
  if (first) choose(first);
});
addEventListener("keydown", (event) => event.key === "Escape" && choose({}));
every.hidden = data.order.length <= SHOWN;
every.addEventListener("click", () => {
  every.ariaPressed = every.ariaPressed !== "true";
  render();
});
byId("save").addEventListener("click", () => {
  keepAxisInView(0);
  saveSvg(stage, "alluvial.svg");
  keepAxisInView();
});
frame.addEventListener("scroll", () => keepAxisInView());
bindThemeButton(byId("theme"));
byId("title").textContent = document.title;
choose({});
new ResizeObserver(() => requestAnimationFrame(render)).observe(frame);
