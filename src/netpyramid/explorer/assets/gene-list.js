// Where the nodes of a pasted list gather.

import { data, modules, nodeCount } from "./model.js";

let numbersByName;

// Node numbers for each name and symbol, as spelled and in lower case.
function nameIndex() {
  const [exact, folded] = [new Map(), new Map()];
  for (const names of [data.symbols ?? [], data.names]) {
    names.forEach((name, number) => {
      if (name === null) return;
      exact.set(name, number);
      folded.set(name.toLowerCase(), number);
    });
  }
  return (name) => exact.get(name) ?? folded.get(name.toLowerCase());
}

// Names can hold commas and blanks, so a piece is split further only if it is no name.
function namesIn(pasted, separators = [/[\r\n\t]+/, /[,;]+/, /[\s"']+/]) {
  const piece = pasted.trim();
  if (!piece) return [];
  if (!separators.length || numbersByName(piece) !== undefined) return [piece];
  return piece.split(separators[0]).flatMap((part) => namesIn(part, separators.slice(1)));
}

// { found, unknown, gatherings: [{ module, hits, q }], marks }
export function locateList(pasted) {
  numbersByName ??= nameIndex();
  const names = [...new Set(namesIn(pasted))];
  const found = [...new Set(names.map(numbersByName))].filter((number) => number !== undefined);
  const unknown = names.filter((name) => numbersByName(name) === undefined);
  const listed = new Uint8Array(nodeCount + 1);
  for (const number of found) listed[number + 1] = 1;
  const before = d3.cumsum(listed);
  const hitsIn = (item) => before[item.start + item.size] - before[item.start];
  const marks = { share: (item) => hitsIn(item) / item.size, touches: (item) => hitsIn(item) > 0 };
  const gatherings = gather(hitsIn, found.length);
  return { found, unknown, gatherings, marks: found.length ? marks : undefined };
}

// One-sided hypergeometric tests against all nodes, with Benjamini-Hochberg over all modules.
function gather(hitsIn, listSize) {
  const logFactorials = d3.cumsum(d3.range(nodeCount + 1), (n) => Math.log(n || 1));
  const logChoose = (n, k) => logFactorials[n] - logFactorials[k] - logFactorials[n - k];
  const exactly = (k, size) =>
    Math.exp(
      logChoose(size, k) +
        logChoose(nodeCount - size, listSize - k) -
        logChoose(nodeCount, listSize),
    );
  const tests = modules.filter(hitsIn).map((module) => {
    const hits = hitsIn(module);
    const tail = d3.range(hits, Math.min(module.size, listSize) + 1);
    return { module, hits, p: d3.sum(tail, (k) => exactly(k, module.size)) };
  });
  tests.sort((a, b) => a.p - b.p || b.hits - a.hits);
  tests.reduceRight((least, test, rank) => {
    test.q = Math.min(least, (test.p * modules.length) / (rank + 1));
    return test.q;
  }, 1);
  return tests;
}
