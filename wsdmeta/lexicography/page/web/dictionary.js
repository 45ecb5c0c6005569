// The dictionary's senses of the word, from which the user takes some.

import { fill, make, number } from "./dom.js";
import { senseField, senseNames } from "./labelling.js";
import { complain, dialog } from "./messages.js";
import { change } from "./session.js";
import { source, state } from "./state.js";

/** @typedef {{sense: string, pos: string, definition: string, synonyms: string[], count: number, examples: string[]}} Entry */

/** @type {Record<string, string>} */
const PARTS_OF_SPEECH = { n: "noun", v: "verb", a: "adjective", r: "adverb" };
const NAME_WORDS = 4;

export async function offerDictionary() {
  const holder = make("div", "entries");
  /** @type {ReturnType<typeof entryRow>[]} */
  let rows = [];
  async function submit() {
    const chosen = rows
      .filter(({ box }) => box.checked)
      .map(({ key, field }) => [key, field.value]);
    if (chosen.length) return change("adopt", { names: Object.fromEntries(chosen) });
    complain("Tick at least one sense.");
    return false;
  }
  const hint =
    "Tick the senses that matter in your texts. Each is taught by WordNet’s definition and examples. Give two one name to merge them.";
  dialog({
    title: `“${state.word.name}” in the dictionary`,
    body: [make("p", "hint", hint), holder, senseNames()],
    action: "Use these senses",
    submit,
    isWide: true,
  });
  /** @type {Entry[]} */
  const entries = (await source.get("dictionary", { word: state.word.name }).catch(complain)) ?? [];
  const taken = new Set(state.word.senses.map(({ name }) => name));
  rows = entries.map((entry) => entryRow(entry, taken));
  fill(holder, ...rows.map((row) => row.element));
  rows[0]?.box.focus();
}

/**
 * @param {Entry} entry
 * @param {Set<string>} taken the names that other senses have. It gains this one's.
 */
function entryRow(entry, taken) {
  const opening = entry.definition.replace(/^(\(.*?\) )?(an? |the )?/, "").split(/[\s;,()]+/);
  const names = [...entry.synonyms, opening.slice(0, NAME_WORDS).join(" ").trim(), entry.sense];
  const field = senseField(
    "Name of this sense",
    names.find((name) => !taken.has(name)),
  );
  taken.add(field.value);
  const box = make("input", { type: "checkbox" });
  field.oninput = () => {
    box.checked = true;
  };
  const seen = entry.count ? ` · ${number(entry.count)} in SemCor` : "";
  const text = make(
    "span",
    "",
    entry.definition,
    make(
      "small",
      "",
      `${PARTS_OF_SPEECH[entry.pos]}${seen}`,
      entry.examples[0] && ` · ${entry.examples[0]}`,
    ),
  );
  return {
    key: entry.sense,
    box,
    field,
    element: make("div", "entry", make("label", "", box, text), field),
  };
}
