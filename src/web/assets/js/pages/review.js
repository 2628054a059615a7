// The review queue: one link at a time, judged from the keyboard.

import { judge, read, rows } from "../api.js";
import { failure, fill, h, later, load, section, separated, shortcuts } from "../dom.js";
import { evidence } from "../parts/evidence.js";
import { example, gloss, items, posName, probability, status, synsetKey, synsetLink, wordLink } from "../parts/lexical.js";
import { sitting, whole } from "../parts/tally.js";
import { languageName, stat } from "../site.js";

const [BATCH, RECENT] = [25, 8];

const identity = ({ word, synset }) => `${synset} ${word}`;

/** The links still to be shown. It outlasts the page, so that a look at a word or a synset loses nothing. */
class Queue {
  waiting = [];
  skipped = new Set();
  /** This sitting's links by identity. */
  judged = new Map();
  /** The last judgments in the database, the newest first, whichever sitting made them. */
  recent = [];

  constructor(lang) {
    this.lang = lang;
  }

  /** Brings `waiting[0]` up to date, and passes over what another tab or process has judged. */
  async refresh() {
    const { lang } = this;
    const manual = "JUDGMENTS LANG $lang WHERE source IS NULL";
    const [{ count }] = await rows(`${manual} SELECT count`, { lang });
    this.recent = (await rows(`${manual} OFFSET $skip`, { lang, skip: Math.max(0, count - RECENT) })).reverse();
    while (this.waiting.length) {
      const [now] = await rows("LINKS LANG $lang WHERE word = $word AND synset = $synset", this.waiting[0]);
      if (now && now.status !== "accepted") return Object.assign(this.waiting[0], now);
      this.waiting.shift();
    }
    const next = await rows("REVIEW LANG $lang LIMIT $size", { lang, size: BATCH + this.skipped.size });
    this.waiting = next.filter((link) => !this.skipped.has(identity(link)));
  }

  async decide(right) {
    const [link] = this.waiting;
    await judge(right ? "accept" : "reject", link);
    this.judged.set(identity(this.waiting.shift()), { ...link, right });
  }

  skip() {
    this.skipped.add(identity(this.waiting.shift()));
  }

  async undo() {
    const [last] = this.recent;
    await judge("undo", last);
    this.judged.delete(identity(last));
    this.waiting.unshift(last);
  }
}

const queues = new Map();

function claim(link, signal) {
  const usage = async () => {
    const [[self], above] = await read(["SYNSET $synset SELECT examples", "HYPERNYMS $synset"], link, signal);
    const names = above.map(({ lemmas }) => items(lemmas).slice(0, 2).join(", "));
    return [self.examples && h("p.usage", self.examples), names.length > 0 && h("p.muted", `Under ${names.join("; ")}`)];
  };
  return h("div.claim", { "data-synset": link.synset },
    h("div", h("p.headword", wordLink(link.word, link.lang)), probability(link.p)),
    h("div.meaning",
      h("p.muted", separated([posName(link.pos), synsetKey(link.synset)], " · ")),
      synsetLink(link),
      gloss(link.gloss),
      later(usage())));
}

function context(link, signal) {
  const rivals = async () => {
    const senses = await rows("SENSES $word LANG $lang WHERE synset != $synset AND NOT inflected LIMIT 5", link, signal);
    const sense = (other) => h("li", { title: other.gloss }, probability(other.p), synsetLink(other), status(other.status));
    return senses.length > 0 && section("Its other senses", h("ul.rivals", senses.map(sense)));
  };
  const sentences = async () => {
    const found = await rows("EXAMPLES $word LANG $lang WHERE pos = $pos OR pos IS NULL LIMIT 4", link, signal);
    return found.length > 0 && section("In the corpus", h("ul.examples", found.map(example)));
  };
  return [
    section("Evidence", later(evidence(link, signal))),
    h("div", later(rivals()), stat(link.lang, "sentences") && later(sentences())),
  ];
}

function recent(judgments) {
  const line = (link) => h("li", wordLink(link.word, link.lang), synsetLink(link), status(link.label ? "accepted" : "rejected"));
  return judgments.length > 0 && section("Last judged", h("ol.recent", judgments.map(line)));
}

export async function reviewPage({ lang, signal }) {
  if (!queues.has(lang)) queues.set(lang, new Queue(lang));
  const queue = queues.get(lang);
  await queue.refresh();

  const [stage, problem, around] = [h("div", { "aria-live": "polite" }), h("div"), h("div.context")];
  const [own, overall, last] = [h("div.sitting"), h("div"), h("div")];
  const card = h("div.card", stage);
  let showing;

  const draw = () => {
    showing?.abort();
    showing = new AbortController();
    const [link, current] = [queue.waiting[0], AbortSignal.any([signal, showing.signal])];
    fill(stage, link ? claim(link, current) : h("p.claim.muted", "No link is left to review."));
    fill(around, link && context(link, current));
    fill(own, sitting([...queue.judged.values()]));
    fill(last, recent(queue.recent));
    load(overall, whole(lang, current));
    for (const { button, name } of actions) button.disabled = name === "undo" ? !queue.recent.length : !link;
  };

  const action = (name, label, act) => {
    const run = async () => {
      // A key that comes early would judge a link that nobody has seen.
      if (card.ariaBusy || button.disabled) return;
      card.ariaBusy = "true";
      try {
        await act();
        await queue.refresh();
        fill(problem);
      } catch (error) {
        fill(problem, failure(error));
      }
      draw();
      card.ariaBusy = null;
    };
    const key = name[0];
    const button = h(`button.${name}`, { type: "button", "aria-keyshortcuts": key, onclick: run }, label, h("kbd", key.toUpperCase()));
    shortcuts({ [key]: run }, signal);
    return { name, button };
  };
  const actions = [
    action("accept", "Accept", () => queue.decide(true)),
    action("reject", "Reject", () => queue.decide(false)),
    action("skip", "Skip", () => queue.skip()),
    action("undo", "Undo", () => queue.undo()),
  ];
  card.append(h("p.actions", actions.map(({ button }) => button)), problem);
  draw();

  return {
    title: "Review",
    content: [
      h("header.heading", h("h1", "Review"), h("p.muted", `Can this ${languageName(lang)} word mean this? Each answer is saved at once.`)),
      h("div.columns.wide-first", h("div", card, around), h("aside.tally", own, overall, last)),
    ],
  };
}
