// The list of the word's senses, and the dialogs that change them.

/** @import {Sense} from "./types.js" */
import { colourOf, named } from "./colours.js";
import { offerDictionary } from "./dictionary.js";
import { button, counted, key, make, number, percent, refill, select } from "./dom.js";
import { offerGroups } from "./groups.js";
import { filterBy } from "./listing.js";
import { dialog, say } from "./messages.js";
import { change } from "./session.js";
import { NO_SENSE, show, source, state, watch } from "./state.js";

export function senses() {
  const element = make("aside", { id: "senses", "aria-label": "Senses" });
  watch(["answers", "listing"], () => refill(element, ...content()));
  return element;
}

function content() {
  const { word } = state;
  /** @type {Map<string, number>} */
  const counts = new Map();
  let total = 0;
  for (const sense of word.answers.sense) {
    if (sense) counts.set(sense, (counts.get(sense) ?? 0) + 1);
    if (sense) total += 1;
  }
  const none = { name: NO_SENSE, definition: "Fits none of these senses", examples: 0 };
  const listed = word.isTaught || counts.has(NO_SENSE) ? [...word.senses, none] : [];
  const items = listed.map((sense, index) =>
    item(sense, index, counts.get(sense.name) ?? 0, total),
  );
  const actions = [
    button("Suggest groups", () => offerGroups(word.isTaught ? NO_SENSE : null)),
    button("From the dictionary", offerDictionary),
    button("Define a sense", () => edit(null)),
  ];
  return [
    make("h2", "", word.isTaught ? "Senses, as tagged" : "Senses"),
    items.length ? make("ul", "", ...items) : make("p", "hint", "This word has no senses yet."),
    !source.readOnly && word.found > 0 && make("div", "actions", ...actions),
  ];
}

/**
 * @param {Sense} sense
 * @param {number} index
 * @param {number} count
 * @param {number} total
 */
function item(sense, index, count, total) {
  const isNone = sense.name === NO_SENSE;
  const isChosen = state.word.filters.sense === sense.name;
  const share = total ? count / total : 0;
  const bar = make("span", "");
  bar.style.width = percent(share, 1);
  bar.style.background = colourOf(sense.name);
  const digit = isNone ? "0" : index < 9 && `${index + 1}`;
  const taught = sense.examples > 0 && counted(sense.examples, "example");
  const choose = make(
    "button",
    {
      className: "sense",
      title: isChosen ? "Show all the lines" : "Show only these lines",
      "aria-pressed": String(isChosen),
      "data-key": `sense ${sense.name}`,
    },
    make("span", "name", !source.readOnly && digit && key(digit), named(sense.name)),
    make("span", "count", number(count)),
    make("span", "share", bar),
    make("span", "figures", [percent(share), taught].filter(Boolean).join(" · ")),
    make("span", { className: "definition", dir: "auto" }, sense.definition),
  );
  choose.onclick = () => {
    show("lines");
    filterBy({ sense: isChosen ? "" : sense.name, moved: false });
  };
  const canEdit = !source.readOnly && !isNone;
  return make(
    "li",
    "",
    choose,
    canEdit && button("Edit", () => edit(sense), "quiet edit", `Edit ${sense.name}`),
  );
}

/** @param {Sense | null} sense */
function edit(sense) {
  const name = make("input", { value: sense?.name ?? "", required: true, dir: "auto" });
  const definition = make("input", {
    value: sense?.definition ?? "",
    required: !sense,
    dir: "auto",
  });
  const body = [
    make("label", "field", "Name", name),
    make("label", "field", "Definition", definition),
    make("p", "hint", "A definition teaches as one example does."),
  ];
  const submit = () =>
    change("describe", {
      sense: sense?.name ?? name.value,
      name: name.value,
      definition: definition.value,
    });
  const title = sense ? `Edit “${sense.name}”` : "Define a sense";
  const element = dialog({ title, body, action: "Save", submit });
  if (sense) element.querySelector(".body")?.append(further(sense, () => element.close()));
}

/**
 * What else can be done to a sense. Each is done at once.
 * @param {Sense} sense
 * @param {() => void} close
 */
function further({ name, examples }, close) {
  const names = () => state.word.senses.map((sense) => sense.name);
  /**
   * @param {Promise<boolean>} saved
   * @param {string} message
   */
  const finish = async (saved, message) => {
    if (!(await saved)) return;
    close();
    say(`${message} Undo takes that back.`);
  };
  /** @param {number} step */
  const move = (step) => {
    const order = names().filter((other) => other !== name);
    order.splice(Math.max(0, names().indexOf(name) + step), 0, name);
    change("reorder", { senses: order });
  };
  /** @type {[string, string][]} */
  const others = [...names(), NO_SENSE].filter((x) => x !== name).map((other) => [other, other]);
  const target = select("Merge into", others, "", () => {});
  const merge = () =>
    finish(
      change("describe", { sense: name, name: target.value }),
      `Merged into “${target.value}”.`,
    );
  const split = () => {
    close();
    offerGroups(name);
  };
  const remove = () =>
    finish(
      change("delete", { sense: name }),
      `Deleted “${name}” and ${counted(examples, "label")}.`,
    );
  return make(
    "div",
    "further",
    make("div", "actions", button("Merge into", merge), target),
    make(
      "div",
      "actions",
      button("Move up", () => move(-1)),
      button("Move down", () => move(1)),
      button("Split…", split),
      button("Delete", remove, "danger"),
    ),
  );
}
