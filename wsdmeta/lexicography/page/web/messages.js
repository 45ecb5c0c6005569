// What the page tells the user: passing messages, standing banners and dialogs.

/** @import {Child} from "./dom.js" */
import { button, fill, make } from "./dom.js";

const SHOWN_MILLISECONDS = 6000;

export const toast = make("div", { id: "toast", role: "status" });
export const banners = make("div", { id: "banners", role: "alert" });

/** @type {Map<string, HTMLElement>} */
const standing = new Map();
let timer = 0;

/** @param {string} text */
export function say(text) {
  fill(toast, make("p", "", text));
  clearTimeout(timer);
  timer = setTimeout(() => fill(toast), SHOWN_MILLISECONDS);
}

/**
 * Show a banner until it is dismissed. With no text, take that of this name away.
 * @param {string} name
 * @param {string} text
 * @param {Child[]} actions in place of the one that dismisses it
 */
export function banner(name, text, ...actions) {
  if (standing.get(name)?.firstChild?.textContent === text) return;
  standing.get(name)?.remove();
  standing.delete(name);
  if (!text) return;
  const buttons = actions.length ? actions : [button("Dismiss", () => banner(name, ""))];
  const element = make("div", `banner ${name}`, make("p", "", text), ...buttons);
  standing.set(name, element);
  banners.append(element);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Show an error in the open dialog, or else above the page.
 * @param {unknown} error
 */
export function complain(error) {
  const inDialog = document.querySelector("dialog[open] .complaint");
  if (inDialog) inDialog.textContent = messageOf(error);
  else banner("error", messageOf(error));
}

/**
 * Open a dialog. It closes once `submit` has returned true.
 * @param {object} parts
 * @param {string} parts.title
 * @param {Child[]} parts.body
 * @param {string} [parts.action] the label of the button that submits it
 * @param {() => Promise<boolean>} [parts.submit]
 * @param {Child[]} [parts.others] further buttons
 * @param {boolean} [parts.isWide]
 */
export function dialog({ title, body, action, submit, others = [], isWide = false }) {
  const element = make("dialog", { className: isWide ? "wide" : "", "aria-label": title });
  const cancel = button(action ? "Cancel" : "Close", () => element.close());
  const confirm = action ? make("button", { type: "submit", className: "primary" }, action) : null;
  const form = make(
    "form",
    "",
    make("h2", "", title),
    make("div", "body", ...body),
    make("p", { className: "complaint", role: "alert" }),
    make("div", "actions", ...others, make("span", "spacer"), cancel, confirm),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (await submit?.()) element.close();
  };
  element.onclose = () => element.remove();
  document.body.append(fill(element, form));
  element.showModal();
  return element;
}
