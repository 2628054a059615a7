// Text that mixes scripts of both directions.

const RIGHT_TO_LEFT = String.raw`[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]`;
const LETTER = new RegExp(RIGHT_TO_LEFT, "u");
const PHRASE = new RegExp(String.raw`${RIGHT_TO_LEFT}(?:[\p{M}\u200c\u200d ]*${RIGHT_TO_LEFT})*\p{M}*`, "gu");

/** That of most of the letters. `dir="auto"` goes by the first, and so turns round a Persian sentence that starts with a Latin name. */
export function direction(text) {
  const letters = text.match(/\p{L}/gu) ?? [];
  return 2 * letters.filter((letter) => LETTER.test(letter)).length > letters.length ? "rtl" : "ltr";
}

/** An English message with its right-to-left phrases isolated, so that lists and numbers among them keep their order. */
export const isolated = (message) => message.replace(PHRASE, "\u2067$&\u2069");
