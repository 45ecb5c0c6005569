// The keyboard.

import { auditKey } from "./audit.js";
import { keyedSenses } from "./colours.js";
import { readAround } from "./context.js";
import { key, make } from "./dom.js";
import { toggleAsking } from "./filters.js";
import { confirm, label, labelByName, point, selectLines } from "./labelling.js";
import { ROW_HEIGHT } from "./lines.js";
import { filterBy, relist, sortBy } from "./listing.js";
import { dialog } from "./messages.js";
import { travel } from "./session.js";
import { noFilters, source, state } from "./state.js";

const READING = [
  ["↑ ↓", "Move between lines. With Shift, select a range."],
  ["Enter", "Read the line in its wider context."],
  ["/", "Filter by text."],
  ["Tab", "Reach every other control."],
];
const LABELLING = [
  ["Space", "Select this line too, or no longer. Ctrl+A selects all, and Esc none."],
  ["1 … 9", "Give the chosen lines that sense."],
  ["0", "They have none of the senses."],
  ["N", "Give them a sense by name, which may be new."],
  ["Y", "The model is right: make its answer a label."],
  ["⌫", "Take their labels away."],
  ["U", "Undo, as does Ctrl+Z. With Shift, redo."],
  ["A", "Ask me: put the lines that would teach most first."],
  ["L", "Sort by likeness to this line."],
  ["M", "Show the lines that the last change moved."],
  ["R", "Apply the filters and the order again."],
  ["W", "Type another word."],
];

export function showKeys() {
  const keys = source.readOnly ? READING : [...READING, ...LABELLING];
  const items = keys.flatMap(([name, text]) => [make("dt", "", key(name)), make("dd", "", text)]);
  dialog({ title: "Keys", body: [make("dl", "key-list", ...items)] });
}

/** @param {string} id */
function focus(id) {
  const element = document.getElementById(id);
  element?.focus();
  if (element instanceof HTMLInputElement) element.select();
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  if (document.querySelector("dialog[open]") || event.altKey || event.isComposing) return;
  const { target } = event;
  const isTyping = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
  const leavesSearch =
    target === document.getElementById("search") && ["Enter", "ArrowDown"].includes(event.key);
  const action = isTyping ? (leavesSearch ? () => move(1, false) : undefined) : actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
}

/**
 * @param {KeyboardEvent} event
 * @returns {(() => unknown) | undefined}
 */
function actionOf(event) {
  const hasControl = event.ctrlKey || event.metaKey;
  // On some keyboards a digit needs Shift, and its key alone gives another sign.
  const typed =
    event.key === "?" || event.key === "/" ? event.key : /^Digit(\d)$/.exec(event.code)?.[1];
  const name = hasControl ? `ctrl+${event.key.toLowerCase()}` : (typed ?? event.key.toLowerCase());
  if (name === "?") return showKeys;
  if (name === "w") return () => focus("word");
  if (state.view === "audit") return auditKey(name === "ctrl+z" ? "u" : name);
  if (!source.readOnly && ["u", "ctrl+z"].includes(name))
    return () => travel(event.shiftKey ? "redo" : "undo");
  if (state.view !== "lines" || !state.word.name) return undefined;
  return readingAction(name, event) ?? (source.readOnly ? undefined : labellingAction(name));
}

/**
 * @param {string} name
 * @param {KeyboardEvent} event
 */
function readingAction(name, event) {
  const list = document.getElementById("lines");
  const page = Math.floor((list?.clientHeight ?? 0) / ROW_HEIGHT) - 1;
  const { cursor, order } = state.word;
  /** @type {Record<string, number>} */
  const steps = {
    arrowdown: 1,
    arrowup: -1,
    j: 1,
    k: -1,
    pagedown: page,
    pageup: -page,
    home: -Infinity,
    end: Infinity,
  };
  if (name in steps) return () => move(steps[name], event.shiftKey);
  // On a button, these two press it.
  const isOnList = event.target === list || event.target === document.body;
  if (isOnList && name === "enter") return readAround;
  if (isOnList && name === " " && cursor !== null) return () => point(cursor, "toggle");
  return {
    "/": () => focus("search"),
    escape: () => selectLines([]),
    "ctrl+a": () => selectLines(order),
  }[name];
}

/** @param {string} name */
function labellingAction(name) {
  const sense = keyedSenses().find(([digit]) => digit === name)?.[1];
  if (sense) return () => label(() => sense);
  return {
    n: labelByName,
    y: confirm,
    backspace: () => label(() => null),
    delete: () => label(() => null),
    a: () => state.word.isTaught && toggleAsking(),
    l: () => sortBy("likeness"),
    m: () => filterBy({ ...noFilters(), moved: !state.word.filters.moved }),
    r: () => relist(),
  }[name];
}

/**
 * @param {number} step
 * @param {boolean} selects
 */
function move(step, selects) {
  const { order, cursor } = state.word;
  const from = cursor === null ? -1 : order.indexOf(cursor);
  const line = order[Math.max(0, Math.min(order.length - 1, from + step))];
  if (line !== undefined) point(line, selects ? "range" : "keep");
  focus("lines");
}
