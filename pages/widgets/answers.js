// What can be judged on a task, and how each answer changes. An answer that is undefined was not given.

import { words } from "./dom.js";

const isWhole = (difference) => ["unpaired", "repeat"].includes(difference.kind);
const inReadingOrder = (x, y) => x.spans[0].side.localeCompare(y.spans[0].side) || x.spans[0].start - y.spans[0].start;

// The system's items come first and keep their places, so that their keys stay the same while one works.
export function itemsOf({ analysis, answers, prefilled }) {
  const system = analysis.pairings.map(({ a, b }) => `${a} ${b}`);
  const paired = new Set([...new Set([...system, ...Object.keys(answers.links)])].filter((link) => answers.links[link] !== false).flatMap((link) => link.split(" ")));
  const flip = (group, key) => ({ answer: group[key], toggle: () => (group[key] = !group[key]) });
  const link = (key) => ({ link: key, ...flip(answers.links, key) });
  const difference = (found, n) => ({
    spans: found.spans, text: found.reason, path: found.path,
    ...(isWhole(found) ? { tuple: found.tuples[0], idle: paired.has(found.tuples[0]), ...flip(answers.tuples, found.tuples[0]) } : flip(answers.others, n)),
  });
  const listed = new Set(analysis.differences.filter(isWhole).map((found) => found.tuples[0]));
  const freed = analysis.tuples.filter((tuple) => !paired.has(tuple.id) && !listed.has(tuple.id));
  return [
    ...system.map(link),
    ...analysis.differences.map(difference).sort(prefilled ? () => 0 : inReadingOrder),
    ...Object.keys(answers.links).filter((key) => !system.includes(key)).map((key) => ({ ...link(key), toggle: () => delete answers.links[key] })),
    ...freed.map(({ id, side, predicate }) => ({
      tuple: id, spans: [{ ...predicate, side }], text: `“${words(analysis, side, predicate)}” now has no partner.`, ...flip(answers.tuples, id),
    })),
    ...answers.selected.map((span, n) => ({
      spans: [span], text: `You selected “${words(analysis, span.side, span)}”.`, answer: true, toggle: () => answers.selected.splice(n, 1),
    })),
  ];
}

// Pairings are one to one, so a new link makes any other on its tuples wrong.
export function addLink({ analysis, answers }, a, b) {
  const system = analysis.pairings.map((pairing) => `${pairing.a} ${pairing.b}`);
  for (const key of [...system, ...Object.keys(answers.links)]) {
    if (!key.split(" ").some((id) => id === a || id === b)) continue;
    if (system.includes(key)) answers.links[key] = false;
    else delete answers.links[key];
  }
  answers.links[`${a} ${b}`] = true;
}

export function toggleItem(task, item) {
  if (item.link && !item.answer) addLink(task, ...item.link.split(" "));
  else if (!item.idle) item.toggle();
}

export function toggleBadTuple({ answers }, id) {
  const others = answers.bad_tuples.filter((bad) => bad !== id);
  answers.bad_tuples = others.length < answers.bad_tuples.length ? others : [...others, id];
}

export function contradiction(task) {
  const items = itemsOf(task).filter((item) => !item.idle);
  const causes = task.answers.other_reason || items.some((item) => !item.link && item.answer);
  if (task.label === true && causes) return "You say paraphrase, but a difference is marked as mattering.";
  const open = items.filter((item) => item.answer === undefined).length;
  if (open) return `${open} not answered yet.`;
  return task.label === false && !causes ? "You say no paraphrase, but no difference is marked as mattering." : "";
}

// An unaided pair on which nothing was answered has not had its reasoning checked.
export function isUntouched(task) {
  const items = itemsOf(task);
  return items.length > 0 && items.every((item) => item.answer === undefined) && !task.answers.other_reason && !task.answers.bad_tuples.length;
}
