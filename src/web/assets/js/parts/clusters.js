// What the corpus says about a word: its clusters, drawn and then listed with their sentences.

import { read, rows } from "../api.js";
import { counted, folded, h, later, percent, section } from "../dom.js";
import { cloud, hue } from "./cloud.js";
import { example, items, posName, synsetLink, wordList } from "./lexical.js";

const [EXAMPLES, MORE_EXAMPLES, NODES] = [2, 30, 48];

/** `pos = $pos` is never true of an untagged word. */
const isPos = (column, pos) => (pos ? `${column} = $pos` : `${column} IS NULL`);

async function graph(clusters, signal) {
  const [{ word, lang, pos }] = clusters;
  const neighbours = await rows(`CLOUD $word LANG $lang WHERE ${isPos("of_pos", pos)} LIMIT 1000`, { word, lang, pos }, signal);
  const near = new Map(neighbours.map((row) => [row.word, items(row.nearest)[0]]));
  const telling = new Set(clusters.flatMap((cluster) => items(cluster.words)));
  const withNodes = (cluster) => {
    const others = neighbours.filter((row) => row.cluster === cluster.cluster && !telling.has(row.word));
    const words = [...new Set([...items(cluster.words), ...others.map((row) => row.word)])];
    const nodes = words.slice(0, Math.min(12, Math.ceil(NODES / clusters.length)));
    return { ...cluster, nodes: nodes.map((word) => ({ word, near: near.get(word) })) };
  };
  return cloud(word, lang, clusters.map(withNodes));
}

function entry(cluster, examples, signal) {
  const { word, lang, pos } = cluster;
  const more = async () => {
    const statement = `EXAMPLES $word LANG $lang WHERE ${isPos("pos", pos)} AND cluster = $cluster LIMIT ${MORE_EXAMPLES} OFFSET ${EXAMPLES}`;
    return h("ul.examples", (await rows(statement, { word, lang, pos, cluster: cluster.cluster }, signal)).map(example));
  };
  return h(`li.cluster.${hue(cluster.cluster)}`,
    h("header",
      h("span.hub", cluster.cluster),
      cluster.synset ? synsetLink(cluster) : h("span.muted", cluster.new_sense ? "fits none of its synsets" : ""),
      h("span.size", `${percent(cluster.share)} · ${counted(cluster.size, "sentence")}`)),
    wordList(items(cluster.words), lang),
    h("ul.examples", examples.filter((row) => row.pos === pos && row.cluster === cluster.cluster).map(example)),
    cluster.size > EXAMPLES && folded("More sentences", more));
}

/** One section for each part of speech that the word has in the corpus. */
export async function corpusSections(word, lang, signal) {
  const statements = ["CLUSTERS $word LANG $lang", `EXAMPLES $word LANG $lang WHERE rank <= ${EXAMPLES}`];
  const [clusters, examples] = await read(statements, { word, lang }, signal);
  if (!clusters.length) return section("In the corpus", h("p.muted", "It does not occur there as a content word."));
  const groups = [...Map.groupBy(clusters, (cluster) => cluster.pos)];
  return groups.map(([pos, own]) =>
    section(pos && groups.length > 1 ? `In the corpus, as ${posName(pos)}` : "In the corpus",
      later(graph(own, signal)),
      h("ol.clusters", own.map((cluster) => entry(cluster, examples, signal)))));
}
