// What all pages share: their addresses, and the languages of the database.

import { rows } from "./api.js";

export const ENGLISH = "en";

/** The `p` from which the engine takes a link for right. */
export const LIKELY = 0.5;

export const site = {
  /** For each language, its rows of STATS by name. */
  stats: new Map(),
  /** The language that is shown beside English, if the database has one. */
  lang: undefined,
};

export const languages = () => [...site.stats.keys()].filter((lang) => lang !== ENGLISH);

export const stat = (lang, name) => site.stats.get(lang)?.[name];

export async function refresh(signal) {
  const stats = new Map();
  for (const row of await rows("STATS WHERE lang IS NOT NULL", {}, signal)) {
    stats.set(row.lang, { ...stats.get(row.lang), [row.name]: row });
  }
  site.stats = stats;
  if (!languages().includes(site.lang)) site.lang = languages()[0];
}

/** Under the methods other than `ranked`, `p` is a share of the word's uses and says nothing of precision. */
export const isCalibrated = (lang) => !/\b(gibbs|em)\b/.test(stat(lang, "links")?.detail ?? "");

const names = new Intl.DisplayNames("en", { type: "language" });
export const languageName = (lang) => names.of(lang);

/** Such as `#/word/شیر?lang=fa`. */
export function address(page, subject, lang = site.lang) {
  return `#/${page}${subject ? `/${encodeURIComponent(subject)}` : ""}${lang ? `?lang=${encodeURIComponent(lang)}` : ""}`;
}

export function route() {
  const [, page, subject = "", options] = /^#?\/?([^/?]*)(?:\/([^?]*))?(.*)$/.exec(location.hash);
  return { page, subject: decodeURIComponent(subject), lang: new URLSearchParams(options).get("lang") ?? undefined };
}
