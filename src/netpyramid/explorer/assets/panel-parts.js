// The pieces that the side panel is made of.

import { button, element } from "./dom.js";
import { data, nodeItem } from "./model.js";
import { whole } from "./words.js";

export function heading(title, subtitle) {
  return [element("h2", {}, title), subtitle && remark(subtitle)];
}

export function remark(words) {
  return element("p", { className: "muted" }, words);
}

export function section(title, ...contents) {
  return element("section", {}, element("h3", {}, title), contents);
}

// Pairs of a caption and a value. Those without a value are skipped.
export function figures(pairs) {
  const shown = pairs.filter(([, value]) => value);
  const figure = ([caption, value]) => element("div", {}, element("b", {}, value), caption);
  return element("div", { className: "figures" }, shown.map(figure));
}

export function row({ label, colour, value, detail, onclick }) {
  const dot = colour && element("span", { className: "dot", style: `background: ${colour}` });
  const cells = [
    element("span", { className: "name" }, dot, element("span", {}, label)),
    element("span", { className: "muted" }, value),
    detail && element("small", { className: "what" }, detail),
  ];
  return button(cells, onclick, { className: "row" });
}

// A section that shows the first entries and more on request. Nothing if there are none.
export function listing(title, entries, render, { first = 6, className = "" } = {}) {
  if (!entries.length) return undefined;
  const list = element("div", { className });
  const more = button("", () => extend(10 * first).focus(), { className: "more" });
  const extend = (count) => {
    const added = entries.slice(list.children.length, list.children.length + count).map(render);
    list.append(...added);
    more.textContent = `Show more (${whole(entries.length - list.children.length)} left)`;
    if (list.children.length === entries.length) more.remove();
    return added[0];
  };
  const made = section(title, list, more);
  extend(first);
  return made;
}

export function nodeChips(title, numbers, go) {
  const chip = (number) =>
    button(nodeItem(number).label, () => go(nodeItem(number)), {
      className: "chip",
      title: data.names[number],
    });
  return listing(title, numbers, chip, { first: 30, className: "chips" });
}

// Where the browser denies the clipboard, the text is shown selected instead.
export function copyButton(words, textToCopy) {
  const copy = button(words, async () => {
    try {
      await navigator.clipboard.writeText(textToCopy());
      copy.textContent = "Copied";
      setTimeout(() => copy.replaceChildren(words), 1500);
    } catch {
      const box = element("textarea", { value: textToCopy(), readOnly: true, ariaLabel: words });
      copy.replaceWith(box);
      box.focus();
      box.select();
    }
  });
  return copy;
}
