// All that a search finds: words by their start and by their spelling, and synsets by their definitions.

import { read } from "../api.js";
import { h, section } from "../dom.js";
import { gloss, probability, synsetLink, text, wordLink } from "../parts/lexical.js";
import { ENGLISH, site } from "../site.js";

const SHOWN = 40;

export async function searchPage({ subject, lang, signal }) {
  const statements = ["BY prefix", "BY spelling", ...(site.stats.has(ENGLISH) ? ["BY gloss LANG $lang"] : [])];
  const found = await read(statements.map((by) => `SEARCH $subject ${by} LIMIT ${SHOWN + 1}`), { subject, lang }, signal);
  const [starting, alike, defined = []] = found;
  const isNew = (row) => !starting.some(({ word, lang }) => word === row.word && lang === row.lang);

  const sense = (row) => h("div", h("p", synsetLink(row), " ", row.word && row.lang !== ENGLISH && probability(row.p)), gloss(row.gloss));
  const hit = (row) => h("li", h("span", row.word && wordLink(row.word, row.lang)), row.synset && sense(row));
  const hits = (title, rows) => rows.length > 0 &&
    section(rows.length > SHOWN ? `${title} · the first ${SHOWN}` : title, h("ul.hits", rows.slice(0, SHOWN).map(hit)));
  return {
    title: subject,
    content: h("div.results",
      h("header.heading", h("h1", "Search for ", text(subject))),
      hits("Words that start so", starting),
      hits("Near spellings", alike.filter(isNew)),
      hits("In definitions", defined),
      !found.flat().length && h("p.muted", "No word or definition matches.")),
  };
}
