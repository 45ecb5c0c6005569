// The "By" section: the senses in each group, the tests between groups, and the plots over time.
// A column has a `name` and `groups`. A group has a `name`, its `uses`, and `shares` by sense.
const BLANK = "(blank)";
const MOST_ROWS = 500;
const MEASURES = {
  share: { of: (share) => share.share, format: percent },
  uses: { of: (share) => share.estimated ?? share.uses, format: count },
  "per million": { of: (share) => share.per_million, format: rate },
};
const PLOT = { width: 240, height: 120, left: 48, right: 232, top: 8, bottom: 100 };
let columns = [];

const chosenColumn = () => columns[$("column").value];
const chosenMeasure = () => MEASURES[$("measure").selectedOptions[0].text];

// The column that `stats --by` was given, which has intervals.
function askedColumn() {
  const byGroup = Map.groupBy(ofChosenWord(statistics.shares), (share) => share.group);
  const groups = statistics.groups.map(({ group, year }) => {
    const shares = byGroup.get(group) ?? [];
    const uses = shares.reduce((total, share) => total + (share.parent ? 0 : share.uses), 0);
    return { name: group, year, uses, shares: new Map(shares.map((share) => [share.sense, share])) };
  });
  return { name: statistics.by, groups, asked: true };
}

// Any other column, which has the model's counts alone. A row that lacks it counts as blank.
function countedColumn([name, tallies]) {
  const own = tallies.filter(([value, word]) => value && word === chosenWord());
  const counts = data.counts.filter(([word]) => word === chosenWord());
  const blanks = senses.map((sense) => {
    const all = counts.filter(([, ownSense]) => ownSense === sense);
    return [BLANK, chosenWord(), sense, sum(all) - sum(own.filter((tally) => tally[2] === sense))];
  });
  const groups = [...Map.groupBy([...own, ...blanks], ([value]) => value)].map(([value, rows]) => {
    const shares = senses.map((sense) => {
      const uses = sum(rows.filter((row) => row[2] === sense));
      return [sense, { uses, share: uses / sum(rows) }];
    });
    return { name: value, uses: sum(rows), shares: new Map(shares) };
  });
  return { name, groups: groups.sort((a, b) => b.uses - a.uses) };
}

// The best column has a value for most uses, and divides them a few ways, unlike an id.
function usefulness({ groups }) {
  const uses = (some) => some.reduce((total, group) => total + group.uses, 0);
  const filled = groups.filter((group) => group.name !== BLANK);
  const divided = (uses(filled) - Math.max(0, ...filled.map((group) => group.uses))) / uses(groups);
  return divided / Math.max(filled.length, 1);
}

function showColumns() {
  const before = chosenColumn()?.name;
  columns = data.columns.filter(([name]) => name !== statistics?.by).map(countedColumn);
  columns.sort((a, b) => usefulness(b) - usefulness(a));
  if (statistics?.by) columns.unshift(askedColumn());
  $("by-column").hidden = !columns.length;
  if (!columns.length) return;
  fillSelect($("column"), columns.map((column) => column.name));
  $("column").value = Math.max(0, columns.findIndex((column) => column.name === before));
  showColumn();
}

function showColumn() {
  const { asked } = chosenColumn();
  const hasRates = asked && statistics.shares[0].per_million !== null;
  fillSelect($("measure"), Object.keys(MEASURES).filter((name) => hasRates || name !== "per million"));
  showComparisons(asked ? ofChosenWord(statistics.comparisons) : []);
  showBreakdown();
}

