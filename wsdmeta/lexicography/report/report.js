// The counts, the map, the examples and the concordance, for the chosen word.
const FLAG_ORDER = { doubtful: 0, none: 1, ok: 2 };
const PAGE = 200; // lines shown at first
const BEST = 3; // examples shown for each sense
let lines = [];
let limit = PAGE;

const sentence = (line) => `${line.left}[${line.hit}]${line.right}`;

function lineRow(line) {
  const guess = line.flag === "none" ? `fit ${percent(line.fit)}` : percent(line.confidence);
  const verdict = line.decided_by === "label" ? "your label" : guess;
  const row = make("tr", "",
    make("td", "sense", named(line.sense)),
    make("td", "verdict", verdict + (line.flag === "doubtful" ? ", doubtful" : "")),
    make("td", "left", make("bdi", "", line.left)),
    make("td", "hit", line.hit),
    make("td", "right", line.right));
  row.title = `${line.place}\n${sentence(line)}`;
  return row;
}

function showCounts(counts) {
  const countedAs = ([, sense]) => sense;
  const of = (sense) => counts.filter((count) => countedAs(count) === sense);
  const isLast = (sense) => sense === data.noSense;
  senses = [...new Set(counts.map(countedAs))];
  const place = (sense) => new Map(Object.entries(data.senses)).get(chosenWord())?.indexOf(sense) ?? 0;
  senses.sort((a, b) => isLast(a) - isLast(b) || place(a) - place(b) || sum(of(b)) - sum(of(a)));
  fillTable($("counts"), ["sense", "uses", "share", "doubtful"], senses.map((sense) => [
    named(sense),
    number(sum(of(sense))),
    percent(sum(of(sense)) / sum(counts)),
    isLast(sense) ? "" : number(sum(of(sense).filter(([, , flag]) => flag === "doubtful"))),
  ]));
}

function showShares() {
  const shares = ofChosenWord(statistics.shares).filter((share) => share.group === null);
  const isSum = ({ sense }) => shares.some((share) => share.parent === sense);
  const isTagged = ({ sense }) => data.counts.some((count) => count[0] === chosenWord() && count[1] === sense);
  senses = shares.filter((share) => !isSum(share) || isTagged(share)).map((share) => share.sense);
  const name = (share) => make("div", share.parent ? "subsense" : "",
    senses.includes(share.sense) ? named(share.sense) : share.sense, make("small", "", share.definition ?? ""));
  const cells = [
    ["sense", name],
    [shares[0].low === null ? "uses, unchecked" : "uses", (share) => count(share.estimated)],
    ["share", (share) => percent(share.share, 1)],
    ["95% interval", (share) => interval(share, 1)],
    ["per million", (share) => (share.per_million === null ? "" : rate(share.per_million))],
    ["precision", (share) => (share.precision === null ? "" : percent(share.precision))],
  ].filter(([, cell]) => shares.some(cell));
  fillTable($("counts"), cells.map(([heading]) => heading), shares.map((share) => cells.map(([, cell]) => cell(share))));
  const checked = shares[0].checked ? [`${number(shares[0].checked)} lines of this word were checked.`] : [];
  $("notes").replaceChildren(...[...checked, ...statistics.notes].map((note) => make("p", "", note)));
}

function quoted({ sentence: text, start, end, source }) {
  const characters = [...text]; // the offsets count code points
  const part = (from, to) => characters.slice(from, to).join("");
  return make("p", "", part(0, start), make("b", "", part(start, end)), part(end), " ", make("cite", "", source));
}

function showDetails() {
  $("details").replaceChildren(...senses.flatMap((sense) => {
    const own = (items) => ofChosenWord(items).filter((item) => item.sense === sense);
    const collocates = own(statistics.collocates).flatMap(({ collocate, score }) => [
      make("i", "", collocate), "\u00a0", make("small", "", score.toFixed(1)), "\u2002",
    ]);
    const { definition } = own(statistics.shares)[0];
    const quotations = own(statistics.quotations).map(quoted);
    const lookalikes = ofChosenWord(sense === data.noSense ? statistics.lookalikes : [])
      .map(({ uses, looks_like }) => make("p", "", `${number(uses)} like this: ${looks_like}`));
    if (!collocates.length && !quotations.length && !lookalikes.length) return [];
    return make("div", "", make("h3", "", named(sense)), make("p", "", definition ?? ""), make("p", "", ...collocates), ...quotations, ...lookalikes);
  }));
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
    const sense = point.sense;
    const r = points.length > 300 ? 3 : 5;
    const mark = isSquare(sense)
      ? shape("rect", { x: x(point) - r, y: y(point) - r, width: 2 * r, height: 2 * r })
      : shape("circle", { cx: x(point), cy: y(point), r });
    mark.style.fill = mark.style.stroke = colour(sense);
    mark.style.fillOpacity = point.flag === "doubtful" ? 0 : 0.8;
    mark.onpointerenter = () => $("pointed").replaceChildren(named(sense), `: ${sentence(point)}`);
    return mark;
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
    (sense === undefined || line.sense === sense) && (!flag || line.flag === flag) &&
    (line.left + line.hit + line.right).toLowerCase().includes(wanted));
  $("lines").replaceChildren(...found.slice(0, limit).map(lineRow));
  $("shown").textContent = `${number(found.length)} of ${number(lines.length)} lines, the doubtful first`;
  $("more").hidden = found.length <= limit;
}

function showWord() {
  const word = chosenWord();
  const sureness = (line) => (line.flag === "none" ? line.fit : line.confidence);
  if (statistics) showShares();
  else showCounts(data.counts.filter((count) => count[0] === word));
  lines = data.lines.filter((line) => line.word === word);
  lines.sort((a, b) => FLAG_ORDER[a.flag] - FLAG_ORDER[b.flag] || sureness(a) - sureness(b));
  fillSelect($("sense"), ["all", ...senses]);
  showColumns();
  showMap(data.points.filter((point) => point.word === word));
  if (statistics) showDetails();
  else showBest();
  showLines();
}

const total = sum(data.counts);
document.title = $("title").textContent = `Senses${words.length === 1 ? ` of “${words[0]}”` : ""} in ${data.title}`;
$("about").textContent = `${number(total)} uses${statistics ? ` in ${number(statistics.words)} words` : ""}` +
  `, labelled by wsdmeta’s ${data.model} model.` +
  (data.failed ? ` ${number(data.failed)} rows could not be tagged.` : "") +
  (data.lines.length < total ? ` The counts are whole; the lines are a sample of ${number(data.lines.length)}.` : "");
$("words").hidden = words.length < 2;
$("main").hidden = !words.length;
fillSelect($("word"), words);
$(statistics ? "best-examples" : "sense-details").hidden = true;
$("word").onchange = showWord;
$("column").onchange = showColumn;
$("measure").onchange = showBreakdown;
for (const id of ["search", "sense", "flag"]) $(id).oninput = () => { limit = PAGE; showLines(); };
$("more").onclick = () => { limit += 5 * PAGE; showLines(); };
if (words.length) showWord();
