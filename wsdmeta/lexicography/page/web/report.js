// The source of a report, which answers from the data in the page itself.

/** @import {Answers, PackedLines, Query, Sense, Share, Source, Statistics} from "./types.js" */
import { counted, number } from "./dom.js";

/**
 * @typedef {object} Report
 * @property {string} title
 * @property {string} model
 * @property {Statistics} statistics
 * @property {[string, [string, string, string, number][]][]} counts by column: value, word, sense
 * @property {{word: string, senses: Sense[], lines: PackedLines, answers: Answers, map: number[][]}[]} words
 */

const BLANK = "(blank)";
const ONLY_COUNTED = "The groups of this column have the model's counts, with no interval or test.";

/**
 * @param {Report} report
 * @returns {Source}
 */
export function reportSource(report) {
  const { statistics } = report;
  const shown = report.words.reduce((sum, word) => sum + word.lines.lines.length, 0);
  const problems = [];
  if (statistics.failed) problems.push(`${counted(statistics.failed, "row")} could not be read.`);
  if (shown < statistics.uses) {
    problems.push(`The statistics are whole, but the lines are a sample of ${number(shown)}.`);
  }
  const words = report.words.map(({ word }) => word);
  const overview = { title: report.title, problems, words, version: 0 };
  /**
   * @param {string} path
   * @param {Query} query
   */
  async function get(path, query = {}) {
    const own = report.words.find(({ word }) => word === query.word);
    if (path === "overview" || !own) return overview;
    const found = own.lines.lines.length;
    if (path === "word") return { ...own, overview, found, encoded: found, is_found: true };
    if (path === "lines") return own.lines;
    if (path === "map") return own.map;
    if (path === "surroundings") return own.lines.lines[Number(query.line)].slice(0, 3);
    const by = query.by ? String(query.by) : null;
    if (by === statistics.by) return statistics;
    return countedBy(report, own.word, by);
  }
  const refuse = () => Promise.reject(new Error("A report cannot be changed."));
  const about = `${counted(statistics.uses, "use")}, labelled by wsdmeta’s ${report.model} model`;
  return { readOnly: true, about, countedBy: statistics.by, get, post: refuse, download: refuse };
}

/**
 * The statistics, with the groups of another column than the run was asked for.
 * @param {Report} report
 * @param {string} word
 * @param {string | null} by
 * @returns {Statistics}
 */
function countedBy({ statistics, counts }, word, by) {
  const whole = statistics.shares.filter((share) => share.word === word && share.group === null);
  const tallies = (new Map(counts).get(by ?? "") ?? []).filter(([x, own]) => x && own === word);
  const parents = new Set(whole.map((share) => share.parent));
  const senses = whole.filter((share) => !parents.has(share.sense));
  const sum = (/** @type {typeof tallies} */ rows) => rows.reduce((n, row) => n + row[3], 0);
  for (const { sense, uses } of by ? senses : []) {
    const rest = uses - sum(tallies.filter((row) => row[2] === sense));
    if (rest) tallies.push([BLANK, word, sense, rest]);
  }
  const groups = [...Map.groupBy(tallies, ([value]) => value)];
  groups.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const unchecked = { low: null, high: null, per_million: null, precision: null, checked: 0 };
  /** @type {Share[]} */
  const shares = groups.flatMap(([group, rows]) =>
    senses.map((share) => {
      const uses = sum(rows.filter((row) => row[2] === share.sense));
      return { ...share, ...unchecked, group, uses, estimated: uses, share: uses / sum(rows) };
    }),
  );
  const yearOf = (/** @type {string} */ name) => Number(/^([12]\d{3})s?$/.exec(name)?.[1]) || null;
  const isTime = /year|decade/i.test(by ?? "");
  return {
    ...statistics,
    by,
    groups: groups.map(([group]) => ({ group, year: isTime ? yearOf(group) : null })),
    shares: [...whole, ...shares],
    comparisons: [],
    notes: by ? [...statistics.notes, ONLY_COUNTED] : statistics.notes,
  };
}
