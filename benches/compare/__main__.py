"""Runs vazhe and its peers on the same work, checks that the answers agree, and prints the ratios."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from . import corpora, lookups, scale, statements, wordnets
from .bench import Bench

GROUPS = {
    "lookups": lookups.run,
    "wordnets": wordnets.run,
    "corpora": corpora.run,
    "scale": scale.run,
    "statements": statements.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benches.compare", description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"among {', '.join(GROUPS)} (default: all)")
    parser.add_argument("--data", type=Path, default=os.environ.get("VAZHE_DATA"), help="default: $VAZHE_DATA")
    parser.add_argument("--work", type=Path, help="a folder that keeps generated text and databases between runs")
    parser.add_argument("--tokens", type=int, default=100_000_000, help="the largest corpus of the scale group")
    args = parser.parse_args()
    if args.data is None or not set(args.groups) <= set(GROUPS):
        parser.error("name the data folder, and only known groups")

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.data.resolve(), (args.work or Path(scratch)).resolve(), args.tokens)
        print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}")
        for group in args.groups or GROUPS:
            print(f"\n## {group}\n", flush=True)
            GROUPS[group](bench)


main()