function showBreakdown() {
  const column = chosenColumn();
  const measure = chosenMeasure();
  // A narrow screen has no room for the headings, so there each figure has its own label.
  const label = (content) => make("span", "narrow", content);
  const cell = (sense, share) => {
    const hasInterval = column.asked && measure === MEASURES.share;
    const small = hasInterval ? make("small", "", interval(share)) : "";
    return make("span", "", label(named(sense)), measure.format(measure.of(share)), small);
  };
  const audited = column.asked && statistics.shares.some((share) => share.checked);
  const used = column.groups.filter((group) => group.uses);
  const rows = used.slice(0, MOST_ROWS).map(({ name, uses, shares }) => [
    name,
    make("span", "", label("uses"), number(uses)),
    ...(audited ? [make("span", "", label("lines checked"), shares.get(senses[0]).checked)] : []),
    bar(shares),
    ...senses.map((sense) => cell(sense, shares.get(sense))),
  ]);
  if (used.length > MOST_ROWS) rows.push([`and ${number(used.length - MOST_ROWS)} more`]);
  const header = [column.name, "uses", ...(audited ? ["lines checked"] : []), "", ...senses.map(named)];
  fillTable($("breakdown"), header, rows);
  const periods = column.groups.filter((group) => group.year);
  $("plots").replaceChildren(...(periods.length ? plots(periods, measure) : []));
}

function bar(shares) {
  return make("div", "bar", ...senses.filter((sense) => shares.get(sense).share).map((sense) => {
    const part = make("span", "");
    part.style.flex = `${1000 * shares.get(sense).share} 0 0`;
    part.style.background = colour(sense);
    part.title = `${sense}: ${percent(shares.get(sense).share)}`;
    return part;
  }));
}

function showComparisons(tests) {
  $("comparisons").hidden = !tests.length;
  fillTable($("comparisons"), ["difference between", "chi-squared", "df", "p", "Cramér’s V"], tests.map((test) => [
    test.first === null ? "all the groups" : `${test.first} and ${test.second}`,
    test.chi_squared.toFixed(1),
    test.degrees_of_freedom,
    test.p < 0.001 ? "< 0.001" : test.p.toFixed(3),
    test.cramers_v.toFixed(2),
  ]));
}

// The top of an axis, which is still a round number when it is halved.
function roundedUp(value) {
  const step = 2 * 10 ** Math.ceil(Math.log10(value) - 1);
  return step * Math.ceil(value / step);
}

// One small plot for each sense, all on one scale. A share has its interval as a band.
function plots(periods, measure) {
  const isShare = measure === MEASURES.share;
  // A period without the word has a rate of 0, but no shares.
  const points = (sense) => periods.filter((period) => period.uses || !isShare).map((period) => {
    const share = period.shares.get(sense);
    const value = share ? measure.of(share) : 0;
    return { period, value, low: isShare ? share.low ?? value : value, high: isShare ? share.high ?? value : value };
  });
  const highest = roundedUp(senses.flatMap(points).reduce((most, point) => Math.max(most, point.high), 0) || 1);
  const [first, last] = [periods[0], periods.at(-1)];
  const x = ({ period }) => PLOT.left + (PLOT.right - PLOT.left) * (period.year - first.year) / (last.year - first.year || 1);
  const y = (value) => PLOT.bottom - (PLOT.bottom - PLOT.top) * value / highest;
  const label = (text, left, top, anchor) => shape("text", { x: left, y: top, "text-anchor": anchor }, text);
  const axes = () => [
    ...[0, highest / 2, highest].flatMap((value) => [
      shape("line", { x1: PLOT.left, x2: PLOT.right, y1: y(value), y2: y(value) }),
      label(isShare ? percent(value) : number(value), PLOT.left - 5, y(value) + 4, "end"),
    ]),
    label(first.name, PLOT.left, PLOT.height - 5, "start"),
    label(last.name, PLOT.right, PLOT.height - 5, "end"),
  ];
  return senses.map((sense) => {
    const own = points(sense);
    const path = (key) => own.map((point) => `${x(point)},${y(point[key])}`);
    const drawn = shape("g", {},
      shape("polygon", { points: [...path("high"), ...path("low").reverse()].join(" "), stroke: "none", opacity: 0.2 }),
      shape("polyline", { points: path("value").join(" "), fill: "none", "stroke-width": 2 }),
      ...own.map((point) => shape("circle", { cx: x(point), cy: y(point.value), r: 2 },
        shape("title", {}, `${point.period.name}: ${measure.format(point.value)}`))));
    drawn.style.fill = drawn.style.stroke = colour(sense);
    const frame = { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": `${sense} over time` };
    return make("div", "", make("h3", "", named(sense)), shape("svg", frame, ...axes(), drawn));
  });
}
