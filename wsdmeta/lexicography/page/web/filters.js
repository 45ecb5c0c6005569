// The bar above the concordance: its filters and its order.

import { baseName, button, make, refill, select } from "./dom.js";
import { filterBy, sortBy } from "./listing.js";
import { noFilters, source, state, watch } from "./state.js";

const MOST_VALUES = 1000;
/** @type {[string, string][]} */
const SORTS = [
  ["corpus", "In the corpus’s order"],
  ["left", "By the words before"],
  ["right", "By the words after"],
  ["confidence", "Doubtful first"],
  ["surest", "Surest first"],
];
/** @type {[string, string][]} */
const SERVERS_SORTS = [
  ["likeness", "Like the chosen line"],
  ["ask", "Most informative first"],
];

/** The columns that divide the word's lines. */
export function usefulColumns() {
  const { columns, lines } = state.word;
  const divides = (/** @type {string} */ name) =>
    (columns.get(name)?.size ?? 0) > 1 || lines.some((line) => !line.columns.has(name));
  return [...columns.keys()].filter(divides);
}

export function filters() {
  const text = make("input", {
    id: "search",
    type: "search",
    placeholder: "Filter by text",
    dir: "auto",
    "aria-label": "Filter by text",
  });
  text.oninput = () => filterBy({ text: text.value });
  const menus = make("div", "menus");
  let shown = "";
  watch(["listing", "progress"], () => {
    const { filters, sort, columns, isTaught, isReady } = state.word;
    if (text.value !== filters.text) text.value = filters.text;
    // Making a menu again would close it under the user.
    const now = JSON.stringify([
      filters,
      sort,
      isTaught,
      isReady,
      [...columns].map(([, x]) => x.size),
    ]);
    if (now !== shown) refill(menus, ...content());
    shown = now;
  });
  return make("div", "toolbar", text, menus);
}

function content() {
  const { word } = state;
  const { flag, decidedBy, column, value } = word.filters;
  /** @type {[string, string][]} */
  const flags = [
    ["", "Any flag"],
    ["ok", "ok"],
    ["doubtful", "doubtful"],
    ["none", "none"],
  ];
  /** @type {[string, string][]} */
  const deciders = [
    ["", "Decided by anyone"],
    ["label", source.readOnly ? "A label" : "My label"],
    ["model", "The model"],
    ["definition", "The text’s definition"],
  ];
  /** @type {[string, string][]} */
  const columns = usefulColumns().map((name) => [name, name]);
  const values = [...(word.columns.get(column) ?? [])].filter(Boolean);
  values.sort((a, b) => a.localeCompare(b, undefined, { numeric: true }));
  /** @type {[string, string][]} */
  const choices = values.slice(0, MOST_VALUES).map((x) => [x, column === "file" ? baseName(x) : x]);
  const sorts = source.readOnly
    ? SORTS
    : [...SORTS, ...SERVERS_SORTS.slice(0, word.isTaught ? 2 : 1)];
  const ask = button("Ask me", toggleAsking, "", "Put the lines that would teach most first (A)");
  ask.ariaPressed = String(word.sort === "ask");
  return [
    word.isTaught && select("Flag", flags, flag, (flag) => filterBy({ flag })),
    word.isTaught &&
      select("Decided by", deciders, decidedBy, (decidedBy) => filterBy({ decidedBy })),
    columns.length > 0 &&
      select("Column", [["", "Any column"], ...columns], column, (x) =>
        filterBy({ column: x, value: "" }),
      ),
    Boolean(column) &&
      select("Value", [["", `Any ${column}`], ...choices], value, (x) => filterBy({ value: x })),
    Object.values(word.filters).some(Boolean) &&
      button("Clear", () => filterBy(noFilters()), "quiet"),
    make("span", "spacer"),
    select("Order", sorts, word.sort, sortBy),
    !source.readOnly && word.isTaught && ask,
  ];
}

export async function toggleAsking() {
  await sortBy(state.word.sort === "ask" ? "corpus" : "ask");
  document.getElementById("lines")?.focus();
}
