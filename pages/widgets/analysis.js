// One analysis to read: the verdict, the picture, each difference with its tree, and each pairing's scores.

import { classes, h, mountPoint, words } from "./dom.js";
import { nameOf, picture } from "./picture.js";
import { tree } from "./tree.js";

const percent = (share) => `${Math.round(100 * share)}%`;
const level = (difference) => (difference.significant ? "matters" : "minor");
const tag = (difference) => h("span", { class: `tag ${level(difference)}` }, difference.significant ? "▲ matters" : "▽ minor");

function verdict(analysis) {
  return h("div", { class: `verdict ${analysis.paraphrase ? "yes" : "no"}` },
    h("strong", {}, analysis.paraphrase ? "✓ Paraphrase" : "✗ Not a paraphrase"),
    h("span", {}, analysis.reason),
    h("small", {}, `${percent(analysis.probability)} likely a paraphrase · ${analysis.recognizer} · ${analysis.parser}`));
}

function differences(analysis, state, update) {
  const rows = analysis.differences.map((difference, n) =>
    h("button", { class: classes("row", n === state.chosen && "chosen"), onclick: () => update({ chosen: n }) },
      tag(difference), h("span", { class: "number" }, percent(difference.significance)), h("span", {}, difference.reason)));
  return h("section", {}, h("h4", {}, "Differences, and how likely each is to matter"), rows);
}

function pairings(analysis) {
  const named = (id) => {
    const tuple = analysis.tuples.find((t) => t.id === id);
    return `${nameOf(analysis, tuple)} ${words(analysis, tuple.side, tuple.predicate)}`;
  };
  const rows = analysis.pairings.map(({ a, b, score, roles }) =>
    h("div", { class: "row" }, h("span", { class: "number" }, score.toFixed(2)), h("span", {}, `${named(a)} ↔ ${named(b)} `,
      h("small", {}, Object.entries(roles).map(([role, value]) => `${role}\u00a0${value.toFixed(2)}`).join(" · ")))));
  return h("section", {}, h("h4", {}, "Pairings, and their similarity role by role"), rows);
}

function path(analysis, state, update) {
  const difference = analysis.differences[state.chosen];
  const side = difference?.spans[0].side;
  return analysis.trees[side] && h("section", {},
    h("h4", {}, `Path from “${difference.predicate}” in sentence ${side.toUpperCase()} (${difference.category}) `,
      h("code", {}, difference.path),
      h("button", { onclick: () => update({ whole: !state.whole }) }, state.whole ? "Fold the tree" : "Whole tree")),
    tree(analysis, side, difference.path_nodes, state.whole));
}

function triples(analysis) {
  const titles = { shared: "Shared triples", a: "Only in A", b: "Only in B" };
  return h("div", { class: "columns" }, Object.entries(analysis.triples).map(([part, found]) =>
    h("section", {}, h("h4", {}, `${titles[part]} (${found.length})`), found.map((triple) => h("div", {}, h("code", {}, triple))))));
}

function draw(root, analysis, state) {
  const update = (change) => draw(root, analysis, { ...state, ...change });
  const card = (tuple) => {
    const n = analysis.differences.findIndex((d) => ["unpaired", "repeat"].includes(d.kind) && d.tuples[0] === tuple.id);
    const difference = analysis.differences[n];
    return difference ? { level: level(difference), extras: tag(difference), onclick: () => update({ chosen: n }) } : {};
  };
  const links = analysis.pairings.map(({ a, b, score }) => ({ a, b, state: "right", badge: h("span", { class: "tag" }, score.toFixed(2)) }));
  const marks = analysis.differences.map((difference) => ({ spans: difference.spans, level: level(difference) }));
  root.replaceChildren(h("div", {},
    verdict(analysis),
    analysis.notice && h("p", { class: "notice" }, analysis.notice),
    picture(analysis, { links, marks, card, technical: false }),
    !state.brief && [
      h("div", { class: "columns" }, analysis.differences.length > 0 && differences(analysis, state, update), links.length > 0 && pairings(analysis)),
      path(analysis, state, update),
      triples(analysis),
    ]));
}

export default function ({ data, parentElement }) {
  draw(mountPoint(parentElement, "analysis"), data.analysis, { chosen: 0, whole: false, brief: data.brief });
}
