// An annotator's run through a dataset: the pair on screen, those fetched ahead, and what each action does.

import { isUntouched } from "./answers.js";

const AHEAD = 12;
const REFILL_AT = 8;
const REMEMBERED = 200;
const WORK = ["label", "answers", "note", "flagged"];
const workOf = (task) => structuredClone(Object.fromEntries(WORK.map((field) => [field, task[field]])));

export class Session {
  task = null;
  ahead = [];
  behind = [];
  progress = null;
  exhausted = false;
  trouble = "";

  constructor(outbox, settings, redraw) {
    Object.assign(this, { outbox, settings, redraw });
  }

  call(path, body = {}) {
    return this.outbox.call(path, { dataset: this.settings.dataset, ...body });
  }

  async start() {
    this.fetching = true;
    await this.outbox.flush(); // or pairs that were confirmed but not yet sent would come back
    this.fetching = false;
    if (this.settings.pair) await this.reopen(this.settings.pair);
    await this.refill();
    await this.count();
  }

  async count() {
    await this.outbox.flush();
    const sent = this.outbox.sequence;
    const progress = await this.call("progress").catch(() => null);
    if (progress && (sent === this.outbox.sequence || !this.progress)) this.progress = progress;
    this.redraw("status");
  }

  async refill() {
    if (this.fetching || this.stopped || this.ahead.length > REFILL_AT) return;
    this.fetching = true;
    const held = () => [this.task, ...this.ahead, ...this.behind].filter(Boolean).map((task) => task.pair);
    const have = [...held(), ...this.outbox.waiting().map(([, message]) => message.pair)];
    try {
      const tasks = await this.call("next", { count: this.task ? AHEAD - this.ahead.length : 2, have });
      this.ahead.push(...tasks.filter((task) => !held().includes(task.pair)));
      [this.exhausted, this.trouble] = [!tasks.length, ""];
    } catch (error) {
      this.trouble = error.message;
    }
    this.fetching = false;
    if (!this.task) this.show(this.ahead.shift());
    if (this.trouble || !this.exhausted) setTimeout(() => this.refill(), this.trouble ? 1000 : 0);
    else if (!this.task) this.count();
  }

  show(task) {
    if (this.task) this.task.seconds = this.elapsed();
    this.task = task ?? null;
    [this.shownAt, this.undone] = [performance.now(), []];
    if (task?.revealed) Object.assign(task, this.outbox.draft(task.pair));
    this.redraw();
  }

  elapsed() {
    return (this.task.seconds ?? 0) + (performance.now() - this.shownAt) / 1000;
  }

  send(state, details = {}) {
    const { pair, label, exercise } = this.task;
    if (!exercise) this.outbox.send({ pair, state, label, guideline: this.settings.guideline, ...details });
  }

  // Every change to the work goes through here, so that it can be undone and survives a refresh.
  change(edit) {
    this.undone.push(workOf(this.task));
    edit(this.task);
    this.keep();
  }

  keep() {
    if (!this.task.exercise) this.outbox.draft(this.task.pair, workOf(this.task));
    this.redraw();
  }

  giveVerdict(label) {
    if (this.task.revealed) return this.change((task) => (task.label = label));
    Object.assign(this.task, { label, revealed: true });
    this.send("blind");
    this.redraw();
  }

  undo() {
    if (this.undone.length) {
      Object.assign(this.task, this.undone.pop());
      this.keep();
    } else if (this.task.revealed && !["done", "returned"].includes(this.task.status)) {
      Object.assign(this.task, { label: null, revealed: false, painted: false });
      this.send("retracted");
      this.outbox.draft(this.task.pair, null);
      this.redraw();
    }
  }

  confirm() {
    const { revealed, painted, answers, note, flagged, pair } = this.task;
    if (!revealed) return;
    const checked = (painted || this.undone.length || this.task.status === "done") && !isUntouched(this.task);
    this.send("confirmed", { answers: checked ? answers : null, note: note.toWellFormed(), flagged, seconds: this.elapsed() });
    this.outbox.draft(pair, null);
    this.finish("done");
  }

  skip() {
    this.send("skipped");
    this.finish(["done", "returned"].includes(this.task.status) ? "done" : "skipped");
  }

  finish(status) {
    const task = this.task;
    if (!task.exercise) {
      if (this.progress) {
        this.progress[task.status in this.progress ? task.status : "left"]--;
        this.progress[status]++;
      }
      task.status = status;
      this.behind = [...this.behind.filter((other) => other.pair !== task.pair), task].slice(-REMEMBERED);
    }
    this.show(this.ahead.shift());
    this.refill();
  }

  // The pair on screen waits its turn again.
  interrupt(tasks) {
    const pairs = tasks.map((task) => task.pair);
    this.ahead = [...tasks, ...[this.task, ...this.ahead].filter((task) => task && !pairs.includes(task.pair))];
    this.show(this.ahead.shift());
  }

  back() {
    if (this.behind.length) this.interrupt([this.behind.pop()]);
  }

  async reopen(pair) {
    await this.outbox.flush();
    await this.call("reopen", { pair }).then((task) => this.interrupt([task]), (error) => this.complain(error));
  }

  async practise() {
    const begin = (round) => this.interrupt(round.map(([task, exercise]) => ({ ...task, exercise })));
    await this.call("practice").then(begin, (error) => this.complain(error));
  }

  complain(error) {
    this.outbox.refusal = error.message;
    this.redraw("status");
  }

  // Another tab of the same person has finished this pair.
  drop(pair) {
    this.ahead = this.ahead.filter((task) => task.pair !== pair);
    if (this.task?.pair === pair && !this.task.revealed) this.show(this.ahead.shift());
    this.refill();
  }
}
