// What deserves a second look: labels that the others contradict, and lines that fit no sense.

/** @import {LineGroup} from "./types.js" */
import { named } from "./colours.js";
import { button, make, passage, percent } from "./dom.js";
import { groupCard, linesIn } from "./groups.js";
import { point, senseNames } from "./labelling.js";
import { filterBy } from "./listing.js";
import { change } from "./session.js";
import { NO_SENSE, noFilters, show, source, state } from "./state.js";
import { judgedView } from "./waiting.js";

/**
 * @typedef {object} Contradiction
 * @property {{text: string, span: [number, number], label: string}} example
 * @property {string} looks_like
 * @property {number} confidence
 * @property {number | null} line
 */

const SHOWN_CONTEXT = 160; // characters

/** @type {Set<string>} The examples whose labels the user has chosen to keep. */
const kept = new Set();

export function secondLook() {
  return judgedView("second-look", async (refresh) => {
    const word = state.word.name;
    /** @type {[Contradiction[], LineGroup[]]} */
    const [all, groups] = await Promise.all([
      source.get("contradictions", { word }),
      source.get("groups", { word, sense: NO_SENSE }),
    ]);
    const contradictions = all.filter(({ example }) => !kept.has(JSON.stringify(example)));
    return [
      make("h2", "", "Labels that your other examples contradict"),
      !contradictions.length &&
        make("p", "hint", "There are none: no example looks like another sense."),
      ...contradictions.map((each) => contradiction(each, refresh)),
      make("h2", "", "Lines that fit none of your senses"),
      make(
        "p",
        "hint",
        groups.length
          ? "Name a group to make it a new sense, or give it one that you have."
          : "There are none.",
      ),
      ...groups.map((group) => unnamedGroup(group, linesIn(groups))),
      senseNames(),
    ];
  });
}

/**
 * @param {Contradiction} contradiction
 * @param {() => void} refresh
 */
function contradiction({ example, looks_like, confidence, line }, refresh) {
  const characters = [...example.text]; // the span counts code points
  const [start, end] = example.span;
  const bounds = [Math.max(0, start - SHOWN_CONTEXT), start, end, end + SHOWN_CONTEXT];
  const parts = [0, 1, 2].map((i) => characters.slice(bounds[i], bounds[i + 1]).join(""));
  if (bounds[0] > 0) parts[0] = parts[0].replace(/^\S*/, "…");
  if (bounds[3] < characters.length) parts[2] = parts[2].replace(/\S*$/, "…");
  const keep = () => {
    kept.add(JSON.stringify(example));
    refresh();
  };
  const go = () => {
    show("lines");
    filterBy(noFilters());
    point(line ?? 0, "only");
  };
  return make(
    "section",
    "card contradiction",
    make(
      "p",
      "",
      "Labelled ",
      named(example.label),
      ", but it looks like ",
      named(looks_like),
      ` (${percent(confidence)}).`,
    ),
    passage(parts),
    make(
      "div",
      "actions",
      button(`Change it to “${looks_like}”`, () =>
        change("correct", { example, sense: looks_like }),
      ),
      button("Keep my label", keep),
      line !== null && button("Show the line", go, "quiet"),
    ),
  );
}

/**
 * @param {LineGroup} group
 * @param {number} total
 */
function unnamedGroup(group, total) {
  const { element, field, labels } = groupCard(group, total);
  Object.assign(field, { required: true, placeholder: "Name this group" });
  field.after(make("button", "", "Teach"));
  const form = make("form", "card", element);
  form.onsubmit = (event) => {
    event.preventDefault();
    change("label", { senses: labels() });
  };
  return form;
}
