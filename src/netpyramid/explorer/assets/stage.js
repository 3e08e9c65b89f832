// The drawing surface: panning and zooming, repainting once per frame, and the tooltip.

import { byId, element } from "./dom.js";
import { paint } from "./shapes.js";
import { describe } from "./words.js";

const LAYOUT_MILLISECONDS = 10;
const FLIGHT_MILLISECONDS = 650;

// scene(size, zoom, deadline) gives { shapes, unfinished }. The other three hear of the user's
// zooming, clicks and double clicks.
export function createStage({ scene, onZoom, onClick, onDoubleClick }) {
  const svg = byId("stage");
  const surface = d3.select(svg);
  const size = () => ({ width: svg.clientWidth || 800, height: svg.clientHeight || 600 });
  let frame;

  const draw = (deadline) => {
    cancelAnimationFrame(frame);
    const { shapes, unfinished } = scene(size(), d3.zoomTransform(svg), deadline);
    paint(svg, shapes);
    svg.ariaBusy = Boolean(unfinished || d3.active(svg));
    if (svg.ariaBusy === "true") redraw();
  };
  const redraw = () => {
    svg.ariaBusy = true;
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => draw(performance.now() + LAYOUT_MILLISECONDS));
  };

  const zoom = d3
    .zoom()
    .scaleExtent([0.7, 1e6])
    .clickDistance(4)
    .on("zoom", ({ sourceEvent, transform }) => {
      byId("tooltip").hidden = true;
      if (sourceEvent) onZoom(transform);
      if (!svg.ariaBusy || svg.ariaBusy === "false") redraw();
    });
  surface
    .call(zoom)
    .on("dblclick.zoom", null)
    .on("click", (event) => event.detail < 2 && onClick(event.target.painted?.item))
    .on("dblclick", (event) => onDoubleClick(event.target.painted?.item))
    .on("pointermove pointerleave", showTooltip);

  return {
    svg,
    size,
    redraw,
    finish: () => draw(Infinity),
    jumpTo: (transform) => surface.interrupt().call(zoom.transform, transform),
    flyTo(transform) {
      const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
      const moving = still ? surface : surface.transition().duration(FLIGHT_MILLISECONDS);
      moving.call(zoom.transform, transform);
    },
    scaleBy(factor) {
      surface.interrupt().call(zoom.scaleBy, factor);
      onZoom(d3.zoomTransform(svg));
    },
  };
}

function showTooltip(event) {
  const tooltip = byId("tooltip");
  const item = event.target.painted?.item;
  tooltip.hidden = !item;
  if (!item) return;
  tooltip.replaceChildren(
    element("b", {}, item.label),
    element("div", { className: "muted" }, describe(item)),
  );
  const [x, y] = d3.pointer(event);
  const { clientWidth, clientHeight } = event.currentTarget;
  Object.assign(tooltip.style, { left: 0, top: 0 });
  const left = Math.min(x + 14, clientWidth - tooltip.offsetWidth - 4);
  const top = y + 70 > clientHeight ? y - tooltip.offsetHeight - 10 : y + 16;
  Object.assign(tooltip.style, { left: `${left}px`, top: `${top}px` });
}
