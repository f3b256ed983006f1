// The keyboard's cursor. It runs over the items to judge or, for a moment, over tuples or words to pick from.

import { addLink, itemsOf, toggleBadTuple, toggleItem } from "./answers.js";
import { characters } from "./dom.js";
import { tuplesOf } from "./picture.js";

export function wordSpans(analysis, side) {
  const spans = [];
  characters(analysis, side).forEach((character, at) => {
    if (!/[^\s.,;:!?"“”()]/u.test(character)) return;
    if (spans.at(-1)?.end === at) spans.at(-1).end++;
    else spans.push({ side, start: at, end: at + 1 });
  });
  return spans;
}

export class Picker {
  constructor(session) {
    this.session = session;
    this.reset();
  }

  reset() {
    Object.assign(this, { mode: null, cursor: -1 });
  }

  // A mode has `options`, a `prompt`, and `pick`, which gets the chosen one.
  enter(mode) {
    Object.assign(this, { mode: mode?.options.length ? mode : null, cursor: mode?.options.length ? 0 : -1 });
    this.session.redraw();
  }

  get options() {
    return this.mode?.options ?? itemsOf(this.session.task);
  }

  move(steps) {
    const count = this.options.length;
    if (count) this.cursor = this.cursor < 0 ? 0 : (((this.cursor + steps) % count) + count) % count;
    this.session.redraw();
  }

  pick(place = this.cursor) {
    const [mode, option] = [this.mode, this.options[place]];
    if (!option) return;
    if (mode) {
      this.reset();
      mode.pick(option);
    } else this.session.change((task) => toggleItem(task, itemsOf(task)[place]));
  }

  link(first) {
    const { analysis } = this.session.task;
    if (!first) return this.enter({ options: tuplesOf(analysis, "a"), prompt: "Link: choose a card of sentence A.", pick: (tuple) => this.link(tuple) });
    const side = first.side === "a" ? "b" : "a";
    const pick = (second) => this.session.change((task) => addLink(task, ...[first.id, second.id].sort()));
    this.enter({ options: tuplesOf(analysis, side), first, prompt: `Link: choose its partner in sentence ${side.toUpperCase()}.`, pick });
  }

  flagTuple() {
    const pick = (tuple) => this.session.change((task) => toggleBadTuple(task, tuple.id));
    this.enter({ options: this.session.task.analysis.tuples, prompt: "Choose the card that garbles its sentence.", pick });
  }

  selectWords(first) {
    const all = ["a", "b"].flatMap((side) => wordSpans(this.session.task.analysis, side));
    const options = first ? all.filter((word) => word.side === first.side && word.start >= first.start) : all;
    const pick = (word) => (first ? this.select({ ...first, end: word.end }) : this.selectWords(word));
    this.enter({ options, first, ofWords: true, prompt: `Move to the ${first ? "last" : "first"} word with the arrows, then press Space.`, pick });
  }

  // Widened to whole words.
  select({ side, start, end }) {
    const touched = wordSpans(this.session.task.analysis, side).filter((word) => word.start < end && start < word.end);
    if (touched.length) this.session.change((task) => task.answers.selected.push({ side, start: touched[0].start, end: touched.at(-1).end }));
  }

  clickCard(tuple) {
    const place = this.mode ? this.options.indexOf(tuple) : -1;
    if (place >= 0) this.pick(place);
    else if (this.mode?.first === tuple) this.enter(null);
    else this.link(tuple);
  }
}
