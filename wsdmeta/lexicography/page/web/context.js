// The line that has the cursor, in its wider context, with all that is known of it.

import { named } from "./colours.js";
import { baseName, button, fill, make, passage, percent } from "./dom.js";
import { sortBy } from "./listing.js";
import { complain, dialog } from "./messages.js";
import { NO_SENSE, source, state, watch } from "./state.js";

export function context() {
  const text = make("div", { className: "text", tabIndex: 0 });
  const facts = make("div", "facts");
  let shown = "";
  watch(["selection", "answers"], () => {
    const { cursor } = state.word;
    fill(facts, ...(cursor === null ? [] : factsOf(cursor)));
  });
  watch(["selection"], async () => {
    const { name, cursor } = state.word;
    const wanted = `${cursor} ${name}`;
    if (wanted === shown) return;
    shown = wanted;
    if (cursor === null) {
      fill(text, make("p", "hint", "Choose a line to read around it."));
      return;
    }
    const parts = await source.get("surroundings", { word: name, line: cursor }).catch(complain);
    if (parts && wanted === shown) showCentred(text, parts);
  });
  return make("section", { id: "context", "aria-label": "Context" }, facts, text);
}

/**
 * @param {HTMLElement} holder
 * @param {string[]} parts
 */
function showCentred(holder, parts) {
  const hit = fill(holder, passage(parts)).querySelector("mark");
  holder.scrollTop = (hit?.offsetTop ?? 0) - holder.clientHeight / 2;
}

/** Open the context of the line that has the cursor, with room to read. */
export async function readAround() {
  const { name, cursor, lines } = state.word;
  if (cursor === null) return;
  const parts = await source.get("surroundings", { word: name, line: cursor }).catch(complain);
  const text = make("div", { className: "text reading", tabIndex: 0 });
  if (!parts) return;
  dialog({ title: lines[cursor].place, body: [text], isWide: true });
  showCentred(text, parts);
}

/** @param {number} line */
function factsOf(line) {
  const { lines, answers, moved } = state.word;
  const { place, columns } = lines[line];
  const sense = answers.sense[line];
  const looksLike = answers.looks_like[line];
  const own = [...columns].filter(
    ([name, value]) => value && !["file", "folder", "decade"].includes(name),
  );
  return [
    sense && make("p", "", named(sense), make("span", "hint", ` ${reason(line)}`)),
    moved.has(line) &&
      make("p", "", "Before the last change it was ", named(moved.get(line) ?? "")),
    looksLike && make("p", "", "It looks like: ", make("i", "", looksLike)),
    make("p", "hint", [baseName(place), ...own.map(([, value]) => value)].join(" · ")),
    make(
      "div",
      "actions",
      button("Read more", readAround, "quiet", "Open the context (Enter)"),
      !source.readOnly &&
        button("Find like lines", () => sortBy("likeness"), "quiet", "Sort by likeness (L)"),
    ),
  ];
}

/** @param {number} line */
function reason(line) {
  const { sense, runner_up, confidence, fit, decided_by } = state.word.answers;
  if (decided_by[line] === "label") return source.readOnly ? "by a label" : "by your label";
  if (decided_by[line] === "definition") return "by the text’s own definition";
  const other =
    runner_up[line] && `${sense[line] === NO_SENSE ? "closest" : "runner-up"} ${runner_up[line]}`;
  return [percent(confidence[line] ?? 0), `fit ${percent(fit[line] ?? 0)}`, other]
    .filter(Boolean)
    .join(", ");
}
