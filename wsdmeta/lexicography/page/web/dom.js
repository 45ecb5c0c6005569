// Making elements. A corpus reaches the page only as text nodes, never as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * `properties` are the element's own, except that names with a hyphen are attributes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | (Partial<HTMLElementTagNameMap[Tag]> & {[name: `${string}-${string}`]: string})} properties or its classes
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = "", ...children) {
  const element = document.createElement(tag);
  const given = typeof properties === "string" ? { className: properties } : properties;
  for (const [name, value] of Object.entries(given)) {
    if (name.includes("-")) element.setAttribute(name, String(value));
    else if (value !== "") Reflect.set(element, name, value);
  }
  return fill(element, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child != null));
  return element;
}

/**
 * As `fill`. If the focus was on an element that has a `data-key`, its successor gets it.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function refill(element, ...children) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const key = focused?.getAttribute("data-key");
  fill(element, ...children);
  for (const other of key ? element.querySelectorAll("[data-key]") : []) {
    if (other instanceof HTMLElement && other.dataset.key === key) other.focus();
  }
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, ...children);
}

/**
 * @param {Child} label
 * @param {() => unknown} action
 * @param {string} [className]
 * @param {string} [title]
 */
export function button(label, action, className = "", title = "") {
  const element = make("button", { type: "button", className, title, onclick: action }, label);
  element.dataset.key = title || element.textContent || "";
  return element;
}

/**
 * A menu of values, each with its label.
 * @param {string} name
 * @param {[string, string][]} choices
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
export function select(name, choices, chosen, choose) {
  const options = choices.map(
    ([value, label]) => new Option(label, value, false, value === chosen),
  );
  const element = make("select", { "aria-label": name, "data-key": name }, ...options);
  element.onchange = () => choose(element.value);
  return element;
}

/**
 * @param {Child[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows, id = "") {
  const head = make("tr", "", ...headings.map((cell) => make("th", { scope: "col" }, cell)));
  const body = rows.map((cells) => make("tr", "", ...cells.map((cell) => make("td", "", cell))));
  const element = make("table", { id }, make("thead", "", head), make("tbody", "", ...body));
  return make("div", { className: "scroll", tabIndex: 0 }, element);
}

/**
 * A use in its running text.
 * @param {readonly string[]} parts the text before it, the use, and the text after it
 */
export function passage([before, hit, after], className = "") {
  const properties = { className: `passage ${className}`, dir: directionOf(hit) };
  return make("p", properties, before, make("mark", "", hit), after);
}

/** @param {string} text */
export function directionOf(text) {
  return /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/.test(text) ? "rtl" : "ltr";
}

/**
 * What a view says when it has nothing to show, and what to do about it.
 * @param {string} heading
 * @param {string} text
 * @param {Child[]} actions
 */
export function empty(heading, text, ...actions) {
  const buttons = make("div", "actions", ...actions);
  return make("div", "empty", make("h2", "", heading), make("p", "", text), buttons);
}

/** @param {string} name */
export const key = (name) => make("kbd", "", name);

/** @param {number} n */
export const number = (n, decimals = 0) =>
  n.toLocaleString("en", { maximumFractionDigits: decimals });

/** @param {number} n */
export const rate = (n) =>
  n.toLocaleString("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 });

/** @param {number} share */
export const percent = (share, decimals = 0) => `${(100 * share).toFixed(decimals)}%`;

/**
 * @param {number} n
 * @param {string} noun
 */
export const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {string} path */
export const baseName = (path) => path.split(/[\\/]/).at(-1) ?? path;
