// Shows the page that the address names. A page is a function from its address to its title and content.

import { Failure } from "./api.js";
import { failure, fill, h } from "./dom.js";
import { consolePage } from "./pages/console.js";
import { exportPage } from "./pages/export.js";
import { homePage } from "./pages/home.js";
import { reviewPage } from "./pages/review.js";
import { searchPage } from "./pages/search.js";
import { synsetPage } from "./pages/synset.js";
import { wordPage } from "./pages/word.js";
import { startSearchBox } from "./parts/searchbox.js";
import { ENGLISH, address, languageName, languages, refresh, route, site } from "./site.js";

const PAGES = new Map([
  ["", homePage],
  ["search", searchPage],
  ["word", wordPage],
  ["synset", synsetPage],
  ["review", reviewPage],
  ["query", consolePage],
  ["export", exportPage],
]);

const main = document.querySelector("main");
const chooser = document.querySelector("#language");
let visit;

async function show() {
  // Ends the queries and the key bindings of the page before.
  visit?.abort();
  const { signal } = (visit = new AbortController());
  main.setAttribute("aria-busy", "true");
  const { title, content, focus = main } = await build(signal).catch((error) => ({ content: failure(error) }));
  if (signal.aborted) return;
  // The isolates keep a right-to-left word from pulling the rest of the title round.
  document.title = title ? `\u2068${title}\u2069 · vazhe` : "vazhe";
  fill(main, content).removeAttribute("aria-busy");
  window.scrollTo(0, history.state?.scroll ?? 0);
  if (!document.activeElement.matches("#search")) focus.focus({ preventScroll: true });
}

async function build(signal) {
  await refresh(signal);
  const { page, subject, lang } = route();
  if (languages().includes(lang)) site.lang = lang;
  drawMasthead(page);
  if (!PAGES.has(page)) throw new Failure({ message: "there is no such page" });
  return PAGES.get(page)({ subject, lang: lang ?? site.lang ?? ENGLISH, signal });
}

function drawMasthead(page) {
  for (const link of document.querySelectorAll("[data-page]")) {
    link.href = address(link.dataset.page);
    link.ariaCurrent = link.dataset.page === page ? "page" : null;
  }
  fill(chooser, languages().map((lang) => h("option", { value: lang, selected: lang === site.lang }, languageName(lang))));
  chooser.hidden = languages().length < 2;
}

chooser.addEventListener("change", () => {
  const { page, subject } = route();
  site.lang = chooser.value;
  // A word stays in its own language.
  if (page !== "word") location.hash = address(page, subject);
  else if (route().lang === ENGLISH) show();
  else location.hash = address("");
});

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("theme") ?? "";
document.querySelector("#theme").addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = system === "dark" ? "light" : "dark";
  root.dataset.theme = root.dataset.theme === other ? "" : other;
  localStorage.setItem("theme", root.dataset.theme);
});

history.scrollRestoration = "manual";
window.addEventListener("scrollend", () => history.replaceState({ scroll: window.scrollY }, ""));
window.addEventListener("hashchange", show);
startSearchBox(main);
show();
