// The query console. The script is part of the address, so a result can be reloaded and gone back to.

import { query, rows } from "../api.js";
import { isolated } from "../bidi.js";
import { counted, failure, fill, folded, h, load, note } from "../dom.js";
import { table } from "../parts/table.js";
import { address } from "../site.js";

/** One line of a script, with the spot at fault marked. */
function excerpt([before, spot, after]) {
  return h("pre.spot", isolated(before.split("\n").at(-1)), h("mark", spot || " "), isolated(after.split("\n")[0]));
}

async function results(script, signal) {
  try {
    const { tables, notes } = await query(script, {}, signal);
    const size = ({ rows, truncated }) =>
      truncated ? `the first ${counted(rows.length, "row")}; the vazhe command gives them all` : counted(rows.length, "row");
    return [
      notes.map(note),
      tables.map((result) => h("section", h("h2", result.keyword, h("span.aside", size(result))), table(result))),
    ];
  } catch (error) {
    if (!error.spot) throw error;
    const message = failure(error);
    message.firstChild.after(excerpt(error.spot));
    return message;
  }
}

async function reference(use, signal) {
  // Whatever writes or touches a file is the command line's.
  const reads = (await rows("HELP", {}, signal)).filter(({ syntax }) => !/"path"|^(ACCEPT|REJECT|UNDO|BUILD|DROP|REPAIR|VERIFY)/.test(syntax));
  return h("ul.reference", reads.map(({ summary, example }) =>
    h("li", h("button.statement", { type: "button", onclick: () => use(example) }, example), h("span.muted", summary))));
}

export function consolePage({ subject, lang, signal }) {
  const editor = h("textarea", {
    rows: 3, dir: "ltr", spellcheck: "false", autocapitalize: "off", "aria-label": "Statements",
    placeholder: `LINKS LANG ${lang} WHERE p > 0.9 LIMIT 20`,
  }, subject);
  const output = h("div.output", { "aria-live": "polite" });
  let running;

  const run = () => {
    running?.abort();
    running = new AbortController();
    const script = editor.value.trim() ? editor.value : (editor.value = editor.placeholder);
    if (location.hash !== address("query", script)) history.pushState(null, "", address("query", script));
    load(fill(output), results(script, AbortSignal.any([signal, running.signal])));
  };
  const use = (script) => {
    editor.value = script;
    editor.focus();
    run();
  };
  editor.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    run();
  });

  const help = folded("Statements and examples", () => reference(use, signal));
  help.open = !subject;
  if (subject) load(output, results(subject, signal));
  return {
    title: "Query",
    focus: editor,
    content: h("div.console",
      h("header.heading", h("h1", "Query"), h("p.muted", "Reads only. Statements that write or name a file run in the vazhe command.")),
      editor,
      h("p.actions", h("button.primary", { type: "button", onclick: run }, "Run"), h("span.muted", h("kbd", "Ctrl"), " ", h("kbd", "Enter"))),
      output,
      help),
  };
}
