// The annotation workbench: ties the keys, the mouse and the status line to a session.

import { editNote, showGuidelines, showHistory, showKeys } from "./dialogs.js";
import { classes, h, mountPoint } from "./dom.js";
import { outboxFor } from "./outbox.js";
import { Picker } from "./picking.js";
import { screen } from "./screen.js";
import { Session } from "./session.js";

const DOUBLE_PRESS = 400; // milliseconds within which a second Enter is a slip
const MOVES = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 };
const WORDS_A_LINE = 8;

// `needs` is "task" for what works on any pair, "revealed" for what works once the verdict is given.
function commandsOf(bench) {
  const { root, session, picker } = bench;
  const flip = (change) => () => session.change(change);
  const commands = {
    y: { label: "Paraphrase", needs: "task", run: () => session.giveVerdict(true) },
    n: { label: "Not a paraphrase", needs: "task", run: () => session.giveVerdict(false) },
    u: { label: "Unsure", needs: "task", run: () => session.giveVerdict(null) },
    Enter: { label: "Confirm", help: "Confirm, and go to the next pair", needs: "revealed", run: () => session.confirm() },
    l: { label: "Link", help: "Link two cards: l, then each card's number", needs: "revealed", run: () => picker.link() },
    w: { label: "Words", help: "Select words that matter but have no card", needs: "revealed", run: () => picker.selectWords() },
    x: { label: "Bad card", help: "Flag a card that garbles its sentence", needs: "revealed", run: () => picker.flagTuple() },
    o: { label: "Other reason", help: "Not a paraphrase for another reason", needs: "revealed", run: flip(({ answers }) => (answers.other_reason = !answers.other_reason)) },
    m: { label: "Note", needs: "revealed", run: () => editNote(root, session) },
    f: { label: "Discuss", help: "Flag the pair for discussion", needs: "revealed", run: flip((task) => (task.flagged = !task.flagged)) },
    z: { label: "Undo", help: "Undo; with nothing left to undo, take back a slipped verdict", needs: "revealed", run: () => session.undo() },
    b: { label: "Back", run: () => session.back() },
    s: { label: "Skip", needs: "task", run: () => session.skip() },
    d: { label: "Details", help: "Show PropBank labels and tree paths", run: () => ((bench.technical = !bench.technical), session.redraw()) },
    g: { label: "Guidelines", run: () => showGuidelines(root, session.settings) },
    p: { label: "Practice", help: "A short practice round; nothing is saved", run: () => session.practise() },
    h: { label: "History", run: () => showHistory(root, session) },
    "?": { label: "Keys", run: () => showKeys(root, commands) },
  };
  return commands;
}

class Workbench {
  technical = false;
  lastEnter = -Infinity;
  listening = new AbortController();

  constructor(root, settings) {
    this.root = root;
    this.outbox = outboxFor(settings.owner);
    this.session = new Session(this.outbox, settings, (part) => (part === "status" ? this.drawStatus() : this.draw()));
    this.picker = new Picker(this.session);
    this.commands = commandsOf(this);
    this.status = h("span", { class: "status", role: "status" });
    this.main = h("div", { class: "main", onmouseup: () => this.takeSelection() });
    root.replaceChildren(h("div", { class: "bar top" }, this.status, h("span", { class: "spacer" }), [..."dgph?"].map((key) => this.button(key))), this.main);
    this.outbox.onchange = () => this.drawStatus();
    const { signal } = this.listening;
    addEventListener("keydown", (event) => this.press(event), { capture: true, signal });
    addEventListener("storage", (event) => this.hear(event), { signal });
    this.draw();
    this.session.start();
  }

  stop() {
    this.listening.abort();
    this.session.stopped = true;
  }

  button(key, pressed) {
    // A button that kept the focus would take the next Enter or Space for itself.
    const onclick = (event) => (event.currentTarget.blur(), this.run(key));
    const state = pressed === undefined ? null : String(pressed);
    return h("button", { class: classes(key === "Enter" && "primary"), "aria-pressed": state, title: this.commands[key].help, onclick }, h("kbd", {}, key), this.commands[key].label);
  }

