// The first screen, which says what to do.

import { baseName, button, counted, empty, fill, make } from "./dom.js";
import { openWord } from "./session.js";
import { source, state, watch } from "./state.js";

const MOST_WORDS = 30;
const STEPS = [
  ["Read", "See every use of the word, one line each."],
  ["Name its senses", "Take suggested groups or the dictionary’s senses, or label a few lines."],
  ["Correct", "Each label is saved at once, and all the other lines are judged again."],
  ["Count", "Check a random sample, and download the figures."],
];

export function welcome() {
  const element = make("main", "welcome");
  watch(["word"], () => {
    element.hidden = Boolean(state.word.name);
    if (!element.hidden) fill(element, content());
  });
  return element;
}

function content() {
  const { title, files, words, examples } = state.overview;
  if (source.readOnly) return empty("No uses were found", `${title} has none of the taught words.`);
  if (!files) {
    const remedy = "To study texts here, name them: wsdmeta serve speeches/ --examples senses.csv";
    return empty("The API is running, but no corpus is open", remedy);
  }
  const field = make("input", {
    id: "first-word",
    placeholder: "a word or a phrase",
    required: true,
    autofocus: true,
    autocomplete: "off",
    dir: "auto",
    "aria-label": "Word",
  });
  const form = make("form", "", field, make("button", "primary", "Find its uses"));
  form.onsubmit = (event) => {
    event.preventDefault();
    openWord(field.value);
  };
  const taught = words.slice(0, MOST_WORDS).map((word) => button(word, () => openWord(word)));
  const steps = STEPS.map(([name, text]) => make("li", "", make("b", "", name), text));
  return make(
    "div",
    "",
    make("h1", "", "Which word do you want to study?"),
    make("p", "hint", `“${title}” is open, with ${counted(files, "file")}.`),
    form,
    words.length > 0 && make("p", "taught", `Or go on with ${baseName(examples)}:`, ...taught),
    make("ol", "steps", ...steps),
  );
}
