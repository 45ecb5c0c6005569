"use strict";
// The corpus reaches the page only as text nodes, never as markup.
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a6fd1", "#a8a019"];
const FLAG_ORDER = { doubtful: 0, none: 1, ok: 2 };
const PAGE = 200; // lines shown at first
const BEST = 3; // examples shown for each sense
const NO_SENSE = "none of these";
let senses = [];
let lines = [];
let limit = PAGE;

const number = (n) => n.toLocaleString("en");
const percent = (share) => `${Math.round(100 * share)}%`;
const sum = (rows) => rows.reduce((total, row) => total + row.at(-1), 0);
const senseOf = (line) => (line.flag === "none" ? null : line.sense);
const sentence = (line) => `${line.left}[${line.hit}]${line.right}`;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function colour(sense) {
  const index = senses.indexOf(sense);
  return sense === null ? "#999" : COLOURS[index] ?? `hsl(${index * 137.5} 55% 50%)`;
}

function named(sense) {
  const dot = make("span", "dot");
  dot.style.background = colour(sense);
  return make("span", "", dot, sense ?? NO_SENSE);
}

function fillTable(table, header, rows) {
  const row = (tag, cells) => make("tr", "", ...cells.map((c, i) => make(tag, i ? "number" : "", c)));
  table.replaceChildren(row("th", header), ...rows.map((cells) => row("td", cells)));
}

function fillSelect(select, names) {
  select.replaceChildren(...names.map((name, index) => new Option(name, index)));
}

function lineRow(line) {
  const verdict = line.flag === "none" ? `fit ${percent(line.fit)}` : percent(line.confidence);
  const row = make("tr", "",
    make("td", "sense", named(senseOf(line))),
    make("td", "verdict", verdict + (line.flag === "doubtful" ? ", doubtful" : "")),
    make("td", "left", make("bdi", "", line.left)),
    make("td", "hit", line.hit),
    make("td", "right", line.right));
  row.title = `${line.place}\n${sentence(line)}`;
  return row;
}

function showCounts(counts) {
  const of = (sense) => counts.filter(([, own, flag]) => senseOf({ sense: own, flag }) === sense);
  senses = [...new Set(counts.filter((c) => c[2] !== "none").map((c) => c[1]))];
  senses.sort((a, b) => sum(of(b)) - sum(of(a)));
  if (of(null).length) senses.push(null);
  fillTable($("counts"), ["sense", "uses", "share", "doubtful"], senses.map((sense) => [
    named(sense),
    number(sum(of(sense))),
    percent(sum(of(sense)) / sum(counts)),
    sense === null ? "" : number(sum(of(sense).filter((c) => c[2] === "doubtful"))),
  ]));
}

function showBreakdown() {
  $("by-column").hidden = !data.columns.length;
  if (!data.columns.length) return;
  const [name, tallies] = data.columns[$("column").value];
  const byValue = new Map();
  for (const tally of tallies.filter((t) => t[1] === chosenWord())) {
    byValue.set(tally[0], [...(byValue.get(tally[0]) ?? []), tally]);
  }
  const rows = [...byValue].sort((a, b) => sum(b[1]) - sum(a[1])).map(([value, own]) => [
    value || "(blank)", ...senses.map((sense) => number(sum(own.filter((t) => t[2] === sense)))),
  ]);
  fillTable($("breakdown"), [name, ...senses.map(named)], rows);
}

function showMap(points) {
  const scale = (axis, size) => {
    const values = points.map((point) => point[axis]);
    const low = Math.min(...values);
    const range = Math.max(...values) - low;
    return (point) => 12 + (size - 24) * (range ? (point[axis] - low) / range : 0.5);
  };
  const x = scale("x", 600);
  const y = scale("y", 380);
  const map = $("map");
  map.replaceChildren(...points.map((point) => {
    const circle = document.createElementNS(map.namespaceURI, "circle");
    const own = colour(senseOf(point));
    const looks = { cx: x(point), cy: y(point), r: points.length > 300 ? 3 : 5, fill: own, stroke: own };
    looks["fill-opacity"] = point.flag === "doubtful" ? 0 : 0.6;
    for (const [name, value] of Object.entries(looks)) circle.setAttribute(name, value);
    circle.onpointerenter = () => $("pointed").replaceChildren(named(senseOf(point)), `: ${sentence(point)}`);
    return circle;
  }));
  $("pointed").textContent =
    `${number(points.length)} uses, with like ones together. Hollow ones are doubtful. Point at one to read it.`;
}

function showBest() {
  const best = lines.filter((line) => line.flag === "ok");
  best.sort((a, b) => b.confidence * b.fit - a.confidence * a.fit);
  const distinct = [...new Map(best.map((line) => [sentence(line), line])).values()];
  const rows = senses.flatMap((sense) => distinct.filter((line) => line.sense === sense).slice(0, BEST));
  $("best").replaceChildren(...rows.map(lineRow));
}

function showLines() {
  const wanted = $("search").value.toLowerCase();
  const sense = senses[$("sense").value - 1];
  const flag = $("flag").value;
  const found = lines.filter((line) =>
    (sense === undefined || senseOf(line) === sense) && (!flag || line.flag === flag) &&
    (line.left + line.hit + line.right).toLowerCase().includes(wanted));
  $("lines").replaceChildren(...found.slice(0, limit).map(lineRow));
  $("shown").textContent = `${number(found.length)} of ${number(lines.length)} lines, the doubtful first`;
  $("more").hidden = found.length <= limit;
}

function showWord() {
  const word = chosenWord();
  const sureness = (line) => (line.flag === "none" ? line.fit : line.confidence);
  showCounts(data.counts.filter((count) => count[0] === word));
  lines = data.lines.filter((line) => line.word === word);
  lines.sort((a, b) => FLAG_ORDER[a.flag] - FLAG_ORDER[b.flag] || sureness(a) - sureness(b));
  fillSelect($("sense"), ["all", ...senses.map((sense) => sense ?? NO_SENSE)]);
  showBreakdown();
  showMap(data.points.filter((point) => point.word === word));
  showBest();
  showLines();
}

const words = [...new Set(data.counts.map((count) => count[0]))].sort();
const total = sum(data.counts);
const chosenWord = () => words[$("word").value];
document.title = $("title").textContent = `Senses${words.length === 1 ? ` of “${words[0]}”` : ""} in ${data.title}`;
$("about").textContent = `${number(total)} uses, labelled by wsdmeta’s ${data.model} model.` +
  (data.failed ? ` ${number(data.failed)} rows could not be tagged.` : "") +
  (data.lines.length < total ? ` The counts are whole; the lines are a sample of ${number(data.lines.length)}.` : "");
$("words").hidden = words.length < 2;
$("main").hidden = !words.length;
fillSelect($("word"), words);
// A column that divides the uses a few ways says more than an id does, so it comes first.
const variety = ([, tallies]) => new Set(tallies.map((t) => t[0])).size;
data.columns.sort((a, b) => (variety(a) < 2) - (variety(b) < 2) || variety(a) - variety(b));
fillSelect($("column"), data.columns.map(([name]) => name));
$("word").onchange = showWord;
$("column").onchange = showBreakdown;
for (const id of ["search", "sense", "flag"]) $(id).oninput = () => { limit = PAGE; showLines(); };
$("more").onclick = () => { limit += 5 * PAGE; showLines(); };
if (words.length) showWord();
