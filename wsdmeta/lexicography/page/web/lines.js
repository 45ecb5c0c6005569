// The concordance. Only the rows that are in sight exist, so any number of lines scroll smoothly.

/** @import {Line} from "./types.js" */
import { named } from "./colours.js";
import { button, directionOf, empty, fill, make, percent, refill } from "./dom.js";
import { point } from "./labelling.js";
import { filterBy } from "./listing.js";
import { noFilters, state, watch } from "./state.js";

export const ROW_HEIGHT = 28; // as in style.css
const SPARE_ROWS = 8;

export function lines() {
  const rows = make("div", "rows");
  const canvas = make("div", "canvas", rows);
  const list = make(
    "div",
    {
      id: "lines",
      role: "listbox",
      tabIndex: 0,
      "aria-label": "Concordance",
      "aria-multiselectable": "true",
    },
    canvas,
  );
  const instead = make("div", "instead");

  function draw() {
    const { order, cursor } = state.word;
    list.classList.toggle(
      "untaught",
      !state.word.answers.sense.some(Boolean) && !state.word.isTaught,
    );
    canvas.style.height = `${order.length * ROW_HEIGHT}px`;
    const first = Math.max(0, Math.floor(list.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const count = Math.ceil(list.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    rows.style.transform = `translateY(${first * ROW_HEIGHT}px)`;
    fill(rows, ...order.slice(first, first + count).map((line, index) => row(line, first + index)));
    list.setAttribute("aria-activedescendant", cursor === null ? "" : `line-${cursor}`);
  }

  function showCursor() {
    const { order, cursor } = state.word;
    if (cursor === null) return;
    const top = order.indexOf(cursor) * ROW_HEIGHT;
    const lowest = top + 2 * ROW_HEIGHT - list.clientHeight;
    if (top >= 0) list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), top);
  }

  list.onscroll = draw;
  // Not a click, since the row may have been drawn again before the button is let go.
  list.onpointerdown = (event) => {
    const id = event.target instanceof Element && event.target.closest(".line")?.id;
    if (!id || event.button) return;
    const { cursor, selected } = state.word;
    const toggles = event.ctrlKey || event.metaKey;
    if (toggles && !selected.size && cursor !== null) selected.add(cursor);
    point(Number(id.slice("line-".length)), event.shiftKey ? "range" : toggles ? "toggle" : "only");
    list.focus();
  };
  new ResizeObserver(draw).observe(list);
  watch(["listing"], () => list.scrollTo(0, 0));
  watch(["selection"], showCursor);
  watch(["answers", "listing", "selection"], draw);
  watch(["progress", "listing"], () => refill(instead, !state.word.order.length && whyEmpty()));
  return make("div", "concordance", list, instead);
}

/** @param {string} text */
const spaced = (text) => text.replace(/\s+/g, " ");

function whyEmpty() {
  const { name, failure, found, isFound, lines } = state.word;
  if (failure) return empty("This word cannot be opened", failure);
  if (!isFound || lines.length < found) return empty(`Looking for “${name}”…`, "");
  if (!found)
    return empty(
      `“${name}” does not occur here`,
      "Check its spelling. Its other forms are found too, so type it as a dictionary would.",
    );
  return empty(
    "No line passes these filters",
    "",
    button("Clear them", () => filterBy(noFilters())),
  );
}

/**
 * A line with its hit in the middle.
 * @param {Line} line
 */
export function inContext({ left, hit, right }) {
  return make(
    "span",
    { className: "kwic", dir: directionOf(hit) },
    make("span", "left", make("span", "", spaced(left))),
    make("mark", "", hit),
    make("span", "right", spaced(right)),
  );
}

/**
 * @param {number} line
 * @param {number} position
 */
function row(line, position) {
  const { lines, answers, order, selected, cursor, moved } = state.word;
  const sense = answers.sense[line];
  const decidedBy = answers.decided_by[line];
  const classes = ["line", line === cursor && "cursor", moved.has(line) && "moved"];
  return make(
    "div",
    {
      id: `line-${line}`,
      className: classes.filter(Boolean).join(" "),
      role: "option",
      "aria-selected": String(selected.has(line)),
      "aria-posinset": String(position + 1),
      "aria-setsize": String(order.length),
    },
    make("span", "answer", sense && named(sense, `${decidedBy} ${answers.flag[line]}`)),
    make("span", "verdict", verdict(line)),
    inContext(lines[line]),
  );
}

/** @param {number} line */
function verdict(line) {
  const { answers, moved } = state.word;
  const confidence = answers.confidence[line];
  if (answers.decided_by[line] === "label") return "labelled";
  if (moved.has(line))
    return make(
      "span",
      { title: `It was ${moved.get(line)}` },
      "was ",
      named(moved.get(line) ?? ""),
    );
  if (answers.decided_by[line] === "definition") return "defined";
  if (confidence == null) return "";
  return percent(confidence) + (answers.flag[line] === "doubtful" ? " ?" : "");
}
