// A word: its senses with their evidence on one side, and its use in the corpus on the other.

import { judge, read } from "../api.js";
import { counted, failure, fill, folded, h, later, section, separated } from "../dom.js";
import { corpusSections } from "../parts/clusters.js";
import { evidence } from "../parts/evidence.js";
import { gloss, items, posName, probability, status, synsetKey, synsetLink, text, wordList } from "../parts/lexical.js";
import { ENGLISH, LIKELY, address, languageName, site, stat } from "../site.js";

/** Unlikely senses after this many are folded away. */
const SHOWN = 8;

async function readSenses(word, lang, signal) {
  if (!site.stats.has(ENGLISH)) return { senses: [], rejected: [], synonyms: new Map() };
  const statements = [
    "SENSES $word LANG $lang",
    "SENSES $word LANG $lang | SYNSET LANG $other SELECT synset, words",
    "JUDGMENTS LANG $lang WHERE word = $word AND label = 0",
  ];
  const [senses, synsets, rejected] = await read(statements, { word, lang, other: site.lang ?? ENGLISH }, signal);
  return { senses, rejected, synonyms: new Map(synsets.map((row) => [row.synset, items(row.words)])) };
}

/** The row of a sense, which records a judgment and then shows the link as it has become. */
function senseRow(sense, { word, synonyms, signal }) {
  const row = h("li.sense", { "data-synset": sense.synset });
  const decide = async (verdict) => {
    if (row.ariaBusy) return;
    row.ariaBusy = "true";
    try {
      await judge(verdict, sense);
      const [[now]] = await read(["LINKS LANG $lang WHERE word = $word AND synset = $synset"], sense, signal);
      draw(now ?? { ...sense, status: verdict === "reject" ? "rejected" : "withdrawn" }).querySelector("button")?.focus();
    } catch (error) {
      row.append(failure(error));
    }
    row.ariaBusy = null;
  };
  const button = (verdict, label) => h(`button.quiet.${verdict}`, { type: "button", onclick: () => decide(verdict) }, label);
  const draw = (link) => {
    const [isGiven, isGone] = [link.lang === ENGLISH, ["rejected", "withdrawn"].includes(link.status)];
    const isJudged = ["accepted", "rejected"].includes(link.status);
    const others = (synonyms.get(link.synset) ?? []).filter((other) => isGiven || other !== link.word);
    const facts = [
      link.pos && posName(link.pos),
      synsetKey(link.synset),
      link.word !== word && sense.inflected && h("span", "of ", text(link.word, link.lang)),
    ];
    row.classList.toggle("gone", isGone);
    return fill(row,
      h("div.margin", !isGone && probability(link.p)),
      h("div",
        h("header", synsetLink(link), !isGiven && status(link.status)),
        gloss(link.gloss),
        others.length > 0 && h("p.synonyms", h("span.muted", isGiven ? languageName(site.lang) : "also"), wordList(others, site.lang)),
        h("footer",
          h("span.facts", separated(facts.filter(Boolean), " · ")),
          !isGiven && h("span.verdicts", isJudged ? button("undo", "Undo") : [button("accept", "Accept"), button("reject", "Reject")])),
        !isGiven && !isGone && folded("Evidence", () => evidence(link, signal))));
  };
  return draw(sense);
}

export async function wordPage({ subject: word, lang, signal }) {
  const { senses, rejected, synonyms } = await readSenses(word, lang, signal);
  const list = (links) => h("ol.senses", links.map((link) => senseRow(link, { word, synonyms, signal })));
  const likely = senses.filter(({ p }) => p >= LIKELY).length;
  const cut = Math.max(SHOWN, likely);
  const facts = [languageName(lang), ...new Set(senses.map(({ pos }) => posName(pos)))];
  if (senses.length) facts.push(lang === ENGLISH ? counted(likely, "sense") : `${likely} likely of ${counted(senses.length, "candidate")}`);
  const hasCorpus = Boolean(stat(lang, "sentences"));
  return {
    title: word,
    content: [
      h("header.heading", h("h1.headword", text(word, lang)), h("p.muted", facts.join(" · "))),
      h(hasCorpus ? "div.columns" : "div.column",
        h("div",
          section("Senses",
            list(senses.slice(0, cut)),
            senses.length > cut && folded(`${counted(senses.length - cut, "more candidate")}`, () => list(senses.slice(cut))),
            !senses.length && h("p.muted", "It has no senses here. ", h("a", { href: address("search", word) }, "Search for words like it."))),
          rejected.length > 0 && section("Rejected", list(rejected.map((link) => ({ ...link, status: "rejected" }))))),
        hasCorpus && later(corpusSections(word, lang, signal))),
    ],
  };
}
