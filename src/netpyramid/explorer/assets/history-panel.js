// What the side panel says about the whole series, a track, a node or a search.

import { button, element } from "./dom.js";
import {
  ABSENT,
  data,
  membersOf,
  nodeTitle,
  sizesOf,
  staysOf,
  times,
  trackTitle,
} from "./history.js";

const FIRST_ROWS = 30;
const whole = d3.format(",");
const muted = (tag, text) => element(tag, { className: "muted" }, text);
const row = (what, detail) => element("li", {}, element("span", {}, what), muted("span", detail));
const period = (first, last) => [...new Set([first, last])].map((at) => data.times[at]).join(" – ");

function section(heading, items, toRow) {
  if (!items.length) return [];
  const list = element("ul", {}, items.slice(0, FIRST_ROWS).map(toRow));
  const more = button(`Show all ${whole(items.length)}`, () => {
    list.replaceChildren(...items.map(toRow));
    more.remove();
  });
  return [element("h3", {}, heading), list, items.length > FIRST_ROWS && more];
}

export function panels(choose) {
  const trackLink = (track, words = `T${track + 1}`) => button(words, () => choose({ track }));
  const nodeLink = (node) => button(nodeTitle(node), () => choose({ node }));
  const back = () => button("← Overview", () => choose({}));

  const eventRow = ([at, kind, from, to]) => {
    const [source, target] = [from, to].map((track) => track !== null && trackLink(track));
    const words = {
      birth: [target, " forms"],
      death: [source, " dissolves"],
      merge: [source, " merges into ", target],
      split: [target, " splits from ", source],
      pause: [source, " pauses"],
      resume: [target, " resumes"],
    };
    return row(words[kind], data.times[at]);
  };

  const overview = () => [
    element("h2", {}, `${whole(data.order.length)} track${data.order.length === 1 ? "" : "s"}`),
    muted("p", `Time points: ${whole(times.length)} · nodes: ${whole(data.nodes.length)}`),
    muted("p", `Moves of single nodes: ${whole(data.moves)}`),
    section("Most prominent", [...data.prominent.slice(0, 8)], (track) =>
      row(trackLink(track, trackTitle(track)), `up to ${whole(d3.max(sizesOf(track)))}`),
    ),
    section("Events", data.events, eventRow),
    element("details", {}, element("summary", {}, "Methods"), element("p", {}, data.methods)),
  ];

  const ofTrack = (track) => {
    const sizes = sizesOf(track);
    const alive = times.filter((at) => sizes[at]);
    const range = [...new Set(d3.extent(alive, (at) => sizes[at]))].join(" to ");
    const events = data.events.filter(([, , ...tracks]) => tracks.includes(track));
    return [
      back(),
      element("h2", {}, trackTitle(track)),
      muted("p", `${period(alive[0], alive.at(-1))} · ${range} members`),
      section("Terms", data.terms[track], ([name, q]) => row(name, `q ${q.toExponential(0)}`)),
      section("Members, and their time points", membersOf(track), ([node, count]) =>
        row(nodeLink(node), `${count} of ${alive.length}`),
      ),
      section("Events", events, eventRow),
    ];
  };

  const ofNode = (node) => [
    back(),
    element("h2", {}, nodeTitle(node)),
    nodeTitle(node) !== data.nodes[node] && muted("p", data.nodes[node]),
    section("Path", staysOf(node), ({ track, first, last }) => {
      const outside = track === ABSENT ? "absent" : "in no track";
      return row(track < 0 ? outside : trackLink(track, trackTitle(track)), period(first, last));
    }),
  ];

  return {
    ofChoice({ node, track }) {
      if (node !== undefined) return ofNode(node);
      return track === undefined ? overview() : ofTrack(track);
    },
    ofSearch(found) {
      if (!found.length) return [muted("p", "Nothing matches.")];
      return section("Matches", found, ({ node, track }) =>
        node === undefined
          ? row(trackLink(track, trackTitle(track)), "track")
          : row(nodeLink(node), "node"),
      );
    },
  };
}
