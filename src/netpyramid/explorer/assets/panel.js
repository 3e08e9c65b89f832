// The side panel: the whole result, a module, a node, a term or a pasted list.

import { button, element } from "./dom.js";
import { closestModules, eachLink } from "./links.js";
import {
  byDegree,
  data,
  lineage,
  memberNumbers,
  modules,
  modulesAt,
  nodeCount,
  nodeItem,
  root,
  rowsBy,
} from "./model.js";
import {
  copyButton,
  figures,
  heading,
  listing,
  nodeChips,
  remark,
  row,
  section,
} from "./panel-parts.js";
import { findingsOfModule, findingsOfTerm } from "./terms.js";
import { brief, counted, describe, whole } from "./words.js";

const overlapsOfModule = rowsBy(data.overlaps, "module");
const overlapsOfNode = rowsBy(data.overlaps, "node");
const KEYS = [
  ["/", "search"],
  ["← →", "previous, next"],
  ["Enter", "go in"],
  ["Esc", "go out"],
  ["+ − 0", "zoom in, out, reset"],
  ["P M", "pyramid, map"],
  ["L", "backbone or all links"],
];

// `actions` has go(item), openIn(view, item), locate(text) and colourOf(item).
export function panelFor(subject, state, actions) {
  const panel = {
    root: overview,
    module: modulePanel,
    node: nodePanel,
    group: groupPanel,
    term: termPanel,
    list: listPanel,
  }[subject.kind];
  return element("div", {}, panel(subject, actions, state));
}

function itemRow(item, { go, colourOf }, value, detail = describe(item)) {
  return row({ label: item.label, colour: colourOf(item), value, detail, onclick: () => go(item) });
}

function table(header, rows) {
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element("table", {}, header && line("th", header), ...rows.map((r) => line("td", r)));
}

function folded(title, ...contents) {
  return element("details", {}, element("summary", {}, title), contents);
}

let levelRows;

function overview(_, actions) {
  levelRows ??= d3.range(data.levels, 0, -1).map((level) => {
    const sizes = modulesAt(level).map((module) => module.size);
    return [level, sizes.length, d3.sum(sizes), sizes[0]].map(whole);
  });
  const paragraphs = (texts) => texts.map((words) => element("p", {}, words));
  const direction = data.directed ? ["Directions are left out: opposite links are added."] : [];
  const omissions = [...data.omissions, ...direction];
  return [
    heading(modules.length ? "Overview" : "No modules found"),
    figures([
      ["nodes", whole(nodeCount)],
      ["links", whole(data.linkCount)],
      ["modules", modules.length && whole(modules.length)],
    ]),
    modules.length
      ? table(["Level", "Modules", "Nodes", "Largest"], levelRows)
      : remark("The method found no group of nodes that stands out from the rest."),
    listing("Top modules", root.children, (module) => itemRow(module, actions), { first: 8 }),
    modules.length &&
      !data.enrichment &&
      remark("To name modules by function, give annotations to netpyramid enrich."),
    omissions.length && section("What this page leaves out", paragraphs(omissions)),
    data.notes.length && (modules.length ? folded : section)("Notes", paragraphs(data.notes)),
    folded(
      "Methods",
      paragraphs([data.methods]),
      copyButton("Copy paragraph", () => data.methods),
    ),
    folded("Keys", table(undefined, KEYS)),
  ];
}

function copyButtons(numbers) {
  const lines = (name) => () => numbers.map(name).join("\n");
  const [names, symbols] = [lines((i) => data.names[i]), lines((i) => nodeItem(i).label)];
  return [copyButton("Copy members", names), data.symbols && copyButton("Copy symbols", symbols)];
}

