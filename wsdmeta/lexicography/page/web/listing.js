// Which lines are listed, and in what order.

/** @import {Word} from "./state.js" */
import { complain } from "./messages.js";
import { announce, source, state } from "./state.js";

const SORTED_WORDS = 4;
const WORD = /[\p{L}\p{N}\p{M}'’-]+/gu;
const FLAGS = ["doubtful", "none", "ok", null];
const collator = new Intl.Collator(undefined, { sensitivity: "base", numeric: true });

/** @param {string} text */
const wordsIn = (text) => text.match(WORD) ?? [];

/** @type {Record<string, (word: Word, line: number) => string | number>} */
const SORT_KEYS = {
  left: (word, line) => wordsIn(word.lines[line].left).slice(-SORTED_WORDS).reverse().join(" "),
  right: (word, line) => wordsIn(word.lines[line].right).slice(0, SORTED_WORDS).join(" "),
  confidence: ({ answers }, line) =>
    2 * FLAGS.indexOf(answers.flag[line] ?? null) +
    (answers.decided_by[line] === "label" ? 1.5 : (answers.confidence[line] ?? 0)),
  surest: ({ answers }, line) => -(answers.confidence[line] ?? 0) * (answers.fit[line] ?? 0),
  likeness: (word, line) => -(word.scores.get(line) ?? -9),
  ask: (word, line) => -(word.scores.get(line) ?? -9),
};

/** @param {Word} word */
function filtered(word) {
  const { text, sense, flag, decidedBy, column, value, moved } = word.filters;
  const { answers } = word;
  const wanted = text.trim().toLowerCase();
  return [...word.lines.keys()].filter((line) => {
    const { left, hit, right, columns } = word.lines[line];
    return (
      (!sense || answers.sense[line] === sense) &&
      (!flag || answers.flag[line] === flag) &&
      (!decidedBy || answers.decided_by[line] === decidedBy) &&
      (!value || columns.get(column) === value) &&
      (!moved || word.moved.has(line)) &&
      (!wanted || (left + hit + right).toLowerCase().includes(wanted))
    );
  });
}

/** @param {Word} word */
function listed(word) {
  const lines = filtered(word);
  const keyOf = SORT_KEYS[word.sort];
  if (!keyOf) return lines;
  const keyed = lines.map((line) => ({ line, key: keyOf(word, line) }));
  keyed.sort(({ key: a }, { key: b }) =>
    typeof a === "string" ? collator.compare(a, String(b)) : a - Number(b),
  );
  return keyed.map(({ line }) => line);
}

/** Apply the filters and the sort. Unless it `keepsPlace`, the list starts from its top. */
export function relist({ keepsPlace = false } = {}) {
  const { word } = state;
  word.order = listed(word);
  word.isOutdated = false;
  if (!keepsPlace) {
    word.selected = new Set();
    word.cursor = null;
  }
  if (keepsPlace) announce("progress");
  else announce("listing", "selection");
}

/** After new answers: leave the list as it is under the user, and note whether it is behind. */
export function keepListed() {
  const { word } = state;
  const { sense, flag, decidedBy, moved } = word.filters;
  if (!(sense || flag || decidedBy || moved || ["confidence", "surest"].includes(word.sort)))
    return;
  const order = listed(word);
  if (!word.order.length) word.order = order;
  word.isOutdated = order.length !== word.order.length || order.some((x, i) => x !== word.order[i]);
}

/** @param {Partial<Word["filters"]>} filters */
export function filterBy(filters) {
  Object.assign(state.word.filters, filters);
  relist();
}

/**
 * `likeness` is to the line that has the cursor, and `ask` puts the most informative lines first.
 * @param {string} sort
 */
export async function sortBy(sort) {
  const { word } = state;
  if (sort === "likeness" || sort === "ask") {
    const query = { word: word.name, line: word.cursor ?? word.order[0] };
    try {
      word.scores = new Map(await source.get(sort === "ask" ? "priorities" : sort, query));
    } catch (error) {
      return complain(error);
    }
  }
  word.sort = sort;
  if (word !== state.word) return;
  relist();
  if (sort === "ask" || sort === "likeness") {
    word.cursor = word.order[0] ?? null;
    announce("selection");
  }
}
