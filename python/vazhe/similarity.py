"""How alike two synsets are, under the names that wn gives the measures.

Information content comes from the base wordnet's tag counts. A score is None where its measure is
not defined: only `path` and `wup` cross parts of speech.
"""

from ._native import Synset


def path(a: Synset, b: Synset) -> float | None:
    """One over the number of synsets on the shortest path."""
    return a.similarity(b, "path")


def wup(a: Synset, b: Synset) -> float | None:
    """Wu and Palmer: the depth of the lowest shared hypernym against the depths of the two."""
    return a.similarity(b, "wup")


def lch(a: Synset, b: Synset) -> float | None:
    """Leacock and Chodorow: the path's length against the depth of the taxonomy."""
    return a.similarity(b, "lch")


def res(a: Synset, b: Synset) -> float | None:
    """Resnik: the information content of the most informative shared hypernym."""
    return a.similarity(b, "res")


def jcn(a: Synset, b: Synset) -> float | None:
    """Jiang and Conrath: one over the information that the two do not share."""
    return a.similarity(b, "jcn")


def lin(a: Synset, b: Synset) -> float | None:
    """Lin: the share of their information that the two share."""
    return a.similarity(b, "lin")
