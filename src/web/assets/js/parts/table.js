// Any statement's rows as a table, with words and synsets as links.

import { h } from "../dom.js";
import { ENGLISH, address, site } from "../site.js";
import { probability, synsetKey, text, wordLink } from "./lexical.js";

function cell([name, type], value, lang) {
  if (value === null) return h("td");
  if (type === "synset") return h("td", synsetKey(value));
  // Without a language, only a search can tell which word is meant.
  if (type === "word") return h("td", lang ? wordLink(value, lang) : h("a.word", { href: address("search", value), dir: "auto" }, value));
  if (name === "p" && type === "float") return h("td", probability(value));
  if (type === "int" || type === "float") return h("td.number", String(value));
  return h(String(value).length > 32 ? "td.prose" : "td", text(String(value)));
}

export function table({ keyword, columns, rows }) {
  const langAt = columns.findIndex(([, type]) => type === "lang");
  const langOf = (row) => row[langAt] ?? (site.lang ? undefined : ENGLISH);
  const heading = ([name, type]) => h(name !== "p" && ["int", "float"].includes(type) ? "th.number" : "th", { scope: "col" }, name);
  const line = (row) => h("tr", row.map((value, at) => cell(columns[at], value, langOf(row))));
  return h("div.scroller", { tabindex: 0, role: "region", "aria-label": keyword },
    h("table", h("thead", h("tr", columns.map(heading))), h("tbody", rows.map(line))));
}
