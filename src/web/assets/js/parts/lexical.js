// How words, synsets and probabilities are shown, wherever they appear.

import { direction } from "../bidi.js";
import { h, separated } from "../dom.js";
import { LIKELY, address, site } from "../site.js";

const POS = { n: "noun", v: "verb", a: "adjective", r: "adverb" };
export const posName = (pos) => POS[pos] ?? "untagged";

/** Text in its own direction, which cannot reorder what is around it. */
export const text = (content, lang) => h("bdi", { lang, dir: direction(content) }, content);

export const wordLink = (word, lang) => h("a.word", { href: address("word", word, lang), lang, dir: direction(word) }, word);

/** The items of a column such as `words` or `lemmas`. */
export const items = (joined) => (joined ? joined.split(", ") : []);

/** A list of words, which runs from the right if they do. */
export function wordList(words, lang) {
  const dir = direction(words.join());
  const comma = dir === "rtl" && /\p{sc=Arabic}/u.test(words.join()) ? "، " : ", ";
  return h("bdi.words", { lang, dir }, separated(words.map((word) => wordLink(word, lang)), comma));
}

export const synsetLink = ({ synset, lemmas }) => h("a.lemmas", { href: address("synset", synset, site.lang) }, lemmas ?? synset);

export const synsetKey = (synset) => h("a.key", { href: address("synset", synset, site.lang) }, synset);

export const gloss = (definition) => h("p.gloss", definition);

export function probability(p) {
  // Only a certain link may read 1.00.
  const figure = (p < 1 ? Math.min(p, 0.99) : p).toFixed(2);
  return h(`span.probability${p >= LIKELY ? ".likely" : ""}`, { title: `p = ${p}` }, h("span.figure", figure), h("span.bar", { "--share": p }));
}

/** A link's status, unless it is merely estimated. */
export const status = (name) => name !== "estimated" && h(`span.badge.${name}`, name);

/** A row of EXAMPLES. `marked` is the sentence with two brackets added, and the sentence may have brackets of its own. */
export function example({ marked, sentence, lang, source, line }) {
  let [open, close] = [0, marked.length - 1];
  if (marked.length === sentence.length + 2) {
    while (open < sentence.length && marked[open] === sentence[open]) open++;
    while (close > open && marked[close] === sentence[close - 2]) close--;
  }
  if (marked[open] !== "[" || marked[close] !== "]") {
    close = marked === sentence ? -1 : marked.indexOf("]");
    open = marked.lastIndexOf("[", close);
  }
  const parts = open < 0 || close < open ? sentence : [marked.slice(0, open), h("mark", marked.slice(open + 1, close)), marked.slice(close + 1)];
  return h("li.example", { lang, dir: direction(sentence), title: `${source}, line ${line}` }, parts);
}

/** Labelled numbers, from pairs of a label and a value. */
export const figures = (pairs) => h("dl.figures", pairs.map(([label, value]) => h("div", h("dt", label), h("dd", value))));
