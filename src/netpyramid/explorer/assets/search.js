// Find nodes, modules and terms by any part of a name or id.

import { element } from "./dom.js";
import { data, modules, nodeItem } from "./model.js";
import { terms } from "./terms.js";
import { describe } from "./words.js";

const MOST_PER_SOURCE = 8;
let sources;

function searchable() {
  const source = (texts, itemAt) => ({ texts: texts.map((t) => t?.toLowerCase() ?? ""), itemAt });
  const both = (items) =>
    ["label", "key"].map((field) =>
      source(
        items.map((item) => item[field]),
        (i) => items[i],
      ),
    );
  const nodes = [data.symbols ?? [], data.names].map((texts) => source(texts, nodeItem));
  return [...nodes, ...both(modules), ...both(terms)];
}

// Whole matches first, then those that begin with the query, then the rest.
function matches(query) {
  sources ??= searchable();
  const tiers = [[], [], []];
  for (const { texts, itemAt } of sources) {
    const room = tiers.map(() => MOST_PER_SOURCE);
    texts.forEach((words, i) => {
      const at = words.indexOf(query);
      if (at < 0) return;
      const tier = at > 0 ? 2 : words.length > query.length ? 1 : 0;
      if (room[tier]-- > 0) tiers[tier].push(itemAt(i));
    });
  }
  return [...new Set(tiers.flat())].slice(0, 4 * MOST_PER_SOURCE);
}

export function bindSearch(input, list, choose) {
  let found = [];
  let active = 0;

  const showList = (open) => {
    list.hidden = !open;
    input.ariaExpanded = open;
  };
  const pick = (item) => {
    showList(false);
    choose(item);
  };
  const option = (item, i) =>
    element(
      "li",
      { className: "row", id: `result-${i}`, role: "option", onclick: () => pick(item) },
      element("span", { className: "what" }, item.label),
      element("span", { className: "muted" }, item.kind),
      element("small", { className: "what" }, item.kind === "term" ? item.key : describe(item)),
    );
  const activate = (position) => {
    active = position;
    for (const [i, row] of [...list.children].entries()) row.ariaSelected = i === active;
    input.setAttribute("aria-activedescendant", `result-${active}`);
    list.children[active].scrollIntoView({ block: "nearest" });
  };
  const search = () => {
    const query = input.value.trim().toLowerCase();
    found = query ? matches(query) : [];
    const none = element("li", { className: "row muted" }, "Nothing matches.");
    list.replaceChildren(...(found.length ? found.map(option) : [none]));
    showList(Boolean(query));
    if (found.length) activate(0);
  };

  input.addEventListener("input", search);
  input.addEventListener("focus", search);
  input.addEventListener("blur", () => showList(false));
  // A press on the list would otherwise close it before the click lands.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!found.length) return;
    if (event.key === "Enter") pick(found[active]);
    if (step) {
      event.preventDefault();
      activate((active + step + found.length) % found.length);
    }
  });
}
