// The bars around the concordance: how to begin, what is chosen, and what has moved.

import { keyedSenses, named } from "./colours.js";
import { offerDictionary } from "./dictionary.js";
import { button, counted, key, make, number, refill } from "./dom.js";
import { offerGroups } from "./groups.js";
import { chosenLines, label, labelByName } from "./labelling.js";
import { filterBy, relist } from "./listing.js";
import { noFilters, source, state, watch } from "./state.js";

export function advice() {
  const element = make("div", "advice");
  watch(["answers", "listing"], () => {
    const { found, isTaught, sort } = state.word;
    const start = [
      make(
        "p",
        "",
        make("b", "", "Name its senses. "),
        "Start from suggestions, or choose a line and press ",
        key("N"),
        ".",
      ),
      button("Suggest groups", () => offerGroups(null), "primary"),
      button("From the dictionary", offerDictionary),
    ];
    const asking = make(
      "p",
      "",
      "The top line would teach most. Press its sense’s number, or ",
      key("Y"),
      " if the model is right.",
    );
    if (found && !isTaught && !source.readOnly) refill(element, ...start);
    else refill(element, sort === "ask" && asking);
  });
  return element;
}

export function status() {
  const keys = make("div", "keys");
  const news = make("div", { className: "news", role: "status" });
  watch(["answers", "listing", "selection"], () => refill(keys, ...labelButtons()));
  watch(["answers", "listing"], () => refill(news, ...listNews()));
  return make("footer", { id: "status" }, keys, news);
}

function labelButtons() {
  const { order, lines, selected, answers } = state.word;
  const chosen = chosenLines();
  const shown = order.length < lines.length ? `${number(order.length)} of ` : "";
  const count = selected.size
    ? `${number(selected.size)} selected`
    : shown + counted(lines.length, "line");
  const summary = make("span", { id: "shown" }, count);
  if (source.readOnly || !chosen.length) return [summary];
  const keyed = (/** @type {string} */ name, /** @type {Node | string} */ text) =>
    make("span", "keyed", key(name), text);
  const isLabelled = chosen.some((line) => answers.decided_by[line] === "label");
  return [
    summary,
    ...keyedSenses().map(([digit, sense]) =>
      button(keyed(digit, named(sense)), () => label(() => sense), "quiet"),
    ),
    button(keyed("N", "New sense"), labelByName, "quiet"),
    isLabelled && button(keyed("⌫", "Unlabel"), () => label(() => null), "quiet"),
  ];
}

function listNews() {
  const { moved, filters, isOutdated } = state.word;
  const showMoved = () => filterBy({ ...noFilters(), moved: !filters.moved });
  const movedButton = button(
    `${counted(moved.size, "other line")} moved`,
    showMoved,
    "moved",
    "Show only those (M)",
  );
  movedButton.ariaPressed = String(filters.moved);
  return [
    (moved.size > 0 || filters.moved) && movedButton,
    isOutdated &&
      button("Update the list", () => relist(), "", "Apply the filters and the order again (R)"),
  ];
}
