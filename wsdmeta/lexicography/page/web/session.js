// Keeping the page and the server in step: opening a word, following its progress, and changes.

/** @import {Overview, PackedLines, WordState} from "./types.js" */
import { button } from "./dom.js";
import { keepListed, relist } from "./listing.js";
import { banner, complain, messageOf, say } from "./messages.js";
import { Refusal } from "./server.js";
import { announce, NO_SENSE, source, state, Word } from "./state.js";

const SEARCHING_MILLISECONDS = 80;
const ENCODING_MILLISECONDS = 400;
const IDLE_MILLISECONDS = 1500;

let timer = 0;
/** Counts the changes that were begun or finished, so that an older poll can be told. */
let changes = 0;
let pending = 0;
/** @type {Promise<unknown>} Changes are sent one after another, each with the last version. */
let queue = Promise.resolve();

/** @param {string} typed */
export function openWord(typed) {
  state.word = new Word(typed.trim());
  history.replaceState(null, "", `#${encodeURIComponent(state.word.name)}`);
  announce("word", "progress", "answers", "listing", "selection");
  return poll();
}

async function poll() {
  clearTimeout(timer);
  const { word } = state;
  const before = changes;
  try {
    if (!word.name || word.failure) {
      const overview = await source.get("overview");
      if (before === changes && !pending) takeOverview(overview);
    } else {
      /** @type {WordState} */
      const news = await source.get("word", { word: word.name, seen: word.stamp });
      if (word !== state.word) return;
      if (word.search && news.search !== word.search) return reopen();
      if (before === changes && !pending) takeNews(news);
      await loadLines(word);
    }
    banner("offline", "");
  } catch (error) {
    if (error instanceof Refusal && error.status === 400) {
      word.failure = error.message;
      announce("progress", "listing");
    } else if (!(error instanceof Refusal && error.status === 409)) {
      banner("offline", messageOf(error), null);
    }
  }
  if (word !== state.word || source.readOnly) return;
  const isBusy = word.name && !word.failure && !word.isReady;
  const busyWait = word.isFound ? ENCODING_MILLISECONDS + word.found / 50 : SEARCHING_MILLISECONDS;
  clearTimeout(timer);
  timer = setTimeout(poll, isBusy ? busyWait : IDLE_MILLISECONDS);
}

/** @returns {Promise<void>} */
function reopen() {
  say(`The lines of “${state.word.name}” were found again.`);
  return openWord(state.word.name);
}

/** @param {WordState} news */
function takeNews(news) {
  const { word } = state;
  const isChanged = news.overview.version !== state.overview.version;
  if (isChanged && word.stamp) say("Another tab has changed the labels.");
  take(news, isChanged);
}

/**
 * @param {WordState} news
 * @param {boolean} isChanged whether the labels have changed, so that some lines may have moved
 */
function take(news, isChanged) {
  const { word } = state;
  const isRenamed = word.name !== news.word;
  const hasFinished = word.isFound !== news.is_found;
  Object.assign(word, { name: news.word, search: news.search, stamp: news.stamp });
  Object.assign(word, { found: news.found, encoded: news.encoded, isFound: news.is_found });
  takeOverview(news.overview);
  if (isRenamed) announce("word");
  if (!news.answers) return hasFinished ? announce("progress", "listing") : undefined;
  const earlier = word.answers.sense;
  word.answers = news.answers;
  word.senses = news.senses;
  const names = new Set([NO_SENSE, ...news.senses.map(({ name }) => name)]);
  if (!names.has(word.filters.sense)) word.filters.sense = "";
  if (isChanged) {
    word.moved = new Map();
    news.answers.sense.forEach((sense, line) => {
      const was = earlier[line];
      const isModels = news.answers?.decided_by[line] !== "label";
      if (isModels && was && sense && was !== sense && names.has(was)) word.moved.set(line, was);
    });
  }
  keepListed();
  announce("progress", "answers");
}

/** @param {Overview} overview */
function takeOverview(overview) {
  if (JSON.stringify(overview) === JSON.stringify(state.overview)) return;
  state.overview = overview;
  announce("overview");
  const stale = `Another program has changed ${overview.examples}. Nothing will be saved over it.`;
  const reload = button("Read it again", () => change("history/reload"), "primary");
  banner("stale", overview.is_stale ? stale : "", reload);
}

/** @param {Word} word */
async function loadLines(word) {
  while (word === state.word && word.lines.length < word.found) {
    const first = word.lines.length;
    /** @type {PackedLines} */
    const more = await source.get("lines", { word: word.name, search: word.search, first });
    if (word !== state.word || first !== word.lines.length) return;
    const columns = more.columns.map((pairs) => new Map(pairs));
    for (const [name, value] of more.columns.flat()) {
      word.columns.set(name, (word.columns.get(name) ?? new Set()).add(value));
    }
    for (const [left, hit, right, place, origin] of more.lines) {
      word.lines.push({ left, hit, right, place, columns: columns[origin] });
    }
    relist({ keepsPlace: true });
    announce("progress", "answers");
  }
}

/**
 * Have the server make a change and save it. It gives whether that was done.
 * @param {string} path
 * @param {object} [details]
 * @returns {Promise<boolean>}
 */
export function change(path, details = {}) {
  const { word } = state;
  pending += 1;
  changes += 1;
  const done = queue.then(async () => {
    const name = word.failure ? "" : word.name;
    const seen = { word: name, search: word.search, version: state.overview.version };
    try {
      const news = await source.post(path, { ...seen, ...details });
      banner("error", "");
      if (name && word === state.word && news.search === word.search) take(news, true);
      else takeOverview(news.overview);
      return true;
    } catch (error) {
      complain(error);
      return false;
    } finally {
      pending -= 1;
      changes += 1;
      clearTimeout(timer);
      timer = setTimeout(poll, ENCODING_MILLISECONDS);
    }
  });
  queue = done;
  return done;
}

/** @param {"undo" | "redo"} step */
export async function travel(step) {
  await queue;
  const description = state.overview[step];
  if (!description) say(`There is nothing to ${step}.`);
  else if (await change(`history/${step}`)) {
    say(`${step === "undo" ? "Undone" : "Redone"}: ${description}.`);
  }
}