  run(key) {
    const [{ needs, run }, { task }] = [this.commands[key], this.session];
    if (needs && !(task && (needs === "task" || task.revealed))) return;
    if (key === "Enter" && performance.now() - this.lastEnter < DOUBLE_PRESS) return;
    this.lastEnter = key === "Enter" ? performance.now() : -Infinity;
    this.picker.reset();
    run();
  }

  press(event) {
    if (!this.root.isConnected) return this.stop();
    // A dialog that has just closed can still hold the focus, so only fields outside the workbench count.
    const typing = event.target.closest?.("input, textarea") && !this.root.contains(event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || typing || this.root.querySelector("dialog[open]")) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const { picker } = this;
    const working = this.session.task?.revealed;
    if (working && key in MOVES) picker.move(MOVES[key] * (picker.mode?.ofWords && /Up|Down/.test(key) ? WORDS_A_LINE : 1));
    else if (event.repeat && key !== "Tab"); // a held key must not label pairs unseen
    else if (working && /^\d$/.test(key)) picker.pick((Number(key) + 9) % 10);
    else if (working && (key === " " || (key === "Enter" && picker.mode))) picker.pick();
    else if (key === "Escape") picker.enter(null);
    else if (key in this.commands) this.run(key);
    else if (key.length > 1) return; // other letters stop here, since Streamlit binds r and c
    event.preventDefault();
    event.stopPropagation();
  }

  hear({ key, newValue }) {
    const message = key?.startsWith(this.outbox.prefix) && JSON.parse(newValue);
    if (["confirmed", "skipped"].includes(message?.state)) this.session.drop(message.pair);
  }

  takeSelection() {
    const selection = getSelection();
    const range = !selection.isCollapsed && selection.getRangeAt(0);
    const paragraph = range && range.startContainer.parentElement.closest(".sentence");
    if (!paragraph || !this.session.task?.revealed) return;
    const offset = (node, at) => {
      const before = new Range();
      before.selectNodeContents(paragraph);
      if (paragraph.contains(node)) before.setEnd(node, at);
      return [...before.toString()].length;
    };
    const span = { side: paragraph.dataset.side, start: offset(range.startContainer, range.startOffset), end: offset(range.endContainer, range.endOffset) };
    selection.removeAllRanges();
    this.picker.select(span);
  }

  draw() {
    const { task } = this.session;
    if (task !== this.drawn) this.picker.reset();
    this.drawn = task;
    this.main.replaceChildren(...screen(this, (key, pressed) => this.button(key, pressed)).filter(Boolean));
    this.main.querySelector(".focused")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (task?.revealed) requestAnimationFrame(() => (task.painted ||= task === this.drawn && task.revealed));
    this.drawStatus();
  }

  drawStatus() {
    const { progress, settings } = this.session;
    const { trouble, refusal } = this.outbox;
    const waiting = this.outbox.waiting().length;
    const saved = trouble ? `⚠ ${waiting} kept in this browser. ${trouble}` : waiting ? "Saving…" : refusal ? `⚠ ${refusal}` : "✓ All saved";
    this.status.replaceChildren(h("span", {},
      h("b", {}, settings.dataset),
      progress && [
        h("progress", { value: progress.done, max: Math.max(progress.done + progress.skipped + progress.left, 1) }),
        h("span", {}, `${progress.done} done, ${Math.max(progress.left, 0).toLocaleString("en")} left`),
      ],
      h("span", { class: classes("saved", (trouble || refusal) && "trouble") }, saved)));
  }
}

// Streamlit calls this again on every rerun; the same dataset keeps its workbench.
export default function ({ data, parentElement }) {
  const root = mountPoint(parentElement, "workbench");
  const identity = JSON.stringify([data.owner, data.dataset, data.pair]);
  if (root.identity === identity && !root.bench.session.stopped) root.bench.session.settings = data;
  else {
    root.bench?.stop();
    Object.assign(root, { identity, bench: new Workbench(root, data) });
  }
}
