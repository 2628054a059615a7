// What the database holds, and words to start from.

import { query, rows } from "../api.js";
import { count, h, later, section } from "../dom.js";
import { figures, wordList } from "../parts/lexical.js";
import { table } from "../parts/table.js";
import { ENGLISH, languageName, languages, site, stat } from "../site.js";

const SHOWN = ["synsets", "lemmas", "senses", "words", "links", "likely links", "sentences", "accepted", "rejected"];

async function ambiguous(lang, signal) {
  const statement = "CLUSTERS LANG $lang WHERE cluster = 2 ORDER BY size DESC | SELECT DISTINCT word LIMIT 16";
  const words = (await rows(statement, { lang }, signal)).map((row) => row.word);
  return words.length > 0 && h("p.starters", h("span.muted", "Words that the corpus uses in several ways"), wordList(words, lang));
}

function language(lang, signal) {
  const known = SHOWN.filter((name) => stat(lang, name));
  return section(languageName(lang),
    figures(known.map((name) => [name, count(stat(lang, name).value)])),
    stat(lang, "sentences") && later(ambiguous(lang, signal)));
}

export async function homePage({ signal }) {
  const { tables } = await query("SOURCES SELECT name, kind, lang, rows", {}, signal);
  const langs = [...languages(), ENGLISH].filter((lang) => site.stats.has(lang));
  return {
    focus: document.querySelector("#search"),
    content: h("div.home",
      h("header.heading", h("h1", "Overview"), h("p.muted", "Type a word in any language of the database, or a synset such as lion.n.01.")),
      langs.map((lang) => language(lang, signal)),
      section("Sources", table(tables[0]))),
  };
}
