"""Counting, sampling and clustering."""

import csv
import json
import re
import sys
from collections import defaultdict
from pathlib import Path

import duckdb
import igraph
import networkx
import numpy as np
from chinese_whispers import chinese_whispers
from sklearn.feature_extraction.text import CountVectorizer

from . import text
from .bench import Bench, agree, best, compare, compare_header, process

SAMPLER_STAGES = ("counting co-occurrences", "preparing the sampler", "sampling senses")


def run(bench: Bench) -> None:
    compare_header()
    sampler(bench)
    counts(bench)
    gangplank(bench)
    induce(bench)


def sampler(bench: Bench) -> None:
    folder, tools, db = bench.data / "fi", bench.data.parent / "tools", bench.fresh("fi.db")
    baseline = process(sys.executable, tools / "baseline_gibbs.py", folder)
    theirs = sum(map(float, re.findall(r"(?:prepare|sweeps) ([\d.]+) s", baseline.stderr)))
    bench.vazhe(db, f'INGEST WORDNET "{bench.data}/wordnet/pwn30"')
    script = f"""INGEST DICTIONARY "{folder}/dictionary.tsv" LANG fi; INGEST CORPUS "{folder}/corpus" LANG fi;
                 BUILD LINKS WITH method = gibbs"""
    stages = bench.engine("stages", db, script)

    def precision(links: str) -> float:
        (bench.work / "links.tsv").write_text(links)
        scores = process(sys.executable, tools / "score_links.py", folder, bench.work / "links.tsv", "--json")
        return float(json.loads(scores.stdout)["precision@10000"])

    agree("precision", precision(bench.vazhe(db, "LINKS LANG fi").stdout) > precision(baseline.stdout) - 0.02, True)
    compare(
        "PMI, preparation and 100 Gibbs sweeps, Finnish",
        "NumPy baseline",
        theirs,
        sum(stages[s] for s in SAMPLER_STAGES),
    )


def counts(bench: Bench) -> None:
    path, word = text.content_words(bench.work / "content.txt", 10_000_000), "harbor"

    def with_scikit_learn() -> dict[str, int]:
        vectoriser = CountVectorizer(
            binary=True, lowercase=False, token_pattern=None, tokenizer=lambda s: s[:-2].split()
        )
        with path.open() as lines:
            matrix = vectoriser.fit_transform(lines).astype(np.int32)
        shared = (matrix.T @ matrix).tocsr()[vectoriser.vocabulary_[word]]
        return dict(zip(vectoriser.get_feature_names_out()[shared.indices], shared.data.tolist(), strict=True))

    def with_duckdb() -> dict[str, int]:
        db = duckdb.connect()
        db.execute(
            """CREATE TABLE tokens AS SELECT id, unnest(list_distinct(string_split(rtrim(line, '.'), ' '))) AS word
               FROM (SELECT row_number() OVER () AS id, line
                     FROM read_csv(?, columns = {'line': 'TEXT'}, header = false))""",
            [str(path)],
        )
        db.execute(
            """CREATE TABLE words AS SELECT word, (row_number() OVER ())::INT n FROM (SELECT DISTINCT word FROM tokens);
               CREATE TABLE ids AS SELECT id, n FROM tokens JOIN words USING (word);
               CREATE TABLE pairs AS SELECT x.n a, y.n b, count(*) c
               FROM ids x JOIN ids y ON x.id = y.id AND x.n < y.n GROUP BY ALL"""
        )
        row = "SELECT o.word, c FROM pairs, words w, words o WHERE w.word = ? AND w.n IN (a, b) AND o.n = a + b - w.n"
        return dict(db.execute(row, [word]).fetchall())

    # zxx is the tag for "no language": it has no stop words and no inflection, so all three count the same.
    script = f'INGEST CORPUS "{path}" LANG zxx WITH check_language = false; BUILD CLUSTERS WITH words = 0'
    db = bench.work / "counts.db"
    runs = [bench.engine("stages", bench.fresh(db.name), script) for _ in range(3)]
    ours = min(sum(took for stage, took in run.items() if not re.search("vectors|cluster", stage)) for run in runs)
    rows = bench.vazhe(db, f'NEIGHBORS "{word}" SELECT word, count').stdout.splitlines()[1:]
    peers = {"scikit-learn with SciPy": best(with_scikit_learn), "DuckDB": best(with_duckdb)}
    for name, (theirs, row) in peers.items():
        row.pop(word, None)
        agree(name, {other: int(count) for other, count in map(str.split, rows)}, row)
        compare("Text to co-occurrence counts, 10M tokens", name, theirs, ours)


def gangplank(bench: Bench) -> None:
    db, cloud = bench.fresh("cloud.db"), bench.fresh("cloud.graphml")
    bench.vazhe(db, f'INGEST CORPUS "{bench.data}/fa/corpus" LANG fa; CLOUD "سال" | EXPORT TO "{cloud}"')
    graph = igraph.Graph.Read_GraphML(str(cloud))
    distances = np.ones((graph.vcount(), graph.vcount()))
    first, second = np.array(graph.get_edgelist()).T
    distances[first, second] = distances[second, first] = graph.es["distance"]
    np.savetxt(bench.work / "distances.txt", distances)
    weights = [1 - distance for distance in graph.es["distance"]]
    theirs, clusters = best(lambda: graph.community_leiden("modularity", weights=weights))
    ours = bench.engine("gangplank", bench.work / "distances.txt")
    # The methods differ, so all they can agree on is that the graph falls apart.
    agree("the cloud", ours["answer"] > 1, len(clusters) > 1)
    compare(f"Gangplank on a graph of {graph.ecount():,} edges", "igraph's Leiden", theirs, ours["seconds"])


def whispers(path: Path) -> list[int]:
    """Clusters each target's whole cloud, and gives each sentence the cluster that most of its words are in."""
    with path.open() as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    targets, labels = defaultdict(list), [0] * len(rows)
    for number, row in enumerate(rows):
        tokens = row["sentence"].split()
        del tokens[int(row["token_index"])]
        targets[row["target"]].append((number, " ".join(tokens)))
    for contexts in targets.values():
        matrix = CountVectorizer(binary=True, stop_words="english").fit_transform(sentence for _, sentence in contexts)
        shared = matrix.T @ matrix
        shared.setdiag(0)
        shared.eliminate_zeros()
        cloud = chinese_whispers(networkx.from_scipy_sparse_array(shared), seed=1)
        clusters = np.array([cloud.nodes[node]["label"] for node in range(shared.shape[0])])
        for (number, _), words in zip(contexts, matrix, strict=True):
            labels[number] = int(np.bincount(clusters[words.indices], minlength=1).argmax())
    return labels


def induce(bench: Bench) -> None:
    path, db = bench.data / "senses/coarse.tsv", bench.english
    theirs, labels = best(lambda: whispers(path), 1)
    ours, rows = best(lambda: bench.vazhe(db, f'INDUCE "{path}" LANG en').stdout)
    agree("the number of contexts", rows.count("\n") - 1, len(labels))
    compare("INDUCE on 4,046 contexts", "scikit-learn with `chinese-whispers`", theirs, ours)
