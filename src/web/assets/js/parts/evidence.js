// The rows of WHY, each with a bar for how hard it pulls p up or down.

import { rows } from "../api.js";
import { isolated } from "../bidi.js";
import { folded, h } from "../dom.js";

/** WHY gives the strongest first. Those after this many are folded away. */
const SHOWN = 5;

export async function evidence({ word, synset, lang }, signal) {
  const pieces = await rows("WHY $word AS $synset LANG $lang", { word, synset, lang }, signal);
  const scale = Math.max(1, ...pieces.map(({ effect }) => Math.abs(effect ?? 0)));
  const pull = (effect) => [
    h(effect < 0 ? "span.pull.against" : "span.pull", { "--share": Math.abs(effect) / scale }),
    h("span.amount", { title: "Effect on the log-odds" }, `${effect < 0 ? "−" : "+"}${Math.abs(effect).toFixed(2)}`),
  ];
  const piece = ({ evidence, detail, effect }) =>
    h("li", h("span", h("strong", `${evidence}: `), h("span.detail", isolated(detail))), effect !== null && pull(effect));
  const list = (some) => h("ul.evidence", some.map(piece));
  const rest = pieces.slice(SHOWN);
  return [list(pieces.slice(0, SHOWN)), rest.length > 0 && folded(`${rest.length} weaker`, () => list(rest))];
}
