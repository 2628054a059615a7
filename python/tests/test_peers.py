"""Compares answers on the whole of WordNet with NLTK's and wn's."""

import io
import random
import re
import shutil

import nltk
import pytest
import wn
import wn.morphy
import wn.similarity
from nltk.corpus.reader import WordNetCorpusReader
from tests.interop.conftest import wn_with_omw_en

import vazhe

__all__ = ["wn_with_omw_en"]

PERSIAN = "# Persian\tfas\n02129165-n\tfas:lemma\tشیر\n"

pytestmark = pytest.mark.filterwarnings("ignore:The multilingual functions are not available", "ignore:Discarded")


@pytest.fixture(scope="module")
def full(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("full")
    (folder / "fa.tab").write_text(PERSIAN, encoding="utf-8")
    db = vazhe.open(folder / "db")
    db.execute("INGEST WORDNET $en; INGEST WORDNET $fa", en=data / "wordnet/pwn30", fa=folder / "fa.tab")
    return db


@pytest.fixture(scope="module")
def en(data, wn_with_omw_en, tmp_path_factory):
    wn.config.data_directory = shutil.copytree(wn_with_omw_en, tmp_path_factory.mktemp("wn") / "home")
    wn.add(data / "lmf/mini-fa.xml", progress_handler=None)
    return wn.Wordnet("omw-en:2.0")


@pytest.fixture(scope="module")
def reader(data, tmp_path_factory):
    home = tmp_path_factory.mktemp("nltk")
    corpus = shutil.copytree(data / "wordnet/pwn30", home / "corpora/wordnet", copy_function=shutil.copyfile)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nltk.data, "path", [str(home)])
        reader = WordNetCorpusReader(str(corpus), None)
        reader.custom_lemmas(io.StringIO(PERSIAN), "fas")
        yield reader


def plain(answer):
    """An answer without the libraries' own classes and spelling of spaces."""
    match answer:
        case str():
            return answer.replace("_", " ")
        case int() | float():
            return round(answer, 6)
        case wn.Synset() | vazhe.Synset():
            return re.sub("-s$", "-a", answer.id[-10:])
        case nltk.corpus.reader.wordnet.Synset():
            return f"{answer.offset():08}-{answer.pos()}"
        case wn.Word() | vazhe.Word():
            return answer.lemma()
        case wn.Sense() | vazhe.Sense():
            return f"{answer.word().lemma()} {plain(answer.synset())}"
    return [plain(item) for item in answer]


def unordered(answer):
    return sorted(answer) if isinstance(answer := plain(answer), list) else answer


def test_the_three_columns_of_the_manual_agree(manual, reader, en, full):
    def with_animals(lexicon, **names):
        return {word: lexicon.synsets(word, "n")[0] for word in ["dog", "cat", "lion"]} | names

    columns = [
        with_animals(reader, nltk=reader),
        with_animals(en, wn=wn, en=en),
        with_animals(full, vazhe=vazhe, db=full),
    ]
    rows = re.findall(r"^\| ([^|]+) \| `([^`]+)` \| `([^`]+)` \| `([^`]+)` \|$", manual, re.MULTILINE)
    assert len(rows) == 15
    for task, *cells in rows:
        answers = [unordered(eval(cell, names)) for cell, names in zip(cells, columns, strict=True)]
        assert answers[0], task
        assert answers[0] == answers[1] == answers[2], task


@pytest.fixture(scope="module")
def pairs(en, full):
    """The same synsets in both libraries, but for the verbs under the cycle that only Princeton's files have."""
    cyclic = {full.synset("02422663-v"), *full.synset("02422663-v").closure("hyponym"), full.synset("00612841-v")}
    sample = random.Random(1).sample([synset for synset in full.synsets() if synset not in cyclic], 600)
    return [(synset, en.synsets(ili=synset.ili)[0]) for synset in sample]


@pytest.mark.parametrize(
    "call",
    [
        *(f"s.{name}()" for name in ["lemmas", "words", "senses", "lexfile", "min_depth", "max_depth"]),
        *(f"s.{name}()" for name in ["hypernyms", "hyponyms", "meronyms", "holonyms", "hypernym_paths"]),
        "s.closure('hypernym')",
        "s.closure('mero_part', 'instance_hyponym')",
        "s.get_related('antonym', 'similar')",
        "s.relations('hypernym', 'holo_part', 'domain_topic')",
        "s.senses()[0].get_related('antonym', 'derivation', 'pertainym')",
        "s.words()[0].derived_words() if s.pos in 'nv' else []",
        "s.words()[0].synsets() if s.pos in 'nv' else []",
    ],
)
def test_methods_mean_what_they_do_in_wn(pairs, call):
    for ours, theirs in pairs:
        assert unordered(eval(call, {"s": ours})) == unordered(eval(call, {"s": theirs})), ours


def test_paths_between_nouns_are_those_of_wn(pairs):
    nouns = [pair for pair in pairs if pair[0].pos == "n"][:200]
    for (a, their_a), (b, their_b) in zip(nouns[::2], nouns[1::2], strict=True):
        assert len(a.shortest_path(b)) == len(their_a.shortest_path(their_b))
        assert unordered(a.lowest_common_hypernyms(b)) == unordered(their_a.lowest_common_hypernyms(their_b))
