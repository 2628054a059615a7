"""A whole default ingest as the corpus grows, what small writes then cost, and what a second thread gives."""

import re
import shutil
import statistics
from pathlib import Path

from . import text
from .bench import Bench, agree, duration, header, megabytes, row


def ingest(bench: Bench, corpus: Path) -> str:
    return f"""INGEST WORDNET "{bench.data}/wordnet/pwn30"; INGEST DICTIONARY "{bench.data}/fa/dictionary.tsv" LANG fa;
               INGEST CORPUS "{corpus}" LANG fa"""


def corpus(bench: Bench, tokens: int, seed: int = 1) -> Path:
    return text.persian(bench.data, bench.work / f"fa-{tokens}-{seed}.txt", tokens, seed)


def largest(bench: Bench) -> Path:
    return bench.work / f"fa-{bench.tokens}.db"


def demo(bench: Bench) -> Path:
    db = bench.fresh("demo.db")
    bench.vazhe(db, "--demo")
    return db


def run(bench: Bench) -> None:
    header("Tokens", "Whole ingest", "Times the last", "Peak memory", "Folder")
    last = None
    for tokens in (bench.tokens // 100, bench.tokens // 10, bench.tokens):
        db = bench.fresh(f"fa-{tokens}.db")
        took = bench.vazhe(db, ingest(bench, corpus(bench, tokens)))
        growth = f"{took.seconds / last:.1f}×" if last else ""
        row(f"{tokens:,}", duration(took.seconds), growth, f"{took.mebibytes:,.0f} MiB", f"{megabytes(db):,.0f} MB")
        last = took.seconds
    print()
    small_writes(bench)
    print()
    threads(bench)


def small_writes(bench: Bench) -> None:
    header("Work", "Demo", f"{bench.tokens:,} tokens")
    databases = demo(bench), largest(bench)
    for work, script in [("Open and answer", 'SENSES "شیر" LIMIT 1'), ("One `ACCEPT`", '{} "شیر" AS lion.n.01')]:
        scripts = [script.format(verdict) for verdict in ("REJECT", "ACCEPT") * 10]
        row(work, *(duration(statistics.median(bench.seconds(db, one) for one in scripts)) for db in databases))

    tokens = bench.tokens // 10
    grown, fresh = shutil.copytree(bench.work / f"fa-{tokens}.db", bench.fresh("grown.db")), bench.fresh("both.db")
    more = f'INGEST CORPUS "{corpus(bench, tokens // 100, seed=2)}" LANG fa'
    added, whole = bench.vazhe(grown, more), bench.vazhe(fresh, f"{ingest(bench, corpus(bench, tokens))}; {more}")
    agree("counts", *(bench.vazhe(db, 'NEIGHBORS "سال"; NEIGHBORS "کتاب"').stdout for db in (grown, fresh)))
    counted = re.findall(r"in \d+ of \d+ sentences", added.stderr)[0]
    print(f"\nAdding 1% to {tokens:,} tokens takes {duration(added.seconds)} and counts {counted};", end=" ")
    print(f"a fresh build takes {duration(whole.seconds)}.")


def threads(bench: Bench) -> None:
    script = ingest(bench, corpus(bench, bench.tokens // 10))
    runs = [bench.engine("stages", bench.fresh("threads.db"), script, threads=count) for count in (1, 2) * 3]
    one, two = ({stage: min(run[stage] for run in runs[at::2]) for stage in runs[at]} for at in (0, 1))
    header("Stage", "One thread", "Two", "Speed-up")
    for stage in ("counting co-occurrences", "sampling senses", "clustering"):
        row(stage, duration(one[stage]), duration(two[stage]), f"{one[stage] / two[stage]:.2f}×")
