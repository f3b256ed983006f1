// A constituency tree with one path picked out, as in Figure 3 of Qiu et al.

import { classes, h, svg, words } from "./dom.js";

const [LEVEL, LETTER, GAP, LONGEST] = [40, 7.2, 14, 22];

// Unless `whole`, a phrase that is off the path is folded into a triangle.
export function tree(analysis, side, path, whole) {
  const { labels, parents, leaves } = analysis.trees[side];
  const nodes = labels.map((label, id) => ({ id, label, children: [], start: Infinity, end: 0, open: whole }));
  nodes.slice(1).forEach((node) => nodes[parents[node.id]].children.push(node));
  const upFrom = (id) => (id < 0 ? [] : [nodes[id], ...upFrom(parents[id])]);
  for (const [id, start, end] of leaves) {
    for (const node of upFrom(id)) Object.assign(node, { start: Math.min(node.start, start), end: Math.max(node.end, end) });
  }
  [0, ...path].flatMap(upFrom).forEach((node) => (node.open = true));

  const parts = [];
  let [right, bottom] = [GAP, 0];
  function place(node, depth) {
    const on = path.includes(node.id);
    node.y = 18 + depth * LEVEL;
    if (node.open && node.children.length) {
      node.children.forEach((child) => place(child, depth + 1));
      node.x = (node.children[0].x + node.children.at(-1).x) / 2;
      for (const child of node.children) {
        const walked = on && path.includes(child.id);
        parts.push(svg("line", { class: walked && "path", x1: node.x, y1: node.y + 6, x2: child.x, y2: child.y - 14 }));
      }
    } else {
      const all = [...words(analysis, side, node)];
      const text = all.length > LONGEST ? all.slice(0, LONGEST - 1).join("") + "…" : all.join("");
      const width = LETTER * Math.max(text.length, node.label.length + 2);
      node.x = right + width / 2;
      right += width + GAP;
      const half = node.children.length ? width / 2 : 0;
      parts.push(
        svg("path", { d: `M${node.x} ${node.y + 6}l${half} 14h${-2 * half}z` }),
        svg("text", { class: classes("word", on && "path"), x: node.x, y: node.y + 35 }, text, svg("title", {}, all.join(""))),
      );
      bottom = Math.max(bottom, node.y + 44);
    }
    const step = path.indexOf(node.id);
    const rising = step === 0 || parents[path[step - 1]] === node.id;
    parts.push(svg("text", { class: on && "path", x: node.x, y: node.y }, (on ? (rising ? "↑" : "↓") : "") + node.label));
  }
  place(nodes[0], 0);
  const size = `width:${right}px;max-width:max(100%,${0.8 * right}px)`;
  return h("div", { class: "tree" }, svg("svg", { viewBox: `0 0 ${right} ${bottom}`, style: size, role: "img", "aria-label": "Parse tree" }, parts));
}
