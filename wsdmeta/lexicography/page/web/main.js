// Puts the views together.

import { audit } from "./audit.js";
import { context } from "./context.js";
import { button, counted, make, refill } from "./dom.js";
import { filters } from "./filters.js";
import { header } from "./header.js";
import { onKey } from "./keys.js";
import { lines } from "./lines.js";
import { map } from "./map.js";
import { banner, banners, dialog, toast } from "./messages.js";
import { secondLook } from "./second_look.js";
import { senses } from "./senses.js";
import { openWord } from "./session.js";
import { show, source, state, watch } from "./state.js";
import { statistics } from "./statistics.js";
import { advice, status } from "./status.js";
import { welcome } from "./welcome.js";

function linesView() {
  const list = make("div", "listing", filters(), advice(), lines());
  return make(
    "div",
    "lines-view",
    make("div", "panes", list, make("div", "beside", map(), context())),
    status(),
  );
}

/** @type {[string, string, HTMLElement][]} */
const views = [
  ["lines", "Lines", linesView()],
  ["statistics", "Statistics", statistics()],
];
if (!source.readOnly) {
  views.splice(1, 0, ["second-look", "Second look", secondLook()], ["audit", "Audit", audit()]);
}

const tabs = make("nav", { "aria-label": "Views" });
const work = make("div", "work", tabs, ...views.map(([, , element]) => element));
const bench = make("main", "bench", senses(), work);
document.body.append(header(), banners, welcome(), bench, toast);
document.addEventListener("keydown", onKey);

watch(["view"], () => {
  const buttons = views.map(([name, title, element]) => {
    element.hidden = name !== state.view;
    return Object.assign(
      button(title, () => show(name), "tab"),
      { ariaCurrent: String(!element.hidden) },
    );
  });
  refill(tabs, ...buttons);
  bench.dataset.view = state.view;
});
watch(["word"], () => {
  bench.hidden = !state.word.name;
  document.getElementById(bench.hidden ? "first-word" : "lines")?.focus();
});

const { problems, words } = state.overview;
if (problems.length > 1) {
  const list = () =>
    dialog({ title: "Warnings", body: problems.map((x) => make("p", "", x)), isWide: true });
  const dismiss = button("Dismiss", () => banner("problems", ""));
  banner(
    "problems",
    `${problems[0]} There ${problems.length > 2 ? "are" : "is"} ${counted(problems.length - 1, "more warning")}.`,
    button("Show all", list),
    dismiss,
  );
} else banner("problems", problems[0] ?? "");

const remembered = decodeURIComponent(location.hash.slice(1));
openWord(source.readOnly && !words.includes(remembered) ? (words[0] ?? "") : remembered);
