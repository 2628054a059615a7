#!/usr/bin/env python3
"""Print the table of docs/senses.md: each clustering method on each labelled file, as the mean of five seeds.

benches/senses.py target/release/vazhe "$VAZHE_DATA"
"""

import argparse
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

FILES = {"coarse": "en", "senseval": "en", "fa-pseudowords": "fa", "single-sense": "en"}
MEASURES = ["ari", "b_cubed", "v_measure", "accuracy", "clusters", "kept_whole"]
HEADER = "target\tsense\ttoken_index\tsentence\n"


def raw_sentences(data: Path) -> list[list[str]]:
    return [line.split() for line in (data / "fa/raw.txt").read_text("utf-8").splitlines()]


def made_up(number: int) -> str:
    return "واژه" + "ژ" * (number + 1)


def write_scattered_words(data: Path, path: Path) -> None:
    """Put each of twenty made-up words in 50 to 500 random places of the raw Persian text."""
    places, chance = [(words, at) for words in raw_sentences(data) for at in range(len(words))], random.Random(1)
    with path.open("w", encoding="utf-8") as out:
        out.write(HEADER)
        for target in map(made_up, range(20)):
            for words, at in chance.sample(places, chance.randint(50, 500)):
                out.write(f"{target}\tnone\t{at}\t{' '.join([*words[:at], target, *words[at + 1 :]])}\n")


def write_fresh_pseudowords(data: Path, path: Path) -> None:
    """Merge twenty pairs of nouns, drawn at random from those that 50 to 150 lines of the raw Persian text hold."""
    sentences = raw_sentences(data)
    frequency = Counter(word for sentence in sentences for word in set(sentence))
    rows = [
        line.split("\t") for file in (data / "fa/corpus").iterdir() for line in file.read_text("utf-8").splitlines()
    ]
    tokens = [row for row in rows if len(row) == 10]
    uses = Counter(row[1] for row in tokens)
    as_noun = Counter(row[1] for row in tokens if row[3] == "NOUN" and row[1] == row[2])
    used = {line.split("\t")[1] for line in (data / "senses/fa-pseudowords.tsv").read_text("utf-8").splitlines()}
    nouns = {word for word in as_noun if as_noun[word] > 0.9 * uses[word] and 50 <= frequency[word] <= 150}
    drawn = random.Random(1).sample(sorted(nouns - used), 40)
    with path.open("w", encoding="utf-8") as out:
        out.write(HEADER)
        for number, pair in enumerate(zip(drawn[::2], drawn[1::2], strict=True)):
            target = made_up(number)
            for sentence in sentences:
                found = [word for word in pair if word in sentence]
                if len(found) == 1:
                    merged = " ".join(target if word == found[0] else word for word in sentence)
                    out.write(f"{target}\t{found[0]}\t{sentence.index(found[0])}\t{merged}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("vazhe", help="the binary")
    parser.add_argument("data", type=Path, help="the folder with wordnet/, fa/ and senses/")
    args = parser.parse_args()
    data: Path = args.data
    with tempfile.TemporaryDirectory() as folder:

        def run(script: str) -> list[list[str]]:
            output = subprocess.check_output([args.vazhe, f"{folder}/db", script], encoding="utf-8")
            return [line.split("\t") for line in output.splitlines()[1:]]

        run(
            f'INGEST WORDNET "{data}/wordnet/pwn30";'
            f'INGEST DICTIONARY "{data}/fa/dictionary.tsv" LANG fa; INGEST CORPUS "{data}/fa/corpus" LANG fa'
        )
        fresh, scattered = Path(folder, "fa-fresh.tsv"), Path(folder, "fa-scattered.tsv")
        write_fresh_pseudowords(data, fresh)
        write_scattered_words(data, scattered)
        files = [(data / f"senses/{name}.tsv", lang) for name, lang in FILES.items()]
        print("| File | Method | " + " | ".join(MEASURES) + " |\n" + "|---" * (len(MEASURES) + 2) + "|")
        for path, lang in [*files, (fresh, "fa"), (scattered, "fa")]:
            for method, *figures in run(
                f'EVALUATE CLUSTERS LANG {lang} AGAINST "{path}"'
                " WITH method = (gangplank, whispers, consensus), seed = (1, 2, 3, 4, 5) WHERE target = '(mean)'"
                f" SELECT method, {', '.join(f'avg({measure})' for measure in MEASURES)} GROUP BY method"
            ):
                print(f"| {path.stem} | {method} | " + " | ".join(f"{float(figure):.2f}" for figure in figures) + " |")


if __name__ == "__main__":
    main()
