// The search field, a combobox that completes words as they are typed.

import { read, rows } from "../api.js";
import { fill, h, shortcuts } from "../dom.js";
import { ENGLISH, LIKELY, address, site } from "../site.js";
import { text } from "./lexical.js";

const SHOWN = 8;

const input = document.querySelector("#search");
const list = document.querySelector("#completions");
let [options, active, typing] = [[], -1, undefined];

/** Words that start with the text, or failing that are spelled like it; the chosen language before English. */
async function completions(typed, signal) {
  const langs = [site.lang && "$lang", site.stats.has(ENGLISH) && ENGLISH].filter(Boolean);
  for (const by of ["prefix", "spelling"]) {
    const statements = langs.map((lang) => `SEARCH $typed BY ${by} LANG ${lang} LIMIT ${SHOWN}`);
    const found = await read(statements, { typed, lang: site.lang }, signal);
    const room = Math.max(SHOWN / 2, SHOWN - (found[1]?.length ?? 0));
    if (found.flat().length) return [found[0].slice(0, room), found[1] ?? []].flat().slice(0, SHOWN);
  }
  return [];
}

/** The word's page if it is a word, the synset's if it names one, and otherwise the results of a search. */
async function destination(typed) {
  const orNone = (statement) => rows(statement, { typed }).catch(() => []);
  const senses = await orNone("SENSES $typed SELECT DISTINCT lang");
  if (senses.length) return address("word", typed, (senses.find(({ lang }) => lang === site.lang) ?? senses[0]).lang);
  const [named] = await orNone("SYNSET $typed LIMIT 1");
  return named ? address("synset", named.synset) : address("search", typed);
}

function offer(found) {
  options = found;
  const row = ({ href, content }, at) => h("li", { id: `completion-${at}`, role: "option", onclick: () => go(href) }, content);
  fill(list, options.map(row)).hidden = !options.length;
  input.ariaExpanded = String(!list.hidden);
  activate(-1);
}

function activate(at) {
  active = at;
  [...list.children].forEach((option, index) => (option.ariaSelected = String(index === at)));
  if (at < 0) input.removeAttribute("aria-activedescendant");
  else input.setAttribute("aria-activedescendant", list.children[at].id);
}

function close() {
  typing?.abort();
  offer([]);
}

function go(href) {
  input.value = "";
  input.blur();
  location.hash = href;
}

async function complete() {
  const typed = input.value.trim();
  if (!typed) return close();
  typing?.abort();
  const { signal } = (typing = new AbortController());
  activate(-1);
  // The search page reports an error, where there is room for it.
  const words = await completions(typed, signal).catch(() => []);
  if (signal.aborted) return;
  const word = ({ word, lang, lemmas, p, synset }) => ({
    href: address("word", word, lang),
    content: [text(word, lang), h("span.hint", synset && (lang === ENGLISH || p >= LIKELY) && lemmas), h("span.tag", lang)],
  });
  offer([...words.map(word), { href: address("search", typed), content: h("span.hint", "Search spellings and definitions") }]);
}

export function startSearchBox(main) {
  input.addEventListener("input", complete);
  input.addEventListener("blur", close);
  // A click must land before the field loses focus and the list goes.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && options.length) {
      event.preventDefault();
      activate(((active + 1 + step + options.length + 1) % (options.length + 1)) - 1);
    } else if (event.key === "Escape") {
      if (options.length) close();
      else main.focus({ preventScroll: true });
    }
  });
  input.form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const typed = input.value.trim();
    if (typed) go(options[active]?.href ?? (await destination(typed)));
  });
  shortcuts({ "/": () => input.focus() });
}
