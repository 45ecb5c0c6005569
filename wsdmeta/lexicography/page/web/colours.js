// The colour of each of the open word's senses.

import { make } from "./dom.js";
import { NO_SENSE, state } from "./state.js";

// No more than these can be told apart at a glance. Further senses reuse them, with squares.
const COLOURS = [
  "#2f6fde",
  "#ee8a00",
  "#009e5c",
  "#d62728",
  "#9a45d8",
  "#36cfe3",
  "#8c5a2b",
  "#ff93c9",
  "#e0d900",
  "#5c5680",
  "#8fe388",
  "#c9187f",
];
const GREY = "#93979e";

/** @param {string | null} sense */
const indexOf = (sense) => state.word.senses.findIndex(({ name }) => name === sense);

/** @param {string | null} sense */
export function colourOf(sense) {
  return COLOURS[indexOf(sense) % COLOURS.length] ?? GREY;
}

/** @param {string | null} sense */
export const isSquare = (sense) => indexOf(sense) >= COLOURS.length;

/**
 * A sense's name after its dot.
 * @param {string} sense
 */
export function named(sense, className = "") {
  const dot = make("span", isSquare(sense) ? "dot square" : "dot");
  const element = make("span", `named ${className}`, dot, make("bdi", "", sense));
  element.style.setProperty("--sense", colourOf(sense));
  return element;
}

/** Each sense that a key gives, with that key. */
export function keyedSenses() {
  const senses = state.word.senses.slice(0, 9).map(({ name }, index) => [`${index + 1}`, name]);
  return [...senses, ["0", NO_SENSE]];
}
