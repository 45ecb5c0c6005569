// Choosing lines, and giving them a sense.

import { counted, make } from "./dom.js";
import { sortBy } from "./listing.js";
import { dialog, say } from "./messages.js";
import { change } from "./session.js";
import { announce, state } from "./state.js";

/** @type {number | null} The line from which a range is selected. */
let anchor = null;

/**
 * Put the cursor on a line.
 * @param {number} line
 * @param {"only" | "range" | "toggle" | "keep"} selecting
 */
export function point(line, selecting) {
  const { word } = state;
  if (selecting === "range") {
    const ends = [anchor ?? word.cursor ?? line, line].map((end) => word.order.indexOf(end));
    const [first, last] = ends.map((end) => (end < 0 ? ends[1] : end)).sort((a, b) => a - b);
    anchor ??= word.cursor;
    word.selected = new Set(word.order.slice(first, last + 1));
  } else {
    anchor = null;
    if (selecting === "only") word.selected = new Set();
    if (selecting === "toggle" && !word.selected.delete(line)) word.selected.add(line);
  }
  word.cursor = line;
  announce("selection");
}

/** @param {Iterable<number>} lines */
export function selectLines(lines) {
  anchor = null;
  state.word.selected = new Set(lines);
  announce("selection");
}

/** The selected lines, or else the one that has the cursor. */
export function chosenLines() {
  const { selected, cursor } = state.word;
  return selected.size || cursor === null ? [...selected] : [cursor];
}

/**
 * Label the chosen lines, and go on to the next. A sense of null takes a label away.
 * @param {(line: number) => string | null} senseOf
 */
export async function label(senseOf) {
  const { word } = state;
  const lines = chosenLines();
  if (!lines.length) {
    say("Choose a line first: click on it, or press ↓.");
    return false;
  }
  const senses = lines.map((line) => [line, senseOf(line)]);
  const isAsked = word.sort === "ask";
  if (word.selected.size) selectLines([]);
  else if (!isAsked) point(word.order[word.order.indexOf(lines[0]) + 1] ?? lines[0], "only");
  const isSaved = await change("label", { senses });
  if (!isSaved && word === state.word) {
    if (lines.length > 1) selectLines(lines);
    else point(lines[0], "only");
  } else if (isAsked && word.isTaught) await sortBy("ask");
  return isSaved;
}

/** Make the model's answers for the chosen lines the user's own. */
export function confirm() {
  const { sense } = state.word.answers;
  if (chosenLines().every((line) => sense[line])) label((line) => sense[line]);
  else say("There is no answer to confirm yet.");
}

/** The list of the word's senses, for a field in which one is typed. */
export function senseNames() {
  const options = state.word.senses.map(({ name }) => new Option(name));
  return make("datalist", { id: "sense-names" }, ...options);
}

/** @param {string} name what the field is for */
export function senseField(name, value = "") {
  const field = make("input", { value, dir: "auto", autocomplete: "off", "aria-label": name });
  field.setAttribute("list", "sense-names");
  return field;
}

/** Ask for the name of a sense, which may be new, and give it to the chosen lines. */
export function labelByName() {
  const lines = chosenLines();
  if (!lines.length) return say("Choose a line that has the new sense first, and then press N.");
  const field = Object.assign(senseField("Name of the sense"), { required: true });
  dialog({
    title: `Name the sense of ${counted(lines.length, "line")}`,
    body: [field, senseNames(), make("p", "hint", "A short name is best, such as “river”.")],
    action: "Label",
    submit: () => label(() => field.value),
  });
}
