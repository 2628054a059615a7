"""Every read, through each front end, on the demo and on the largest database that the scale group left."""

import json
import re
import subprocess
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import vazhe

from . import scale
from .bench import Bench, best, duration, header, row

READS = [
    'SENSES "ماه"',
    "WORDS moon.n.01",
    "LINKS WHERE p > 0.9 LIMIT 10",
    "SYNSET i46642",
    "HYPERNYMS garlic.n.01 DEPTH ALL LANG fa",
    "HYPONYMS animal.n.01 DEPTH 2",
    'RELATED "good" BY antonym',
    "COMMON HYPERNYMS dog.n.01, tooth.n.01",
    "PATH dog.n.01 TO tooth.n.01",
    "SIMILARITY dog.n.01, tooth.n.01 USING lin",
    'FRAMES "buy"',
    'TRANSLATE "flower" TO fa',
    'SEARCH "flowr" LIMIT 10',
    'NEIGHBORS "ماه" LIMIT 10',
    'CLUSTERS "ماه"',
    'CLUSTERS "باغچه"',
    'EXAMPLES "ماه" LIMIT 10',
    'CLOUD "ماه" LIMIT 10',
    'DISAMBIGUATE "ماه در آسمان شب می‌درخشد" LANG fa',
    'WHY "ماه" AS moon.n.01',
    "REVIEW LANG fa LIMIT 10",
    "JUDGMENTS",
    "STATS",
    "SOURCES",
]


@contextmanager
def explorer(bench: Bench, db: Path) -> Iterator[Callable[[str], object]]:
    with subprocess.Popen(
        [bench.programs["vazhe"], db, "--serve", "0"], stderr=subprocess.PIPE, encoding="utf-8"
    ) as server:
        assert server.stderr
        [(address, origin)] = re.findall(r"((http://[\d.:]+)/\w+/)", server.stderr.readline())
        headers = {"Origin": origin, "Content-Type": "application/json"}

        def ask(read: str) -> object:
            request = urllib.request.Request(f"{address}api/query", json.dumps({"script": read}).encode(), headers)
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
                return response.read()

        try:
            yield ask
        finally:
            server.terminate()


def run(bench: Bench) -> None:
    columns = []
    for db in (scale.demo(bench), scale.largest(bench)):
        handle = vazhe.open(db)
        with explorer(bench, db) as ask:
            columns.append([min(bench.seconds(db, read) for _ in range(3)) for read in READS])
            columns.append(bench.engine("reads", db, *READS))
            columns.append([best(partial(handle.query, read))[0] for read in READS])
            columns.append([best(partial(ask, read))[0] for read in READS])
    ends = ("command", "Rust", "Python", "explorer")
    header("Milliseconds", *(f"Demo: {end}" for end in ends), *(f"Large: {end}" for end in ends))
    for read, *times in zip(READS, *columns, strict=True):
        row(f"`{read}`", *(duration(seconds).removesuffix(" ms") for seconds in times))
