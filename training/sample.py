"""Draws 600 links from an export to be labelled blind, or scores the labels.

python3 training/sample.py draw top.tsv > sheet.tsv
python3 training/sample.py score training/sample-fa.tsv
"""

import argparse
import csv
import math
import random
from pathlib import Path

# The last rank of each stratum, and how many of its links are drawn.
STRATA = [(5_000, 125), (10_000, 125), (24_000, 175), (38_000, 175)]
SEED = 38_000


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def draw(export: Path, trained_on: list[Path]) -> None:
    """Prints the sample shuffled. Hide its rank and p from whoever labels it."""
    links, generator = rows(export), random.Random(SEED)
    known = {(row["word"], row["synset"]) for path in trained_on for row in rows(path)}
    drawn: list[int] = []
    start = 0
    for end, size in STRATA:
        fresh = [at for at in range(start, end) if (links[at]["word"], links[at]["synset"]) not in known]
        drawn += generator.sample(fresh, size)
        start = end
    generator.shuffle(drawn)
    print("word\tsynset\trank\tp")
    for at in drawn:
        print(links[at]["word"], links[at]["synset"], at + 1, links[at]["p"], sep="\t")


def score(sample: Path) -> None:
    """Prints the precision up to the end of each stratum, with its 95% margin and the mean p."""
    links, start = rows(sample), 0
    right = variance = expected = 0.0
    for end, _ in STRATA:
        stratum = [link for link in links if start < int(link["rank"]) <= end]
        share = sum(link["label"] == "1" for link in stratum) / len(stratum)
        right += share * (end - start)
        variance += share * (1 - share) / len(stratum) * (end - start) ** 2
        expected += sum(float(link["p"]) for link in stratum) / len(stratum) * (end - start)
        print(f"{end}\t{right / end:.3f} ± {1.96 * math.sqrt(variance) / end:.3f}\tmean p {expected / end:.3f}")
        start = end


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=["draw", "score"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--without", type=Path, nargs="*", default=[], help="judgments whose links are not drawn")
    arguments = parser.parse_args()
    if arguments.action == "draw":
        draw(arguments.file, arguments.without)
    else:
        score(arguments.file)
