// Choosing how many links to export, by the precision that is expected of them, and downloading the file.

import { Failure, curve, exported, rows } from "../api.js";
import { count, counted, failure, fill, h, load, note, percent, responsive, section } from "../dom.js";
import { drawCurve, position, sizeAt } from "../parts/curve.js";
import { figures } from "../parts/lexical.js";
import { LIKELY, isCalibrated, languageName } from "../site.js";

const FORMATS = {
  xml: "WN-LMF, for wn",
  tab: "OMW tab, for NLTK",
  json: "Global WordNet JSON-LD",
  ttl: "OntoLex in Turtle",
  csv: "Rows, for a spreadsheet",
  tsv: "Rows, tab-separated",
  jsonl: "Rows, as JSON lines",
  vazhe: "A small vazhe database",
};

const SLICE = `LINKS LANG $lang LIMIT $size
  | SELECT count AS size, avg(p) AS precision, min(p) AS p, count(DISTINCT word) AS words, count(DISTINCT synset) AS synsets`;

async function download(request, name, signal) {
  const { file, notes } = await exported(request, signal);
  const href = URL.createObjectURL(file);
  h("a", { href, download: name }).click();
  signal.addEventListener("abort", () => URL.revokeObjectURL(href));
  return notes.map(note);
}

export async function exportPage({ lang, signal }) {
  const all = await curve(lang, signal);
  if (!all.length) throw new Failure({ message: "there are no links to export", remedy: "ingest a wordnet and a dictionary first" });
  const total = all.at(-1).size;
  // Nobody exports the first few of many, and on this scale they would take a third of the width.
  const points = all.filter(({ size }) => size >= Math.min(1000, 10 ** Math.floor(Math.log10(total) - 1)));
  const measure = isCalibrated(lang) ? "expected precision" : "mean p";

  const size = h("input", { id: "size", type: "number", min: 1, max: total, required: true });
  const slider = h("input", { type: "range", min: 0, max: 1, step: 0.01, "aria-label": "Number of links" });
  const format = h("select", { id: "format" }, Object.entries(FORMATS).map(([value, label]) => h("option", { value }, `${label} (.${value})`)));
  const [summary, statement, outcome] = [h("div"), h("pre.command"), h("div", { role: "status" })];
  let [chosen, mark, counting] = [undefined, undefined, undefined];

  const fileName = () => `${lang}-${size.value}.${format.value}`;
  const describe = () => fill(statement, `EXPORT TOP ${size.value} LANG ${lang} TO "${fileName()}"`);
  const show = (slice) => {
    chosen = slice;
    mark?.(slice);
    const known = (number) => (number === undefined ? "…" : count(number));
    fill(summary, figures([
      ["links", count(slice.size)],
      [measure, percent(slice.precision, 1)],
      ["lowest p", slice.p.toFixed(2)],
      ["words", known(slice.words)],
      ["synsets", known(slice.synsets)],
    ]));
  };
  const choose = (links) => {
    [size.value, slider.ariaValueText] = [links, counted(links, "link")];
    // Several of the slider's steps can mean one size, and it must be able to pass through them.
    if (sizeAt(points, slider.valueAsNumber) !== links) slider.value = position(points, links);
    describe();
    const point = points.find((point) => point.size === links);
    if (point) show(point);
    counting?.abort();
    counting = new AbortController();
    rows(SLICE, { lang, size: links }, AbortSignal.any([signal, counting.signal]))
      .then(([slice]) => show(slice), (error) => error.name === "AbortError" || fill(outcome, failure(error)));
  };
  slider.addEventListener("input", () => choose(sizeAt(points, slider.valueAsNumber)));
  size.addEventListener("input", () => size.validity.valid && choose(size.valueAsNumber));
  format.addEventListener("change", describe);
  choose((points.findLast(({ p }) => p >= LIKELY) ?? points[0]).size);

  const chart = responsive((width) => {
    const drawn = drawCurve(points, width, (links) => links === size.valueAsNumber || choose(links));
    (mark = drawn.mark)(chosen);
    return drawn.drawing;
  });
  const save = (request, name) => load(fill(outcome), download(request, name, signal));
  const submit = (event) => {
    event.preventDefault();
    save({ what: "links", lang, top: size.valueAsNumber, format: format.value }, fileName());
  };
  const caveat = isCalibrated(lang)
    ? "Expected precision is the mean p of the links that are taken. It is the model's own estimate, not a measurement."
    : "These links were built with gibbs or em, where p is a share of the word's uses. It says little of precision; ranked does.";
  return {
    title: "Export",
    content: [
      h("header.heading", h("h1", "Export"), h("p.muted", `The most probable of ${counted(total, `${languageName(lang)} link`)}`)),
      h("div.columns.wide-first",
        section(`Size against ${measure}`,
          summary,
          chart,
          slider,
          h("p.legend", h("span.precision", measure), h("span.least", "lowest p"), h("span.axis", "links, on a logarithmic scale")),
          h("p.muted", caveat)),
        section("File",
          h("form.fields", { onsubmit: submit },
            h("label", "Links", size),
            h("label", "Format", format),
            h("p.actions",
              h("button.primary", "Download"),
              h("button", { type: "button", onclick: () => save({ what: "judgments", lang }, `${lang}-judgments.tsv`) }, "Download judgments"))),
          outcome,
          h("p.muted", "The same file from the vazhe command, where WITH also sets its id and licence:"),
          statement)),
    ],
  };
}
