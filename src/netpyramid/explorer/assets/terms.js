// Enrichment results, by module and by term.

import { data, holds, modules, rowsBy } from "./model.js";

const table = data.enrichment;
const rowsOfModule = rowsBy(table, "module");
const rowsOfTerm = rowsBy(table, "term");

export const terms = (table?.ids ?? []).map((key, index) => ({
  kind: "term",
  key,
  label: table.names[index] || key,
  index,
}));

function finding(row) {
  return {
    module: modules[table.module[row]],
    term: terms[table.term[row]],
    overlap: table.overlap[row],
    termSize: table.termSize[row],
    q: table.q[row],
  };
}

export function findingsOfModule(module) {
  return rowsOfModule(module.index).map(finding);
}

export function findingsOfTerm(term) {
  return rowsOfTerm(term.index).map(finding);
}

// Marks for the drawings: the share of each enriched module that has the term.
export function termMarks(term) {
  const shares = new Map(findingsOfTerm(term).map((f) => [f.module, f.overlap / f.module.size]));
  const enriched = [...shares.keys()];
  const finest = enriched.filter((module) => !module.children.some((child) => shares.has(child)));
  return {
    share: (item) => shares.get(item) ?? 0,
    touches: (item) => finest.some((module) => holds(item, module) || holds(module, item)),
  };
}
