// All that the views show, and how they hear that it has changed.

/** @import {Answers, Line, Overview, Sense, Source} from "./types.js" */
import { reportSource } from "./report.js";
import { server } from "./server.js";

export const NO_SENSE = "(none)";

const report = document.getElementById("report");

/** @type {Source} */
export const source = report ? reportSource(JSON.parse(report.textContent ?? "")) : server;

/** @returns {Answers} */
function noAnswers() {
  return {
    sense: [],
    runner_up: [],
    confidence: [],
    fit: [],
    flag: [],
    decided_by: [],
    looks_like: [],
  };
}

export function noFilters() {
  return { text: "", sense: "", flag: "", decidedBy: "", column: "", value: "", moved: false };
}

/** The open word. A line is known by its index in `lines`. */
export class Word {
  /** @param {string} name */
  constructor(name) {
    this.name = name;
    this.search = 0;
    this.stamp = "";
    this.found = 0;
    this.encoded = 0;
    this.isFound = false;
    /** Why it could not be opened. */
    this.failure = "";
    /** @type {Line[]} */
    this.lines = [];
    /** @type {Map<string, Set<string>>} The values that each column has in those lines. */
    this.columns = new Map();
    /** @type {Sense[]} */
    this.senses = [];
    this.answers = noAnswers();
    /** @type {Map<number, string>} The lines that the last change moved, and what each was. */
    this.moved = new Map();
    this.filters = noFilters();
    this.sort = source.readOnly ? "confidence" : "corpus";
    /** @type {Map<number, number>} What the lines are sorted by, if the server has to say. */
    this.scores = new Map();
    /** @type {number[]} The lines as they are listed. A new sense never changes this. */
    this.order = [];
    /** Whether the filters and the sort would now give another `order`. */
    this.isOutdated = false;
    /** @type {Set<number>} */
    this.selected = new Set();
    /** @type {number | null} */
    this.cursor = null;
  }

  get isReady() {
    return this.isFound && this.encoded === this.found && this.lines.length === this.found;
  }

  get isTaught() {
    return this.senses.length > 0;
  }
}

export const state = {
  /** @type {Overview} */
  overview: await source.get("overview"),
  /** It has no name until the user has opened one. */
  word: new Word(""),
  view: "lines",
  /** @type {string | null} The column that the statistics compare. "" is none, null the best. */
  by: source.countedBy,
};

/** @typedef {"overview" | "word" | "progress" | "answers" | "listing" | "selection" | "view"} Topic */

/** @type {[Topic[], () => unknown][]} */
const listeners = [];

/**
 * @param {Topic[]} topics
 * @param {() => unknown} listener is called now, and whenever one of those has changed
 */
export function watch(topics, listener) {
  listeners.push([topics, listener]);
  listener();
}

/** @param {Topic[]} changed */
export function announce(...changed) {
  for (const [topics, listener] of listeners) {
    if (topics.some((topic) => changed.includes(topic))) listener();
  }
}

/** @param {string} view */
export function show(view) {
  state.view = view;
  announce("view");
}
