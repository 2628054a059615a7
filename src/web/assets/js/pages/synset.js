// A synset: its words in both languages, and its place in the hierarchy.

import { Failure, read, rows } from "../api.js";
import { fill, folded, h, later, section, separated } from "../dom.js";
import { gloss, items, posName, probability, status, synsetLink, wordLink, wordList } from "../parts/lexical.js";
import { ENGLISH, LIKELY, languageName } from "../site.js";

/** Unlikely words after this many are folded away. */
const SHOWN = 8;

/** The relations whose WN-LMF names do not say which way they point. */
const RELATIONS = {
  holo_member: "member of",
  holo_part: "part of",
  holo_substance: "substance of",
  mero_member: "its members",
  mero_part: "its parts",
  mero_substance: "made of",
  domain_topic: "in the topic",
  has_domain_topic: "terms of this topic",
};

/** One level of the hierarchy: English on one side and the other language's likely words on the other. */
function level(step, depth, lang, handle) {
  const words = step.gap ? h("span.gap", { title: "No likely word" }, "gap") : wordList(items(step.words), lang);
  const also = step.also?.length > 0 && h("span.also", "also under ", separated(step.also.map(synsetLink), "; "));
  return h("div.level", { "--depth": Math.min(depth, 14) },
    h("div.english", handle ?? h("span.handle"), h("span", { title: step.gloss }, synsetLink(step), also)),
    lang !== ENGLISH && h("div.other", words));
}

/** The longest way down from a root to `step`. A synset with several hypernyms has the rest in `also`. */
function lineage(step, hypernyms, known = new Map()) {
  if (known.has(step.synset)) return known.get(step.synset);
  // A cycle ends where it meets this entry.
  known.set(step.synset, []);
  const parents = hypernyms.get(step.synset) ?? [];
  const ways = parents.map((parent) => lineage(parent, hypernyms, known));
  const way = ways.reduce((longest, other) => (other.length > longest.length ? other : longest), []);
  known.set(step.synset, [...way, { ...step, also: parents.filter(({ synset }) => synset !== way.at(-1)?.synset) }]);
  return known.get(step.synset);
}

/** The hyponyms of a synset, each of which opens if it has its own. */
async function branches(synset, depth, lang, signal) {
  const statements = ["HYPONYMS $synset LANG $lang", "HYPONYMS $synset | HYPONYMS SELECT DISTINCT of"];
  const [children, parents] = await read(statements, { synset, lang }, signal);
  const opens = new Set(parents.map((row) => row.of));
  return h("ul", children.map((child) => {
    const below = h("div");
    const toggle = () => {
      const open = handle.ariaExpanded !== "true";
      handle.ariaExpanded = String(open);
      fill(below, open && later(branches(child.synset, depth + 1, lang, signal)));
    };
    const handle = h("button.handle", { type: "button", "aria-expanded": "false", "aria-label": `Kinds of ${child.lemmas}`, onclick: toggle });
    return h("li", level(child, depth, lang, opens.has(child.synset) ? handle : undefined), below);
  }));
}

function candidates(links) {
  const list = (links) => h("ul.candidates", links.map((link) => h("li", probability(link.p), wordLink(link.word, link.lang), status(link.status))));
  const cut = Math.max(SHOWN, links.filter(({ p }) => p >= LIKELY).length);
  if (!links.length) return h("p.muted", "No word is linked to this synset.");
  return [list(links.slice(0, cut)), links.length > cut && folded(`${links.length - cut} more`, () => list(links.slice(cut)))];
}

function relations(related, lang) {
  return [...Map.groupBy(related, (step) => step.relation)].map(([relation, steps]) => {
    const distinct = [...new Map(steps.map((step) => [step.synset, step])).values()];
    return [h("h3", RELATIONS[relation] ?? relation.replaceAll("_", " ")), h("div.tree", distinct.map((step) => level(step, 0, lang)))];
  });
}

export async function synsetPage({ subject, lang, signal }) {
  const [self] = await rows("SYNSET $subject LANG $lang LIMIT 1", { subject, lang }, signal);
  if (!self) throw new Failure({ message: "there is no such synset" });
  const statements = [
    "WORDS $synset LANG $lang",
    "HYPERNYMS $synset LANG $lang",
    "HYPERNYMS $synset DEPTH ALL | HYPERNYMS LANG $lang",
    `RELATED $synset LANG $lang WHERE relation NOT IN ("hypernym", "hyponym", "instance_hypernym", "instance_hyponym") LIMIT 200`,
  ];
  const [links, parents, ancestors, related] = await read(statements, { synset: self.synset, lang }, signal);
  const hypernyms = Map.groupBy([...parents, ...ancestors], (step) => step.of);
  const levels = lineage({ ...self, gap: self.words === "" }, hypernyms).map((step, depth) => level(step, depth, lang));
  levels.at(-1).ariaCurrent = "true";
  const below = await branches(self.synset, levels.length, lang, signal);
  const names = [posName(self.pos), self.synset, self.name, self.ili, self.lexfile].filter(Boolean);
  return {
    title: self.lemmas,
    content: [
      h("header.heading.stacked",
        h("h1", wordList(items(self.lemmas), ENGLISH)),
        gloss(self.gloss),
        self.examples && h("p.usage", self.examples),
        h("p.muted", separated(names, " · "))),
      h("div.columns.wide-first",
        h("div",
          section("Hierarchy", h("div.tree.hierarchy", levels, below)),
          related.length > 0 && section("Other relations", relations(related, lang))),
        lang !== ENGLISH && h("div.lead", section(`${languageName(lang)} words`, candidates(links)))),
    ],
  };
}
