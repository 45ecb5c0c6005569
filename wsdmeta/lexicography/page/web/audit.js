// The audit: random lines, judged blind, by which the statistics allow for the model's errors.

import { named } from "./colours.js";
import { baseName, button, counted, empty, key, make, number, passage, select } from "./dom.js";
import { complain, dialog } from "./messages.js";
import { NO_SENSE, show, source, state } from "./state.js";
import { chosenColumn } from "./statistics.js";
import { judgedView } from "./waiting.js";

/**
 * @typedef {object} Round
 * @property {number} remaining
 * @property {number} labelled
 * @property {{parts: string[], place: string, senses: string[]} | null} question
 */

const SIZES = [50, 100, 200, 400];

let size = 100;
/** The word whose audit has been started. */
let started = "";
/** @type {Round | null} */
let round = null;
/** @type {() => void} */
let redraw = () => {};
/** @type {object} What to tell the server when the next question is asked for. */
let step = {};

export function audit() {
  return judgedView("audit", async (refresh) => {
    redraw = refresh;
    const word = state.word.name;
    const told = { word, size, by: chosenColumn(), remaining: round?.remaining ?? 0 };
    const taken = step;
    step = {};
    round = null;
    if (started !== word) return [introduction()];
    round = await source.post("audit", { ...told, ...taken }).catch((error) => {
      complain(error);
      return source.post("audit", told);
    });
    return round ? [questionCard(round)] : [];
  });
}

/** @param {object} taken */
function take(taken) {
  if (!round) return; // the last answer is still on its way
  step = taken;
  redraw();
}

/**
 * The action of a key while the audit is in sight, if it has one.
 * @param {string} name
 */
export function auditKey(name) {
  const sense = name === "0" ? NO_SENSE : round?.question?.senses[Number(name) - 1];
  if (name === "u") return () => take({ undo: true });
  if (name === "n") return askForName;
  return sense && round?.question ? () => take({ sense }) : undefined;
}

function introduction() {
  const text =
    "You label some lines that are drawn at random, without seeing the model’s answers. They " +
    "correct the shares, and give them intervals and tests. They teach nothing, so finish your " +
    `senses first. Each answer is saved in ${baseName(state.overview.audit)}, and earlier ones count.`;
  /** @type {[string, string][]} */
  const sizes = SIZES.map((n) => [`${n}`, `${n} lines`]);
  const start = () => {
    started = state.word.name;
    redraw();
  };
  const menu = select("Lines to check", sizes, `${size}`, (value) => {
    size = Number(value);
  });
  return empty("Check the model", text, menu, button("Start the audit", start, "primary"));
}

/** @param {Round} round */
function questionCard({ question, remaining, labelled }) {
  const back =
    labelled > 0 &&
    button(
      make("span", "keyed", key("U"), "Take back the last"),
      () => take({ undo: true }),
      "quiet",
    );
  if (!question) {
    const more = () => {
      started = "";
      redraw();
    };
    const figures = button("See the statistics", () => show("statistics"), "primary");
    return empty(
      "The audit is complete",
      "The statistics now allow for the model’s errors.",
      figures,
      button("Check more", more),
      back,
    );
  }
  const digits = question.senses.map((sense, index) => [index < 9 ? `${index + 1}` : "", sense]);
  const choices = [...digits, ["0", NO_SENSE]].map(([digit, sense]) =>
    button(make("span", "keyed", Boolean(digit) && key(digit), named(sense)), () =>
      take({ sense }),
    ),
  );
  const total = Math.min(size, state.word.found);
  return make(
    "section",
    "card question",
    make(
      "div",
      "head",
      make("progress", { max: total, value: total - remaining }),
      make("span", { id: "remaining" }, `${number(remaining)} left`),
    ),
    passage(question.parts),
    make("p", "hint", baseName(question.place)),
    make(
      "div",
      "actions",
      ...choices,
      button(make("span", "keyed", key("N"), "Another sense"), askForName),
    ),
    make(
      "div",
      "actions",
      back,
      make(
        "span",
        "hint",
        labelled > 0 && `${counted(labelled, "answer")} saved. You can stop at any time.`,
      ),
    ),
  );
}

function askForName() {
  const field = make("input", { required: true, dir: "auto", "aria-label": "Name of the sense" });
  const submit = async () => {
    take({ sense: field.value });
    return true;
  };
  dialog({ title: "Name this line’s sense", body: [field], action: "Answer", submit });
}
