// Draws the pair that an annotator is working on.

import { contradiction, itemsOf, toggleBadTuple } from "./answers.js";
import { classes, h } from "./dom.js";
import { picture, sentence } from "./picture.js";

const keyCap = (place) => place >= 0 && place < 10 && h("kbd", {}, (place + 1) % 10);
const levelOf = ({ answer }) => (answer === undefined ? "open" : answer ? "matters" : "minor");
const stateOf = ({ answer }) => (answer === undefined ? "open" : answer ? "right" : "wrong");
const LABELS = { matters: "▲ matters", minor: "▽ minor", right: "✓ right", wrong: "✗ wrong" };

function alignment({ session, picker, technical }) {
  const { task } = session;
  const { mode } = picker;
  const items = itemsOf(task);
  const toggle = (item, ...more) => {
    const [place, state] = [items.indexOf(item), item.link ? stateOf(item) : levelOf(item)];
    const onclick = (event) => (event.stopPropagation(), picker.reset(), picker.pick(place));
    return h("button", { class: classes("tag", state, !mode && place === picker.cursor && "focused"), onclick },
      !mode && keyCap(place), h("b", {}, LABELS[state] ?? (item.link ? "right?" : "matters?")), more);
  };
  const leftOver = items.filter((item) => !item.link && !item.idle);
  const marks = leftOver.map((item) => ({ spans: item.spans, level: levelOf(item) }));
  if (mode?.ofWords) marks.push({ spans: [{ ...mode.options[picker.cursor], start: (mode.first ?? mode.options[picker.cursor]).start }], level: "cursor" });
  const links = items.filter((item) => item.link).map((item) => {
    const [a, b] = item.link.split(" ");
    return { a, b, state: stateOf(item), badge: toggle(item) };
  });
  const card = (tuple) => {
    const item = leftOver.find((found) => found.tuple === tuple.id);
    const [place, bad] = [mode?.options.indexOf(tuple) ?? -1, task.answers.bad_tuples.includes(tuple.id)];
    const flag = (event) => (event.stopPropagation(), session.change(() => toggleBadTuple(task, tuple.id)));
    return {
      level: classes(item && levelOf(item), bad && "bad"),
      focused: mode && (mode.first === tuple || place === picker.cursor),
      onclick: () => picker.clickCard(tuple),
      extras: [keyCap(place), item && toggle(item), h("button", { class: "flag", title: "This card garbles its sentence", "aria-pressed": String(bad), onclick: flag }, "⚑")],
    };
  };
  return [
    picture(task.analysis, { links, marks, card, technical }),
    h("div", { class: "left-over" }, leftOver.map((item) => toggle(item, h("span", {}, item.text, technical && item.path && h("code", {}, item.path))))),
  ];
}

function hint({ session: { task }, picker }) {
  if (picker.mode) return h("p", { class: "hint prompt" }, picker.mode.prompt, " Esc cancels.");
  if (!task.exercise) return h("p", { class: "hint" }, contradiction(task));
  const { label, lesson } = task.exercise;
  return h("p", { class: "hint prompt" }, h("b", {}, task.label === label ? "Right. " : `Most would say ${label ? "yes" : "no"}. `), lesson);
}

export function screen(bench, button) {
  const { task, exhausted, trouble } = bench.session;
  if (!task) {
    const message = trouble || (exhausted ? "Nothing is left for you in this dataset. Thank you!" : "Fetching your next pair…");
    return [h("div", { class: "bare" }, h("h3", {}, message), exhausted && h("div", { class: "bar" }, button("b"), button("h")))];
  }
  const verdicts = Object.entries({ y: true, n: false, u: null }).map(([key, label]) => button(key, task.revealed && task.label === label));
  const notice = task.analysis.notice && h("p", { class: "notice" }, task.analysis.notice);
  if (!task.revealed) {
    const heading = (task.exercise ? "Practice: do" : task.status === "returned" ? "Sent back: do" : "Do") + " these two sentences say the same thing?";
    return [
      h("div", { class: "bare" }, h("h3", {}, heading), notice, sentence(task.analysis, "a"), sentence(task.analysis, "b"), h("div", { class: "bar large" }, verdicts)),
      h("div", { class: "bar" }, button("b"), button("s")),
    ];
  }
  return [
    h("div", { class: "bar" }, h("span", {}, task.status === "returned" ? "Sent back. Your verdict:" : "Your verdict:"), verdicts, hint(bench)),
    notice,
    h("div", { class: "work" }, alignment(bench)),
    h("div", { class: "bar" },
      button("l"), button("w"), button("x"), button("o", task.answers.other_reason), button("m", Boolean(task.note)), button("f", task.flagged),
      h("span", { class: "spacer" }), button("z"), button("b"), button("s"), button("Enter")),
  ];
}
