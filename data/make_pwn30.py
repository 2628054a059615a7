"""Write pwn30-offsets.txt.gz from Debian's wordnet-base: python3 data/make_pwn30.py /usr/share/wordnet."""

import gzip
import sys
from itertools import pairwise
from pathlib import Path

# In the order in which the Interlingual Index numbers them.
PARTS = ["adj", "adv", "verb", "noun"]


def princeton_offset(part: str, debian: int) -> int:
    """Undo Debian's two patches: an 18-byte pointer moved to an earlier verb, and a space added to a gloss."""
    if part == "verb" and 612841 < debian <= 2422681:
        return debian - 18
    if part == "adj" and debian >= 1681478:
        return debian - 1
    return debian


def gaps(folder: Path, part: str) -> str:
    """One line: the distance of each synset from the one before it."""
    lines = (folder / f"data.{part}").read_text(encoding="ascii").splitlines()
    offsets = [princeton_offset(part, int(line[:8])) for line in lines if not line.startswith(" ")]
    return " ".join(str(b - a) for a, b in pairwise([0, *offsets])) + "\n"


if __name__ == "__main__":
    table = "".join(gaps(Path(sys.argv[1]), part) for part in PARTS)
    Path(__file__).with_name("pwn30-offsets.txt.gz").write_bytes(gzip.compress(table.encode(), mtime=0))