function modulePanel(module, actions, state) {
  const members = byDegree(memberNumbers(module));
  const known = (values) => Number.isFinite(values?.[module.index]) && brief(values[module.index]);
  const findings = findingsOfModule(module);
  const termRow = ({ term, overlap, termSize, q }) =>
    row({
      label: term.label,
      value: `q ${brief(q)}`,
      detail: `${whole(overlap)} of the term's ${whole(termSize)} · ${term.key}`,
      onclick: () => actions.go(term),
    });
  const closeRow = ([other, weight]) => itemRow(other, actions, brief(weight));
  const guests = overlapsOfModule(module.index).map((i) => data.overlaps.node[i]);
  const opener = (view, words) =>
    (state.view !== view || state.focus !== module) &&
    button(words, () => actions.openIn(view, module));
  return [
    heading(module.label, `Module ${module.key} · level ${module.level}`),
    figures([
      ["members", whole(module.size)],
      ["q-value", known(data.modules.q)],
      ["stability", known(data.modules.stability)],
    ]),
    element(
      "div",
      { className: "actions" },
      opener("map", "Open in map"),
      opener("pyramid", "Open as pyramid"),
      copyButtons(members),
    ),
    listing("Top terms", findings, termRow, { first: 4 }),
    data.enrichment && !findings.length && section("Top terms", remark("No term is enriched.")),
    nodeChips("Members", members, actions.go),
    nodeChips("Also belong here", guests, actions.go),
    module.parent !== root && section("Part of", itemRow(module.parent, actions)),
    listing("Submodules", module.children, (child) => itemRow(child, actions)),
    listing("Closest modules, by link weight", closestModules(module), closeRow, { first: 5 }),
  ];
}

function nodePanel(node, actions) {
  const links = [];
  eachLink(node, (other, weight) => links.push({ other, weight }));
  const partners = d3.sort(links, (link) => -link.weight).map((link) => link.other);
  const around = lineage(node).slice(1, -1).reverse();
  const overlapRow = (i) =>
    itemRow(modules[data.overlaps.module[i]], actions, brief(data.overlaps.strength[i]));
  return [
    heading(node.label, `Node · ${describe(node)}`),
    listing("Modules, finest first", around, (module) => itemRow(module, actions)) ??
      remark("This node is in no module."),
    listing("Also in, by strength", overlapsOfNode(node.start), overlapRow),
    nodeChips("Linked to", partners, actions.go),
  ];
}

function groupPanel(group, actions) {
  const members = memberNumbers(group);
  return [
    heading(group.label, "Not a module: these are folded together to keep the map readable."),
    element("div", { className: "actions" }, copyButtons(members)),
    nodeChips("Nodes", members, actions.go),
  ];
}

function shareRow(module, count, q, actions) {
  const detail = `${whole(count)} of ${whole(module.size)} · ${module.key} · level ${module.level}`;
  return itemRow(module, actions, `q ${brief(q)}`, detail);
}

function termPanel(term, actions) {
  const render = ({ module, overlap, q }) => shareRow(module, overlap, q, actions);
  return [
    heading(term.label, `Term ${term.key}`),
    listing("Enriched in", findingsOfTerm(term), render, { first: 12 }),
    remark("Red arcs show the share of each module that has the term."),
  ];
}

// The panel is made anew at each change, which must not lose what was typed.
let draft = "";

function listPanel(_, actions, { list }) {
  const box = element("textarea", {
    id: "gene-list",
    value: draft,
    oninput: () => {
      draft = box.value;
    },
    ariaLabel: "Names",
    spellcheck: false,
  });
  const clear = () => {
    draft = "";
    actions.locate(draft);
  };
  return [
    heading("Gene list", "Paste names or symbols, separated by lines, commas or spaces."),
    box,
    element(
      "div",
      { className: "actions" },
      button("Locate", () => actions.locate(box.value)),
      list && button("Clear", clear),
    ),
    list && listResults(list, actions),
  ];
}

function listResults({ found, unknown, gatherings }, actions) {
  const render = ({ module, hits, q }) => shareRow(module, hits, q, actions);
  const stranger = (name) => element("span", { className: "muted" }, name);
  const missed = unknown.length ? `, and missed ${counted(unknown.length, "name")}` : "";
  return [
    element("p", { role: "status" }, `Found ${counted(found.length, "node")}${missed}.`),
    listing("Where they gather", gatherings, render, { first: 8 }),
    gatherings.length &&
      remark(
        "Red arcs show the share of each module that is in the list. q is from a hypergeometric " +
          "test against all nodes, with Benjamini–Hochberg correction over all modules.",
      ),
    nodeChips("Found", found, actions.go),
    listing("Not found", unknown, stranger, { first: 30, className: "chips" }),
  ];
}
