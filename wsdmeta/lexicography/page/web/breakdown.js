// The senses in each group: plots over time, a table with bars, and the tests between groups.

/** @import {Share, Statistics} from "./types.js" */
import { colourOf, named } from "./colours.js";
import { baseName, make, number, percent, rate, shape, table } from "./dom.js";

const MOST_ROWS = 300;
const MOST_TESTS = 30;
const PLOT = { width: 300, height: 140, left: 40, right: 290, top: 8, bottom: 118 };

/** @typedef {{of: (share: Share) => number, format: (value: number) => string}} Measure */
/** @typedef {{name: string, year: number | null, uses: number, shares: Map<string, Share>}} Group */

/** @type {Record<string, Measure>} */
export const MEASURES = {
  share: { of: (share) => share.share, format: (value) => percent(value) },
  uses: { of: (share) => share.estimated, format: (value) => number(value, 1) },
  "per million": { of: (share) => share.per_million ?? 0, format: rate },
};

/** @param {Share} share */
export function interval({ low, high }, decimals = 0) {
  return low === null ? "" : `${(100 * low).toFixed(decimals)}–${percent(high ?? 1, decimals)}`;
}

/**
 * @param {Statistics} figures those of one word
 * @param {string} measureName
 */
export function breakdown(figures, measureName) {
  const measure = MEASURES[measureName];
  const byGroup = Map.groupBy(figures.shares, (share) => share.group);
  const parents = new Set(figures.shares.map((share) => share.parent));
  const senses = (byGroup.get(null) ?? []).map((x) => x.sense).filter((x) => !parents.has(x));
  /** @type {Group[]} */
  const groups = figures.groups.map(({ group, year }) => {
    const own = (byGroup.get(group) ?? []).filter((share) => !parents.has(share.sense));
    const uses = own.reduce((sum, share) => sum + share.uses, 0);
    const name = figures.by === "file" ? baseName(group) : group;
    return { name, year, uses, shares: new Map(own.map((share) => [share.sense, share])) };
  });
  const periods = groups.filter((group) => group.year);
  return [
    periods.length > 1 && make("div", { id: "plots" }, ...plots(periods, senses, measure)),
    rowsOf(
      figures.by ?? "",
      groups.filter((group) => group.uses),
      senses,
      measure,
    ),
    figures.comparisons.length > 0 && tests(figures),
  ];
}

/**
 * @param {string} by
 * @param {Group[]} groups
 * @param {string[]} senses
 * @param {Measure} measure
 */
function rowsOf(by, groups, senses, measure) {
  /** @param {Share | undefined} share */
  const cell = (share) =>
    share &&
    make(
      "span",
      "",
      measure.format(measure.of(share)),
      measure === MEASURES.share && make("small", "", interval(share)),
    );
  const rows = groups
    .slice(0, MOST_ROWS)
    .map(({ name, uses, shares }) => [
      name,
      number(uses),
      bar(shares),
      ...senses.map((x) => cell(shares.get(x))),
    ]);
  if (groups.length > MOST_ROWS) rows.push([`and ${number(groups.length - MOST_ROWS)} more`]);
  return table([by, "uses", "", ...senses.map((sense) => named(sense))], rows, "breakdown");
}

/** @param {Map<string, Share>} shares */
function bar(shares) {
  const parts = [...shares.values()]
    .filter(({ share }) => share)
    .map(({ sense, share }) => {
      const part = make("span", { title: `${sense}: ${percent(share)}` });
      part.style.flex = `${1000 * share} 0 0`;
      part.style.background = colourOf(sense);
      return part;
    });
  return make("div", "bar", ...parts);
}

/** @param {Statistics} figures */
function tests({ comparisons }) {
  const rows = comparisons
    .slice(0, MOST_TESTS)
    .map((test) => [
      test.first === null ? "all the groups" : `${test.first} and ${test.second}`,
      test.chi_squared.toFixed(1),
      `${test.degrees_of_freedom}`,
      test.p < 0.001 ? "< 0.001" : test.p.toFixed(3),
      test.cramers_v.toFixed(2),
    ]);
  return table(["difference between", "chi-squared", "df", "p", "Cramér’s V"], rows, "comparisons");
}

/**
 * The top of an axis, which is still a round number when it is halved.
 * @param {number} value
 */
function roundedUp(value) {
  const step = 2 * 10 ** Math.ceil(Math.log10(value) - 1);
  return step * Math.ceil(value / step);
}

/**
 * One small plot for each sense, all on one scale. A share has its interval as a band.
 * @param {Group[]} periods
 * @param {string[]} senses
 * @param {Measure} measure
 */
function plots(periods, senses, measure) {
  const isShare = measure === MEASURES.share;
  // A period without the word has a rate of 0, but no shares.
  const pointsOf = (/** @type {string} */ sense) =>
    periods
      .filter((period) => period.uses || !isShare)
      .map((period) => {
        const share = period.shares.get(sense);
        const value = share ? measure.of(share) : 0;
        const [low, high] = isShare ? [share?.low ?? value, share?.high ?? value] : [value, value];
        return { period, value, low, high };
      });
  const highest = roundedUp(
    senses.flatMap(pointsOf).reduce((most, x) => Math.max(most, x.high), 0) || 1,
  );
  const [first, last] = [periods[0], periods[periods.length - 1]];
  const [start, end] = [first.year ?? 0, last.year ?? 0];
  const x = (/** @type {Group} */ { year }) =>
    PLOT.left + ((PLOT.right - PLOT.left) * ((year ?? 0) - start)) / (end - start || 1);
  const y = (/** @type {number} */ value) =>
    PLOT.bottom - ((PLOT.bottom - PLOT.top) * value) / highest;
  const axes = () => [
    ...[0, highest / 2, highest].flatMap((value) => [
      shape("line", { x1: PLOT.left, x2: PLOT.right, y1: y(value), y2: y(value) }),
      shape(
        "text",
        { x: PLOT.left - 5, y: y(value) + 4, "text-anchor": "end" },
        measure.format(value),
      ),
    ]),
    shape("text", { x: PLOT.left, y: PLOT.height - 5 }, first.name),
    shape("text", { x: PLOT.right, y: PLOT.height - 5, "text-anchor": "end" }, last.name),
  ];
  return senses.map((sense) => {
    const points = pointsOf(sense);
    const path = (/** @type {"low" | "value" | "high"} */ which) =>
      points.map((point) => `${x(point.period)},${y(point[which])}`);
    const drawn = shape(
      "g",
      { fill: colourOf(sense), stroke: colourOf(sense) },
      shape("polygon", {
        points: [...path("high"), ...path("low").reverse()].join(" "),
        stroke: "none",
        opacity: 0.2,
      }),
      shape("polyline", { points: path("value").join(" "), fill: "none", "stroke-width": 1.8 }),
      ...points.map(({ period, value }) =>
        shape(
          "circle",
          { cx: x(period), cy: y(value), r: 1.6 },
          shape("title", {}, `${period.name}: ${measure.format(value)}`),
        ),
      ),
    );
    const frame = {
      viewBox: `0 0 ${PLOT.width} ${PLOT.height}`,
      role: "img",
      "aria-label": `${sense} over time`,
    };
    return make("div", "", make("h3", "", named(sense)), shape("svg", frame, ...axes(), drawn));
  });
}
