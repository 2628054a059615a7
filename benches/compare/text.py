"""Large corpora: real text where there is enough, and Zipfian text with a growing vocabulary beyond."""

import gzip
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

GCIDE = Path("/usr/share/dictd/gcide.dict.dz")
BATCH = 1_000_000


def zipfian(real: Sequence[str], letters: str, tokens: int, mean_length: int, seed: int) -> Iterator[str]:
    """Sentences whose commonest words are the `real` ones. The tail is made up and has no end."""
    chance = np.random.default_rng(seed)

    def word(rank: int) -> str:
        if rank < len(real):
            return real[rank]
        digits = np.base_repr(rank, len(letters))
        return "".join(letters[int(digit, 36)] for digit in digits) + letters[-1] * 2

    for start in range(0, tokens, BATCH):
        size = min(BATCH, tokens - start)
        # Frequency falls as 1/rank among the first 10,000 words and as 1/rank² after, as it does in large corpora.
        head, share = np.log(10_000), chance.random(size)
        at = share * (head + 1)
        ranks = np.where(at < head, np.exp(at), 10_000 / np.maximum(head + 1 - at, 1e-9)).astype(np.int64) - 1
        distinct, places = np.unique(ranks, return_inverse=True)
        words = np.array([word(int(rank)) for rank in distinct], dtype=object)[places].tolist()
        ends = np.cumsum(2 + chance.poisson(mean_length - 2, size // 2)).tolist()
        for first, last in zip([0, *ends], ends, strict=False):
            if first >= size:
                break
            yield " ".join(words[first:last])


def persian(data: Path, path: Path, tokens: int, seed: int) -> Path:
    """Words of real text by their frequency there, then a dictionary's."""
    if not path.exists():
        counts = Counter(re.findall(r"[\w\u200c]+", (data / "fa/raw.txt").read_text()))
        counts.update({line.split("\t")[0]: 0 for line in (data / "fa/dictionary.tsv").open()})
        real = [word for word, _ in counts.most_common() if " " not in word]
        with path.open("w") as out:
            out.writelines(f"{sentence}.\n" for sentence in zipfian(real, "ابپتجچخدرزسشغفقکگلمنوهیژ", tokens, 20, seed))
    return path


def content_words(path: Path, tokens: int) -> Path:
    """The words of Debian's dict-gcide but for stop words, a sentence a line, continued in their image."""
    if not path.exists():
        text = gzip.decompress(GCIDE.read_bytes()).decode("latin-1").lower()
        pieces = (re.findall("[a-z]{2,}", piece) for piece in re.split(r"[.;]\s|\n\n", text))
        sentences = [
            kept for words in pieces if 1 < len(kept := [w for w in words if w not in ENGLISH_STOP_WORDS]) < 200
        ]
        counts = Counter(word for sentence in sentences for word in sentence)
        more = zipfian(
            [word for word, _ in counts.most_common()], "bcdfghjklmnpqrstvwxz", tokens - counts.total(), 10, 1
        )
        with path.open("w") as out:
            out.writelines(f"{' '.join(sentence)}.\n" for sentence in sentences)
            out.writelines(f"{sentence}.\n" for sentence in more)
    return path
