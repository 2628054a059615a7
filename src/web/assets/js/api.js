// The server's four calls. Paths are relative, so each carries the token that is in the page's address.

/** An error that the server explained, with a `remedy` and the `spot` in the script where it has them. */
export class Failure extends Error {
  constructor({ message, remedy, spot }) {
    super(message);
    Object.assign(this, { remedy, spot });
  }
}

async function post(call, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`api/${call}`, { method: "POST", headers, body: JSON.stringify(body), signal }).catch(() => {
    signal?.throwIfAborted();
    throw new Failure({ message: "the server does not answer", remedy: "start it again and open the address it prints" });
  });
  if (response.ok) return response;
  const explained = response.headers.get("Content-Type") === "application/json";
  throw new Failure(explained ? await response.json() : { message: await response.text() });
}

/** Runs reads. Gives `notes`, and for each statement a table of `columns` and `rows`. */
export async function query(script, params = {}, signal) {
  const texts = Object.entries(params).map(([name, value]) => [name, String(value)]);
  return (await post("query", { script, params: Object.fromEntries(texts) }, signal)).json();
}

/** Runs reads, and gives each one's rows as objects. */
export async function read(statements, params, signal) {
  const { tables } = await query(statements.join(";"), params, signal);
  if (tables.some(({ truncated }) => truncated)) {
    throw new Failure({ message: "this is more than the explorer shows at once", remedy: "ask for it with the vazhe command" });
  }
  return tables.map(({ columns, rows }) => rows.map((row) => Object.fromEntries(columns.map(([name], at) => [name, row[at]]))));
}

/** The rows of one read, as objects. */
export async function rows(statement, params, signal) {
  return (await read([statement], params, signal))[0];
}

/** `verdict` is accept, reject or undo. */
export async function judge(verdict, { word, synset, lang }) {
  await post("judge", { verdict, word, synset, lang });
}

/** For rising sizes, the mean and the least `p` of that many most probable links. */
export async function curve(lang, signal) {
  return (await post("curve", { lang }, signal)).json();
}

export async function exported(request, signal) {
  const response = await post("export", request, signal);
  return { file: await response.blob(), notes: decodeURIComponent(response.headers.get("Vazhe-Notes")).split("\n") };
}
