"""Looking English words up, from a new process, from Rust and from Python."""

import json
import random
import re
import shutil
import statistics
import subprocess
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

import vazhe
from vazhe.similarity import wup

from .bench import ROOT, Bench, agree, best, compare, compare_header, process

WORDS = 100_000


def run(bench: Bench) -> None:
    indexes = sorted((bench.data / "wordnet/pwn30").glob("index.[nva]*"))
    lemmas = sorted({line.split()[0] for index in indexes for line in index.open() if line[0] != " "})
    words = random.Random(1).choices(lemmas, k=WORDS)
    compare_header()
    new_process(bench)
    from_rust(bench, words)
    from_python(bench, words)


def rate(count: int) -> Any:
    return lambda seconds: f"{count / seconds / 1000:,.0f}k/s"


def new_process(bench: Bench) -> None:
    def once(*command: str | Path) -> tuple[float, str]:
        return best(lambda: subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8").stdout, times=1)

    ours, theirs = [], []
    for word in ["harbour", "lion", "violin", "quickly", "brave", "inherit", "zinc", "orbit"] * 25:
        seconds, rows = once(bench.programs["vazhe"], bench.english, f'SENSES "{word}"')
        # Debian installs Princeton's program as both wn and wordnet.
        peer_seconds, overview = once("/usr/bin/wordnet", word, "-over")
        agree(word, rows.count("\n") - 1, len(re.findall(r"^\d+\. ", overview, re.MULTILINE)))
        ours.append(seconds)
        theirs.append(peer_seconds)
    work = "New process to first answer"
    compare(work, "Princeton's `wn`", statistics.median(theirs), statistics.median(ours))
    code = "import sys, wn; wn.config.data_directory = sys.argv[1]; print([s.definition() for s in wn.synsets('lion')])"
    python_wn = [once(sys.executable, "-c", code, bench.wn_added[0])[0] for _ in range(5)]
    compare(work, "Python wn", statistics.median(python_wn), statistics.median(ours))


def from_rust(bench: Bench, words: Sequence[str]) -> None:
    listed = bench.work / "words.txt"
    listed.write_text("\n".join(words))
    peers = bench.build("--manifest-path", ROOT / "benches/peers/Cargo.toml")["peers"]
    # These wait on memory, which other machines share, so the two sides take turns.
    rounds = [
        json.loads(process(peers, bench.data / "wordnet/pwn30", listed, bench.fresh("peer.sqlite")).stdout)
        | bench.engine("lookups", bench.english, listed)
        for _ in range(5)
    ]
    fastest = {name: min((run[name] for run in rounds), key=lambda one: one["seconds"]) for name in rounds[0]}
    for work, own, name, peer in [
        ("Word to synsets with glosses, Rust", fastest["typed"], "`wordnet-db`", fastest["wordnet-db"]),
        ("The same, prepared statement", fastest["prepared"], "SQLite through rusqlite", fastest["sqlite"]),
    ]:
        agree(work, own["answer"], peer["answer"])
        compare(work, name, peer["seconds"], own["seconds"], rate(len(words)))


def from_python(bench: Bench, words: Sequence[str]) -> None:
    folder = shutil.copytree(
        bench.data / "wordnet/pwn30", bench.fresh("nltk") / "corpora/wordnet", copy_function=shutil.copyfile
    )
    nltk.data.path.insert(0, str(folder.parents[1]))
    warnings.simplefilter("ignore")
    wordnet, db = WordNetCorpusReader(str(folder), None), vazhe.open(bench.english)

    # NLTK finds the genus Bos under "boss".
    words = [word for word in words if not word.endswith("ss")]
    theirs, their_glosses = best(lambda: [[s.definition() for s in wordnet.synsets(word)] for word in words])
    ours, glosses = best(lambda: [[s.definition() for s in db.synsets(word)] for word in words])
    # The two cut a gloss from its examples a little differently.
    agree("synsets", [len(found) for found in glosses], [len(dict.fromkeys(wordnet.synsets(word))) for word in words])
    agree("glosses", glosses[0][0][:10], their_glosses[0][0][:10])
    compare("The same, Python", "NLTK, warm", theirs, ours, rate(len(words)))

    nouns = random.Random(2).sample(list(wordnet.all_synsets("n")), 20_000)
    own = [db.synset(f"{noun.offset():08}-n") for noun in nouns]
    theirs, their_sizes = best(lambda: [len(list(s.closure(lambda s: s.hypernyms()))) for s in nouns])
    ours, sizes = best(lambda: [len(list(s.closure("hypernym"))) for s in own])
    agree("closures", sizes, their_sizes)
    compare("Hypernym closure, Python", "NLTK, warm", theirs, ours, rate(len(nouns)))

    pairs = range(0, 10_000, 2)
    theirs, their_scores = best(lambda: [nouns[i].wup_similarity(nouns[i + 1]) for i in pairs])
    ours, scores = best(lambda: [wup(own[i], own[i + 1]) for i in pairs])
    agree("Wu-Palmer", scores, their_scores)
    compare("Wu-Palmer, Python", "NLTK, warm", theirs, ours, rate(len(pairs)))
