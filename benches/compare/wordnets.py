"""Taking in the whole English wordnet as WN-LMF, keeping it, and writing it out again."""

from collections import Counter
from pathlib import Path
from re import findall

from .bench import Bench, agree, compare, compare_header, megabytes, python

EXPORT = "import sys, wn; wn.config.data_directory = sys.argv[1]; wn.export(wn.lexicons(), sys.argv[2], version='1.4')"


def elements(path: Path) -> Counter[bytes]:
    return Counter(findall(rb"<(LexicalEntry|Sense|Synset|Definition|Example|SynsetRelation)[ >]", path.read_bytes()))


def run(bench: Bench) -> None:
    source, db = bench.data / "wordnet/omw-en-2.0.xml.gz", bench.work / "omw-en.db"
    folder, theirs = bench.wn_added
    ours = min(
        (bench.vazhe(bench.fresh(db.name), f'INGEST WORDNET "{source}"') for _ in range(3)), key=lambda r: r.seconds
    )
    compare_header()
    compare("Ingest omw-en-2.0.xml.gz", "wn", theirs.seconds, ours.seconds)
    compare("Its peak memory", "wn", theirs.mebibytes, ours.mebibytes, lambda size: f"{size:.0f} MiB")
    compare("The database's folder", "wn", megabytes(folder), megabytes(db), lambda size: f"{size:.0f} MB")

    their_file, our_file = bench.fresh("wn.xml"), bench.fresh("vazhe.xml")
    theirs = python(EXPORT, folder, their_file)
    ours = bench.vazhe(db, f'EXPORT SOURCE "{source.name}" TO "{our_file}"')
    agree("the exports", elements(our_file), elements(their_file))
    compare("Export it as WN-LMF", "wn", theirs.seconds, ours.seconds)
