"use strict";
// What all parts of the page share. The corpus reaches it only as text nodes, never as markup.
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const statistics = data.statistics; // null unless `stats` made this page
const words = [...new Set(data.counts.map((count) => count[0]))].sort();
// No more than these can be told apart at a glance. Further senses reuse them, with squares for dots.
const COLOURS = [
  "#1f6fd6", "#f28e00", "#009e5c", "#d62728", "#9a45d8", "#36cfe3",
  "#8c5a2b", "#ff9ed0", "#e3dc00", "light-dark(#111, #fff)", "#8fe388", "#c9187f",
];
const GREY = "#999";
let senses = []; // of the chosen word, without the sums of subsenses

const chosenWord = () => words[$("word").value];
const ofChosenWord = (items) => items.filter((item) => item.word === chosenWord());
const number = (n) => n.toLocaleString("en");
const count = (n) => n.toLocaleString("en", { maximumFractionDigits: 1 });
const rate = (n) => n.toLocaleString("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 });
const percent = (share, decimals = 0) => `${(100 * share).toFixed(decimals)}%`;
const interval = ({ low, high }, decimals = 0) => low === null ? "" :
  `${(100 * low).toFixed(decimals)}–${percent(high, decimals)}`;
const sum = (rows) => rows.reduce((total, row) => total + row.at(-1), 0);
const colour = (sense) => (sense === data.noSense ? GREY : COLOURS[senses.indexOf(sense) % COLOURS.length]);
const isSquare = (sense) => sense !== data.noSense && senses.indexOf(sense) >= COLOURS.length;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS($("map").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function named(sense) {
  const dot = make("span", isSquare(sense) ? "dot square" : "dot");
  dot.style.background = colour(sense);
  return make("span", "", dot, sense);
}

function fillTable(table, header, rows) {
  const row = (tag, cells) => make("tr", "", ...cells.map((c, i) => make(tag, i ? "number" : "", c)));
  table.replaceChildren(row("th", header), ...rows.map((cells) => row("td", cells)));
}

function fillSelect(select, names) {
  select.replaceChildren(...names.map((name, index) => new Option(name, index)));
}
