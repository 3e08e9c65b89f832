// Download a drawing as a file that needs no style sheet.

const STROKE = ["stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linejoin"];
const SHAPE_STYLES = ["fill", "fill-opacity", "opacity", ...STROKE];
const TEXT_STYLES = [...SHAPE_STYLES, "font-family", "font-size", "font-weight", "text-anchor"];
const NOT_IN_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

export function saveSvg(svg, fileName) {
  const text = new XMLSerializer().serializeToString(standalone(svg)).replace(NOT_IN_XML, "\ufffd");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function standalone(svg) {
  const copy = svg.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  svg.querySelectorAll("*").forEach((original, i) => {
    const style = getComputedStyle(original);
    copies[i].removeAttribute("style");
    copies[i].removeAttribute("class");
    for (const name of original.tagName === "text" ? TEXT_STYLES : SHAPE_STYLES) {
      copies[i].setAttribute(name, portable(style.getPropertyValue(name)));
    }
  });
  const { width, height } = svg.getBoundingClientRect();
  for (const name of copy.getAttributeNames()) copy.removeAttribute(name);
  d3.select(copy)
    .attr("width", width)
    .attr("height", height)
    .attr("viewBox", svg.getAttribute("viewBox") ?? `0 0 ${width} ${height}`)
    .insert("rect", ":first-child")
    .attr("width", "100%")
    .attr("height", "100%")
    .attr("fill", getComputedStyle(document.body).backgroundColor);
  return copy;
}

// Browsers report a mixed colour in a notation that drawing programs cannot read.
function portable(value) {
  const channels = value.match(/^color\(srgb (.+)\)$/)?.[1].split(" ");
  return channels ? d3.rgb(...channels.map((share) => share * 255)).formatHex() : value;
}
