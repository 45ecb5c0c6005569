// The figures that `stats` gives: shares, groups, collocates and quotations.

/** @import {Quotation, Share, Statistics} from "./types.js" */
import { breakdown, interval, MEASURES } from "./breakdown.js";
import { named } from "./colours.js";
import {
  baseName,
  button,
  counted,
  make,
  number,
  passage,
  percent,
  rate,
  select,
  table,
} from "./dom.js";
import { usefulColumns } from "./filters.js";
import { NO_SENSE, show, source, state } from "./state.js";
import { judgedView } from "./waiting.js";

const MOST_GROUPS = 40; // of the column that is chosen at first
const UNCHECKED =
  "These are the model’s counts, with its errors, so they get no interval and no test.";

let measure = "share";

/** The column that the user has chosen, or else decades, or else that which has fewest groups. */
export function chosenColumn() {
  const { columns, lines } = state.word;
  if (state.by !== null) return state.by || null;
  const sizeOf = (/** @type {string} */ name) => columns.get(name)?.size ?? 0;
  const isFilled = (/** @type {string} */ name) =>
    2 * lines.filter((line) => line.columns.get(name)).length > lines.length;
  const fitting = usefulColumns().filter((name) => sizeOf(name) <= MOST_GROUPS && isFilled(name));
  fitting.sort((a, b) => sizeOf(a) - sizeOf(b));
  return fitting.includes("decade") ? "decade" : (fitting[0] ?? null);
}

export function statistics() {
  return judgedView("statistics", async (refresh) => {
    const word = state.word.name;
    /** @type {Statistics} */
    const all = await source.get("statistics", { word, by: chosenColumn() });
    /** @type {<Item extends {word: string}>(items: Item[]) => Item[]} */
    const own = (items) => items.filter((item) => item.word === word);
    const figures = {
      ...all,
      shares: own(all.shares),
      comparisons: own(all.comparisons),
      collocates: own(all.collocates),
      quotations: own(all.quotations),
      lookalikes: own(all.lookalikes),
    };
    const whole = figures.shares.filter((share) => share.group === null);
    return [
      make("h2", "", `The senses of “${word}” in ${counted(all.words, "word")}`),
      shares(whole),
      notes(figures, whole[0].checked),
      ...groups(figures, refresh),
      make("h2", "", "Collocates and quotations"),
      make("div", { id: "details" }, ...whole.map((share) => details(share, figures))),
    ];
  });
}

/** @param {Share[]} whole */
function shares(whole) {
  /** @type {[string, (share: Share) => Node | string][]} */
  const all = [
    [
      "sense",
      (share) =>
        make(
          "div",
          share.parent ? "subsense" : "",
          named(share.sense),
          share.definition && make("small", "", share.definition),
        ),
    ],
    [whole[0].low === null ? "uses, unchecked" : "uses", (share) => number(share.estimated, 1)],
    ["share", (share) => percent(share.share, 1)],
    ["95% interval", (share) => interval(share, 1)],
    ["per million", (share) => (share.per_million === null ? "" : rate(share.per_million))],
    ["precision", (share) => (share.precision === null ? "" : percent(share.precision))],
  ];
  const columns = all.filter(([, cell]) => whole.some(cell));
  const rows = whole.map((share) => columns.map(([, cell]) => cell(share)));
  return table(
    columns.map(([heading]) => heading),
    rows,
    "shares",
  );
}

/**
 * @param {Statistics} figures
 * @param {number} checked
 */
function notes(figures, checked) {
  const paragraphs = figures.notes.map((note) =>
    note.startsWith("Unchecked counts") && !source.readOnly
      ? make(
          "p",
          "",
          UNCHECKED,
          " ",
          button("Check some lines", () => show("audit")),
        )
      : make("p", "", note),
  );
  const count =
    checked > 0 && make("p", "", `${counted(checked, "line")} of this word were checked.`);
  return make("div", { id: "notes", className: "hint" }, count, ...paragraphs);
}

/**
 * @param {Statistics} figures
 * @param {() => void} refresh
 */
function groups(figures, refresh) {
  const names = new Set([...(figures.by ? [figures.by] : []), ...usefulColumns()]);
  if (!names.size) return [];
  /** @type {[string, string][]} */
  const columns = [...names].sort().map((name) => [name, name]);
  const hasRates = figures.shares.some(
    (share) => share.group !== null && share.per_million !== null,
  );
  const measures = Object.keys(MEASURES).filter((name) => hasRates || name !== "per million");
  if (!measures.includes(measure)) measure = "share";
  const by = select("Compare by", [["", "nothing"], ...columns], figures.by ?? "", (column) => {
    state.by = column;
    refresh();
  });
  const shown = select(
    "Show",
    measures.map((name) => [name, name]),
    measure,
    (name) => {
      measure = name;
      refresh();
    },
  );
  const controls = make("div", "controls", make("h2", "", "By"), by, figures.by && shown);
  return [controls, ...(figures.by ? breakdown(figures, measure) : [])];
}

/**
 * @param {Share} share
 * @param {Statistics} figures
 */
function details({ sense }, figures) {
  const collocates = figures.collocates
    .filter((each) => each.sense === sense)
    .map(({ collocate, score }) =>
      make("span", { className: "collocate", title: `logDice ${score}` }, collocate),
    );
  const quotations = figures.quotations.filter((each) => each.sense === sense).map(quoted);
  const lookalikes = (sense === NO_SENSE ? figures.lookalikes : []).map(({ uses, looks_like }) =>
    make("p", "", `${number(uses)} like this: `, make("i", "", looks_like)),
  );
  const parts = [
    collocates.length > 0 && make("p", "collocates", ...collocates),
    ...quotations,
    ...lookalikes,
  ];
  return parts.some(Boolean) && make("section", "card", make("h3", "", named(sense)), ...parts);
}

/** @param {Quotation} quotation */
function quoted({ sentence, start, end, file, source: cited }) {
  const characters = [...sentence]; // the offsets count code points
  const parts = [[0, start], [start, end], [end]].map((bounds) =>
    characters.slice(...bounds).join(""),
  );
  return make(
    "blockquote",
    "",
    passage(parts),
    make("cite", "", cited.replace(file, baseName(file))),
  );
}
