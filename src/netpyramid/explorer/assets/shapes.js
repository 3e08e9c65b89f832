// Shapes as plain objects, and the one function that puts them in an SVG element.

const WIDTH_STEPS = 6;

// A shape is { tag, key, attributes, style, text, item }. Later shapes cover earlier ones.
export function paint(parent, shapes) {
  d3.select(parent)
    .selectChildren()
    .data(shapes, (shape) => shape.key)
    .join((entering) => entering.append((shape) => d3.create(`svg:${shape.tag}`).node()))
    .each(function update(shape) {
      const before = this.painted ?? { attributes: {}, style: {} };
      for (const [name, value] of Object.entries(shape.attributes)) {
        if (value !== before.attributes[name]) this.setAttribute(name, value);
      }
      for (const [name, value] of Object.entries(shape.style)) {
        if (value !== before.style[name]) this.style.setProperty(name, value);
      }
      if (shape.text !== before.text) this.textContent = shape.text;
      if (shape.item !== before.item) this.classList.toggle("item", Boolean(shape.item));
      this.painted = shape;
    });
}

export function pixels(value) {
  return Math.round(value * 10) / 10;
}

export function circle(key, { x, y, r }, style, item) {
  const attributes = { cx: pixels(x), cy: pixels(y), r: pixels(r) };
  return { tag: "circle", key, attributes, style, item };
}

export function path(key, d, style) {
  return { tag: "path", key, attributes: { d }, style: { fill: "none", ...style } };
}

export function segment(a, b) {
  return `M${pixels(a.x)} ${pixels(a.y)}L${pixels(b.x)} ${pixels(b.y)}`;
}

// A slight bow keeps a link clear of the spots that lie in line with its ends.
export function bow(a, b) {
  const [x, y] = [(a.x + b.x) / 2, (a.y + b.y) / 2 - 0.08 * Math.abs(a.x - b.x)];
  return `M${pixels(a.x)} ${pixels(a.y)}Q${pixels(x)} ${pixels(y)} ${pixels(b.x)} ${pixels(b.y)}`;
}

// Links as a few paths, one per thickness: the stronger among their peers, the bolder.
export function linkPaths(key, links, spots, style) {
  const { widest, opacity, colour, peers = links, route = segment } = style;
  const [weakest, strongest] = d3.extent(peers, (link) => link.weight);
  const steps = d3.group(links, ({ weight }) =>
    weakest === strongest ? 3 : Math.ceil(WIDTH_STEPS * Math.sqrt(weight / strongest)),
  );
  return Array.from(steps, ([step, same]) => {
    const share = step / WIDTH_STEPS;
    const d = same.map((link) => route(spots[link.source], spots[link.target])).join("");
    return path(`${key} ${step}`, d, {
      stroke: colour ?? "var(--link)",
      "stroke-width": pixels(Math.max(0.5, widest * share ** 1.4)),
      "stroke-opacity": d3.format(".2f")(opacity * (0.25 + 0.75 * share)),
    });
  });
}

// An arc around a spot for the share of it that is marked, and a ring if it is selected.
export function rings(key, spot, { marks, selected }) {
  const shapes = [];
  const share = marks?.share(spot.item);
  if (share) {
    const r = spot.r + 2;
    const arc = d3.pathRound(1);
    arc.arc(spot.x, spot.y, r, -Math.PI / 2, Math.max(share * 2 * Math.PI, 4 / r) - Math.PI / 2);
    const style = { stroke: "var(--mark)", "stroke-width": r > 6 ? 3 : 1.8 };
    shapes.push(path(`mark ${key}`, arc.toString(), style));
  }
  if (spot.item === selected) {
    const style = { fill: "none", stroke: "var(--ink)", "stroke-width": 2 };
    shapes.push(circle(`selected ${key}`, { ...spot, r: spot.r + (share ? 5 : 2.5) }, style));
  }
  return shapes;
}
