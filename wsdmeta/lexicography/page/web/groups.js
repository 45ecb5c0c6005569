// Suggested groups of like lines, which the user names as senses.

/** @import {LineGroup} from "./types.js" */
import { counted, fill, make, percent, select } from "./dom.js";
import { senseField, senseNames } from "./labelling.js";
import { inContext } from "./lines.js";
import { complain, dialog } from "./messages.js";
import { change } from "./session.js";
import { NO_SENSE, source, state } from "./state.js";

const MOST_GROUPS = 24;
const USUAL_GROUPS = 8;
const ENOUGH_LINES = 500;
const SAMPLE = 2000; // the most lines that the server groups
const WAIT_MILLISECONDS = 200;

/**
 * A group with a field for its name, and the labels that the user has meant by what they typed.
 * @param {LineGroup} group
 * @param {number} total the lines of all the groups
 * @param {string} [name]
 */
export function groupCard(group, total, name = "") {
  const { lines, answers } = state.word;
  const field = senseField("Name of this group", name);
  field.placeholder = "Name this group, or leave it out";
  const typical = group.typical.filter((line) => lines[line]);
  const boxes = typical.map(() => make("input", { type: "checkbox", checked: true }));
  const share = percent(group.lines.length / total);
  const size =
    total < SAMPLE
      ? `${counted(group.lines.length, "line")} · ${share}`
      : `about ${share} of the lines`;
  const element = make(
    "section",
    "group",
    make("div", "head", field, make("span", "hint", size)),
    group.looks_like && make("p", "hint", "Looks like: ", make("i", "", group.looks_like)),
    ...typical.map((line, index) => make("label", "example", boxes[index], inContext(lines[line]))),
  );
  /** @returns {[number, string][]} */
  function labels() {
    // In a sense that is being split, the earlier labels go with their groups.
    const isMoved = name && field.value !== name;
    const earlier = isMoved ? group.lines.filter((x) => answers.decided_by[x] === "label") : [];
    const ticked = typical.filter((_, index) => boxes[index].checked);
    return field.value.trim() ? [...earlier, ...ticked].map((line) => [line, field.value]) : [];
  }
  return { element, field, labels };
}

/** @param {LineGroup[]} groups */
export const linesIn = (groups) => groups.reduce((sum, group) => sum + group.lines.length, 0);

/** @param {string | null} first the sense whose lines to group at first, or null for all */
export function offerGroups(first) {
  const { word } = state;
  let sense = first;
  const isSplit = () => sense !== null && sense !== NO_SENSE;
  const usual = isSplit() ? 2 : Math.min(USUAL_GROUPS, Math.ceil(Math.sqrt(word.found / 2)));
  const count = make("input", {
    type: "range",
    min: "1",
    max: `${MOST_GROUPS}`,
    value: `${usual}`,
  });
  const shown = make("output", "", count.value);
  const holder = make("div", "groups");
  /** @type {ReturnType<typeof groupCard>[]} */
  let cards = [];
  let asked = 0;

  async function load() {
    const own = ++asked;
    cards = [];
    fill(holder, make("p", "hint", "Sorting the lines into groups…"));
    while (own === asked && element.open && !word.isReady && word.encoded < ENOUGH_LINES) {
      await new Promise((resolve) => setTimeout(resolve, WAIT_MILLISECONDS));
    }
    /** @type {LineGroup[] | undefined} */
    const groups = await source
      .get("groups", { word: word.name, sense, count: count.value })
      .catch(complain);
    if (!groups || own !== asked) return;
    cards = groups.map((group) => groupCard(group, linesIn(groups), (isSplit() && sense) || ""));
    const nothing = make("p", "hint", "There are no such lines. Choose others above.");
    fill(holder, ...(cards.length ? cards.map((card) => card.element) : [nothing]));
    if (own === 1) cards[0]?.field.focus();
  }

  async function submit() {
    const senses = cards.flatMap((card) => card.labels());
    if (senses.length) return change("label", { senses });
    complain("Give at least one group a name.");
    return false;
  }

  // Enter goes on to the next group's name, and only from the last one takes them all.
  holder.onkeydown = (event) => {
    const index = cards.findIndex(({ field }) => field === event.target);
    if (event.key !== "Enter" || event.isComposing || index < 0 || !cards[index + 1]) return;
    event.preventDefault();
    cards[index + 1].field.focus();
  };
  count.oninput = () => fill(shown, count.value);
  count.onchange = load;
  /** @type {[string, string][]} */
  const scopes = word.senses.map(({ name }) => [name, `The lines of ${name}`]);
  scopes.unshift(["", "All the lines"], [NO_SENSE, "Those that fit no sense"]);
  const scope = select("Lines to group", scopes, sense ?? "", (chosen) => {
    sense = chosen || null;
    load();
  });
  const hint =
    "The ticked lines of each named group become labels. Give two groups one name to merge them.";
  const controls = [
    make("p", "hint", hint),
    word.isTaught && scope,
    make("label", "", "Groups ", count, shown),
  ];
  const element = dialog({
    title: "Suggested groups",
    body: [make("div", "controls", ...controls), holder, senseNames()],
    action: "Use these senses",
    submit,
    isWide: true,
  });
  load();
}
