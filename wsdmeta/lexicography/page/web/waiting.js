// What the views that need every line's sense have in common.

/** @import {Child} from "./dom.js" */
import { button, empty, make, refill } from "./dom.js";
import { messageOf } from "./messages.js";
import { show, state, watch } from "./state.js";

/**
 * A view that is made again whenever it is in sight and the answers have changed.
 * @param {string} name
 * @param {(refresh: () => void) => Promise<Child[]>} content
 */
export function judgedView(name, content) {
  const element = make("div", { id: name, className: "page" });
  let shown = "";
  let asked = 0;

  async function refresh() {
    const own = ++asked;
    element.ariaBusy = "true";
    const children = await (whyNot() ??
      content(refresh).catch((error) => [empty("This cannot be shown", messageOf(error))]));
    if (own !== asked) return;
    refill(element, ...children);
    element.ariaBusy = "false";
  }

  watch(["view", "progress", "answers"], () => {
    const { name: word, stamp, isReady } = state.word;
    const wanted = state.view === name ? `${word} ${isReady && stamp}` : "";
    if (wanted && !shown) refill(element, empty("One moment…", ""));
    if (wanted && wanted !== shown) refresh();
    shown = wanted;
  });
  return element;
}

function whyNot() {
  const { found, isReady, isTaught } = state.word;
  const back = button("Go to the lines", () => show("lines"), "primary");
  if (!isReady)
    return [empty("The lines are being judged", "This will appear as soon as all have a sense.")];
  if (!found) return [empty("This word has no lines", "Try another.")];
  return isTaught ? null : [empty("Name some senses first", "This needs at least one.", back)];
}
