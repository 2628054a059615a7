// Building elements. Strings only ever become text nodes or attribute values, so nothing from the database is parsed.

import { isolated } from "./bidi.js";

const isContent = (child) => child != null && child !== false;

function build(element, classes, rest) {
  element.classList.add(...classes);
  const properties = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (isContent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}

/** `h("a.word", { href }, "text", child)`. The properties are attributes, `on…` listeners and `--…` CSS variables. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, rest);
}

/** Like `h`, for SVG. */
export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

/** Replaces an element's children. Arrays are flattened; null and false are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isContent));
  return element;
}

export const separated = (items, separator) => items.flatMap((item, at) => (at ? [separator, item] : [item]));

export const section = (title, ...content) => h("section", h("h2", title), content);

const sentence = (text) => isolated(text.charAt(0).toUpperCase() + text.slice(1));

export const note = (text) => h("p.note", sentence(text));

export function failure(error) {
  return h("div.failure", { role: "alert" }, h("strong", sentence(error.message)), error.remedy && h("p", sentence(error.remedy)));
}

/** Fills an element with what a promise gives, or with its error. */
export async function load(element, content) {
  element.setAttribute("aria-busy", "true");
  try {
    fill(element, await content);
  } catch (error) {
    if (error.name !== "AbortError") fill(element, failure(error));
  }
  element.removeAttribute("aria-busy");
}

/** An element that is filled when a promise settles, so that a slow or failing part does not hold up the rest. */
export function later(content) {
  const element = h("div.later");
  load(element, content);
  return element;
}

/** A disclosure whose content is made when it is first opened. */
export function folded(summary, make) {
  const details = h("details", h("summary", summary));
  details.addEventListener("toggle", () => details.append(later(make())), { once: true });
  return details;
}

/** An element that holds `draw(width)`, drawn again when its width changes, so that labels keep their size. */
export function responsive(draw) {
  const element = h("div.drawing");
  let drawn = 0;
  new ResizeObserver(() => {
    const width = element.clientWidth;
    if (width && width !== drawn) requestAnimationFrame(() => fill(element, draw(width)));
    drawn = width;
  }).observe(element);
  return element;
}

/** Calls `keys[letter]` for a key that is pressed outside a field. On a Persian layout the key's position counts. */
export function shortcuts(keys, signal) {
  const press = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.closest("input, textarea, select")) return;
    const letter = /^[ -~]$/.test(event.key) ? event.key : event.code.replace("Key", "");
    const action = keys[letter.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  };
  document.addEventListener("keydown", press, { signal });
}

export const count = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
