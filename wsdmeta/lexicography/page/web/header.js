// The top of the page: the word, its progress, undoing, downloads and help.

import { baseName, button, counted, fill, make, number, refill, select } from "./dom.js";
import { showKeys } from "./keys.js";
import { complain, dialog, say } from "./messages.js";
import { openWord, travel } from "./session.js";
import { source, state, watch } from "./state.js";
import { chosenColumn } from "./statistics.js";

const DOWNLOADS = [
  ["concordance.xlsx", "The tagged concordance, as a workbook"],
  ["concordance.csv", "The tagged concordance, as CSV"],
  ["statistics.xlsx", "The statistics, as a workbook"],
  ["figure.svg", "The figure, as SVG"],
  ["figure.pdf", "The figure, as PDF"],
  ["figure.png", "The figure, as PNG"],
  ["report.html", "A report like this page, to share"],
];

export function header() {
  const title = make("p", "title");
  const tools = make("div", "tools");
  watch(["overview", "word"], () => {
    const { overview, word } = state;
    const saved = source.about || `labels are saved in ${baseName(overview.examples)}`;
    fill(title, make("b", "", overview.title || "wsdmeta"), make("span", "", saved));
    document.title = [word.name, overview.title, "wsdmeta"].filter(Boolean).join(" · ");
  });
  watch(["overview", "progress"], () => refill(tools, ...toolButtons()));
  return make("header", "", title, source.readOnly ? wordMenu() : wordField(), progress(), tools);
}

function wordMenu() {
  const holder = make("div", "word");
  /** @type {[string, string][]} */
  const words = state.overview.words.map((word) => [word, word]);
  watch(["word"], () => refill(holder, select("Word", words, state.word.name, openWord)));
  return holder;
}

function wordField() {
  const field = make("input", {
    id: "word",
    placeholder: "Type a word",
    dir: "auto",
    autocomplete: "off",
    "aria-label": "Word",
  });
  field.setAttribute("list", "taught-words");
  const taught = make("datalist", { id: "taught-words" });
  const form = make("form", { className: "word", role: "search" }, field, taught);
  form.onsubmit = (event) => {
    event.preventDefault();
    openWord(field.value);
  };
  watch(["overview"], () => fill(taught, ...state.overview.words.map((word) => new Option(word))));
  watch(["word"], () => {
    field.value = state.word.name;
    form.hidden = !state.word.name;
  });
  return form;
}

function progress() {
  const element = make("div", { id: "progress", role: "status" });
  watch(["progress"], () => {
    const { name, failure, found, encoded, isFound, isReady, isTaught } = state.word;
    if (!name || failure) return fill(element);
    if (isReady) return fill(element, counted(found, "line"));
    const bar = make("progress", isFound ? { max: found, value: encoded } : {});
    const doing = `${isTaught ? "Judging" : "Reading"} ${number(encoded)} of ${number(found)}`;
    return fill(element, bar, isFound ? doing : `Searching: ${number(found)} found`);
  });
  return element;
}

function toolButtons() {
  const { overview, word } = state;
  const always = [
    button("◐", switchTheme, "quiet", "Switch between light and dark"),
    button("Keys", showKeys, "quiet", "Show the keys (?)"),
  ];
  if (source.readOnly) return always;
  const steps = /** @type {const} */ (["undo", "redo"]).map((step) => {
    const name = step === "undo" ? "Undo" : "Redo";
    const element = button(name, () => travel(step), "quiet", `${name} ${overview[step]}`.trim());
    element.dataset.key = step;
    return Object.assign(element, { disabled: !overview[step] });
  });
  const download = button("Download", offerDownloads);
  download.disabled = !(word.isReady && word.isTaught && word.found);
  return [...steps, download, ...always];
}

function switchTheme() {
  const { style } = document.documentElement;
  const systems = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || systems) === "dark" ? "light" : "dark";
}

function offerDownloads() {
  const by = chosenColumn();
  const choices = DOWNLOADS.map(([name, label]) => button(label, () => download(name, by)));
  const hint = by && `The statistics and the figure are by ${by}, as chosen under Statistics.`;
  dialog({
    title: "Download",
    body: [make("div", "choices", ...choices), make("p", "hint", hint)],
  });
}

/**
 * @param {string} name
 * @param {string | null} by
 */
async function download(name, by) {
  const word = state.word.name;
  say("Preparing the file…");
  try {
    const href = URL.createObjectURL(await source.download({ word, name, by }));
    make("a", { href, download: `${word}-${name}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    say(`Downloaded ${word}-${name}.`);
  } catch (error) {
    complain(error);
  }
}
