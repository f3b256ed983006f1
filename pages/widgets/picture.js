// The alignment picture: each sentence, its tuples as cards, and curves between the paired ones.
//
// A view says what to draw on an analysis:
//   links   [{a, b, state: "right" | "wrong" | "open", badge}]
//   marks   [{spans, level: "matters" | "minor" | "open" | "cursor"}]
//   card    tuple => {level, extras, focused, onclick}
//   technical   whether roles have their PropBank names

import { characters, classes, h, svg, words } from "./dom.js";

const ROLES = { ARG0: "who", ARG1: "whom/what", ARG2: "also", "ARGM-TMP": "when", "ARGM-LOC": "where" };
const IN_THE_VERB = ["ARGM-MOD", "ARGM-NEG"];
const ROWS = 4;
const LEVELS = ["cursor", "matters", "open", "minor"];

export const tuplesOf = (analysis, side) => analysis.tuples.filter((tuple) => tuple.side === side);
export const nameOf = (analysis, tuple) => tuple.side.toUpperCase() + (tuplesOf(analysis, tuple.side).indexOf(tuple) + 1);

export function sentence(analysis, side, marks = [], tuples = []) {
  const text = characters(analysis, side);
  const own = marks.flatMap(({ spans, level }) => spans.filter((s) => s.side === side).map((s) => ({ ...s, level })));
  const ranges = [...own, ...tuples.flatMap((tuple) => [tuple.predicate, ...tuple.arguments])];
  const cuts = [...new Set([0, text.length, ...ranges.flatMap((r) => [r.start, r.end])])].sort((x, y) => x - y);
  const pieces = cuts.slice(1).map((end, n) => {
    const start = cuts[n];
    const holds = (range) => range.start <= start && end <= range.end;
    const predicate = tuples.find((tuple) => holds(tuple.predicate));
    const level = LEVELS.find((name) => own.some((span) => span.level === name && holds(span)));
    return h("span", {
      class: classes(level, predicate && "predicate"),
      "data-name": predicate?.predicate.end === end && nameOf(analysis, predicate),
      "data-tuples": tuples.filter((t) => [t.predicate, ...t.arguments].some(holds)).map((t) => t.id).join(" "),
    }, text.slice(start, end).join(""));
  });
  return h("p", { class: "sentence", "data-side": side, "data-label": side.toUpperCase() }, pieces);
}

function roleRows(analysis, tuple, technical) {
  const said = (range) => words(analysis, tuple.side, range);
  const inVerb = technical ? [] : tuple.arguments.filter((argument) => IN_THE_VERB.includes(argument.role));
  const others = tuple.arguments.filter((argument) => !inVerb.includes(argument)).sort((x, y) => x.role.localeCompare(y.role));
  const leading = others.find((argument) => argument.role === "ARG0") ?? (tuple.kind === "copula" ? others[0] : null);
  const plain = (argument) => (argument === leading ? "who" : tuple.kind === "copula" && argument.role === "ARG2" ? "what" : ROLES[argument.role]);
  const row = (argument) => [technical ? argument.role : (plain(argument) ?? "also"), said(argument)];
  const parts = [...inVerb, tuple.predicate].sort((x, y) => x.start - y.start);
  const stretch = { start: parts[0].start, end: parts.at(-1).end };
  const verb = stretch.end - stretch.start < 30 ? said(stretch) : parts.map(said).join(" … ");
  const label = technical ? "target" : { verb: "did what", copula: "state", noun: "event" }[tuple.kind];
  return [...(leading ? [row(leading)] : []), [label, verb, "verb"], ...others.filter((a) => a !== leading).map(row)];
}

function card(analysis, tuple, view, root) {
  const { level, extras, focused, onclick } = view.card(tuple);
  const rows = roleRows(analysis, tuple, view.technical);
  const light = (on) => root.querySelectorAll(`[data-tuples~="${tuple.id}"]`).forEach((piece) => piece.classList.toggle("lit", on));
  return h("div", {
    class: classes("card", level, focused && "focused", onclick && "clickable"),
    "data-tuple": tuple.id,
    title: rows.map(([role, text]) => `${role}: ${text}`).join("\n"),
    onclick, onmouseenter: () => light(true), onmouseleave: () => light(false),
  },
  h("header", {}, h("b", {}, nameOf(analysis, tuple)), extras),
  h("dl", {}, rows.slice(0, ROWS).map(([role, text, kind]) => [h("dt", {}, role), h("dd", { class: kind }, text)])));
}

// Cards stand in equal columns, so a curve's ends are known in percent without measuring anything.
function curves(analysis, links) {
  const centre = (id) => {
    const row = tuplesOf(analysis, id[0]);
    return (100 * (row.findIndex((tuple) => tuple.id === id) + 0.5)) / row.length;
  };
  const taken = [];
  const lean = ({ a, b }) => Math.abs(centre(a) - centre(b)); // an upright curve's badge cannot move aside
  const drawn = links.toSorted((x, y) => lean(x) - lean(y)).map(({ a, b, state, badge }) => {
    const [from, to] = [centre(a), centre(b)];
    const spots = [0.5, 0.35, 0.65, 0.24, 0.76, 0.15, 0.85].map((t) => [from + (to - from) * t * t * (3 - 2 * t), 150 * t * (1 - t) + 100 * t ** 3]);
    const [x, y] = spots.find(([x, y]) => taken.every(([u, v]) => Math.abs(u - x) > 6.5 || Math.abs(v - y) > 33)) ?? spots.at(-1);
    taken.push([x, y]);
    return [
      svg("path", { class: state, d: `M${from} 0C${from} 50 ${to} 50 ${to} 100` }),
      h("span", { class: "badge", style: `left:${x}%;top:${y}%`, "data-link": `${a} ${b}` }, badge),
    ];
  });
  const lines = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, drawn.map(([path]) => path));
  return h("div", { class: "curves" }, lines, drawn.map(([, badge]) => badge));
}

export function picture(analysis, view) {
  const root = h("div", { class: "picture" });
  const [first, second] = ["a", "b"].map((side) => tuplesOf(analysis, side));
  const row = (tuples) => h("div", { class: "cards" }, tuples.map((tuple) => h("div", {}, card(analysis, tuple, view, root))));
  const width = `min-width:${8.5 * Math.max(first.length, second.length)}rem`;
  const band = h("div", { class: "band" }, h("div", { style: width }, row(first), curves(analysis, view.links), row(second)));
  root.append(sentence(analysis, "a", view.marks, first), analysis.tuples.length ? band : "", sentence(analysis, "b", view.marks, second));
  return root;
}
