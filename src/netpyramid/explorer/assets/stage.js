// The drawing surface: panning and zooming, repainting once per frame, and the tooltip.

import { byId, element } from "./dom.js";
import { paint } from "./shapes.js";
import { describe } from "./words.js";

const LAYOUT_MILLISECONDS = 10;
const QUICK_MILLISECONDS = 5;
const REST_FACTOR = 12;
const FLIGHT_MILLISECONDS = 650;

// scene(size, zoom, deadline) gives { shapes, unfinished }. The other three hear of the user's
// zooming, clicks and double clicks.
export function createStage({ scene, onZoom, onClick, onDoubleClick }) {
  const svg = byId("stage");
  const surface = d3.select(svg);
  const size = () => ({ width: svg.clientWidth || 800, height: svg.clientHeight || 600 });
  const drawing = surface.append("g");
  let painted; // { at, due }: the zoom of the last painting, and when the next is affordable
  let moving = false;
  let scheduled = false;

  const draw = (deadline) => {
    const [start, at] = [performance.now(), d3.zoomTransform(svg)];
    const { shapes, unfinished } = scene(size(), at, deadline);
    paint(drawing.attr("transform", null).node(), shapes);
    const spent = performance.now() - start;
    painted = { at, due: spent < QUICK_MILLISECONDS ? 0 : start + REST_FACTOR * spent };
    svg.ariaBusy = Boolean(unfinished || moving);
    if (unfinished) nextFrame();
  };

  // A heavy drawing moves as a whole between paintings, which keeps the motion smooth.
  const slide = () => {
    const now = d3.zoomTransform(svg);
    const { k, x, y } = painted.at;
    drawing.attr("transform", now.scale(1 / k).translate(-x, -y));
  };

  const nextFrame = () => {
    svg.ariaBusy = true;
    if (scheduled) return;
    scheduled = true;
    requestAnimationFrame(() => {
      scheduled = false;
      if (moving && painted?.due > performance.now()) slide();
      else draw(performance.now() + LAYOUT_MILLISECONDS);
    });
  };
  const redraw = () => {
    painted = undefined;
    nextFrame();
  };

  const zoom = d3
    .zoom()
    .scaleExtent([0.7, 1e6])
    .clickDistance(4)
    .on("zoom", ({ sourceEvent, transform }) => {
      moving = true;
      byId("tooltip").hidden = true;
      if (sourceEvent) onZoom(transform);
      nextFrame();
    })
    .on("end", () => {
      if (moving) redraw();
      moving = false;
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
      const mover = still ? surface : surface.transition().duration(FLIGHT_MILLISECONDS);
      mover.call(zoom.transform, transform);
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
