// The running estimates beside the review queue.

import { rows } from "../api.js";
import { count, counted, h, percent, section } from "../dom.js";
import { LIKELY, isCalibrated } from "../site.js";
import { figures } from "./lexical.js";

/** Wilson's 95% interval, which stays sensible for a handful of judgments. */
function interval(right, total) {
  const z = 1.96;
  const [middle, spread] = [right + z ** 2 / 2, z * Math.sqrt((right * (total - right)) / total + z ** 2 / 4)];
  return [middle - spread, middle + spread].map((end) => Math.max(0, end) / (total + z ** 2));
}

/** `judged` holds the links of this sitting, each with its `p` before the judgment and whether it was `right`. */
export function sitting(judged) {
  const right = judged.filter((link) => link.right).length;
  const expected = judged.reduce((sum, { p }) => sum + p, 0) / judged.length;
  const [low, high] = interval(right, judged.length);
  const shown = (share) => (judged.length ? percent(share) : "–");
  return section("This sitting",
    figures([["judged", count(judged.length)], ["precision", shown(right / judged.length)], ["mean p", shown(expected)]]),
    h("p.muted",
      judged.length > 0 && `95% interval ${percent(low)} to ${percent(high)}. `,
      "The queue prefers doubtful links, so this is not the precision of the whole."));
}

/** The mean p of the likely links, in which an accepted link counts as 1 and a rejected one not at all. */
export async function whole(lang, signal) {
  const [{ size, precision }] = await rows(`LINKS LANG $lang WHERE p >= ${LIKELY} SELECT count AS size, avg(p) AS precision`, { lang }, signal);
  return section("The wordnet",
    figures([[isCalibrated(lang) ? "expected precision" : "mean p", size ? percent(precision, 2) : "–"]]),
    h("p.muted", `Over ${counted(size, "link")} with p ≥ ${LIKELY}. BUILD LINKS lets the others learn from the judgments.`));
}
