// The workbench's dialogs: keys, guidelines, history and the note.

import { h } from "./dom.js";

const LONGEST_NOTE = 5000;
const MORE_KEYS = {
  "1 … 0": "Flip the answer with that number: a pairing right or wrong, a difference matters or minor",
  "← → Space": "Move between the answers and flip one; while linking or selecting, move and choose",
  Mouse: "Click an answer to flip it, two cards to link them; drag over words to select them",
};

function open(root, title, ...content) {
  const close = h("button", { onclick: () => dialog.close() }, h("kbd", {}, "Esc"), "Close");
  const dialog = h("dialog", { onclose: () => dialog.remove() }, h("div", { class: "bar" }, h("h3", {}, title), h("span", { class: "spacer" }), close), content);
  root.append(dialog);
  dialog.showModal();
  return dialog;
}

export function showKeys(root, commands) {
  const rows = [...Object.entries(MORE_KEYS), ...Object.entries(commands).map(([key, { label, help }]) => [key, help ?? label])];
  open(root, "Keys", h("dl", { class: "keys" }, rows.map(([key, text]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, text)])));
}

export function showGuidelines(root, { guideline, guidelines }) {
  open(root, `Guidelines, version ${guideline}`, h("p", { class: "as-typed" }, guidelines));
}

export async function showHistory(root, session) {
  const list = h("div", { class: "history" }, "Loading…");
  const dialog = open(root, "Your pairs, the latest first", list);
  const entry = ({ pair_id, status, sentence1 }) =>
    h("button", { onclick: () => (dialog.close(), session.reopen(pair_id)) }, h("b", {}, status), h("span", {}, sentence1));
  await session.outbox.flush();
  const rows = await session.call("history").catch((error) => error.message);
  list.replaceChildren(...(typeof rows === "string" ? [rows] : rows.length ? rows.map(entry) : ["You have not finished a pair yet."]));
  list.querySelector("button")?.focus();
}

export function editNote(root, session) {
  const task = session.task;
  session.change(() => {}); // one step to undo, however much is typed
  const box = h("textarea", {
    rows: 4, maxlength: LONGEST_NOTE, "aria-label": "Note",
    oninput: () => ((task.note = box.value), session.keep()),
    onkeydown: (event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && (event.preventDefault(), dialog.close()),
  }, task.note);
  const dialog = open(root, "Note (Enter keeps it)", box);
  box.focus();
}
