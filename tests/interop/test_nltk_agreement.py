"""vazhe and NLTK give the same answers on Princeton WordNet 3.0, but for the differences that docs/nltk.md lists."""

import math
import os
import random
import shutil
import subprocess
import warnings
from collections import defaultdict

import nltk
import pytest
from nltk.corpus.reader.wordnet import WordNetCorpusReader

# NLTK's name for each relation. For usage domains vazhe follows the Open Multilingual Wordnet.
RELATIONS = {
    "hypernym": "hypernyms",
    "hyponym": "hyponyms",
    "instance_hypernym": "instance_hypernyms",
    "instance_hyponym": "instance_hyponyms",
    "holo_member": "member_holonyms",
    "holo_part": "part_holonyms",
    "holo_substance": "substance_holonyms",
    "mero_member": "member_meronyms",
    "mero_part": "part_meronyms",
    "mero_substance": "substance_meronyms",
    "attribute": "attributes",
    "entails": "entailments",
    "causes": "causes",
    "also": "also_sees",
    "similar": "similar_tos verb_groups",
    "domain_topic": "topic_domains",
    "has_domain_topic": "in_topic_domains",
    "domain_region": "region_domains",
    "has_domain_region": "in_region_domains",
    "is_exemplified_by": "usage_domains",
    "exemplifies": "in_usage_domains",
    "antonym": "antonyms",
    "derivation": "derivationally_related_forms",
    "pertainym": "pertainyms",
}


def key(synset):
    return f"{synset.offset():08}-{synset.pos().replace('s', 'a')}"


@pytest.fixture(scope="module")
def folder(data, tmp_path_factory):
    """Princeton's files without their one hypernym cycle, on which NLTK's similarity fails."""
    root = tmp_path_factory.mktemp("nltk")
    copy = shutil.copytree(data / "wordnet/pwn30", root / "corpora/wordnet", copy_function=shutil.copyfile)
    lines = (copy / "data.verb").read_bytes().split(b"\n")
    fixed = [line.replace(b"@ 02422663", b"@ 00612841") if line.startswith(b"02423762") else line for line in lines]
    (copy / "data.verb").write_bytes(b"\n".join(fixed))
    nltk.data.path.insert(0, str(root))
    return copy


@pytest.fixture(scope="module")
def wordnet(folder):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return WordNetCorpusReader(str(folder), None)


@pytest.fixture(scope="module")
def ask(folder, vazhe):
    """Runs reads, and returns each one's rows."""
    db = folder.parent / "db"
    vazhe(db, f'INGEST WORDNET "{folder}"')

    def run(reads):
        command = [os.environ["VAZHE_BIN"], db, "--format", "tsv"]
        done = subprocess.run(command, input=";\n".join(reads), capture_output=True, encoding="utf-8", check=True)
        lines = done.stdout.split("\n")[:-1]
        results = []
        for line in lines:
            if line == lines[0]:
                results.append([])
            else:
                results[-1].append(line.split("\t"))
        assert len(results) == len(reads)
        return results

    return run


def test_every_lemma_has_the_same_synsets_in_the_same_order(wordnet, ask):
    lemmas = sorted(wordnet.all_lemma_names())
    answers = ask([f'SENSES "{lemma}" SELECT synset' for lemma in lemmas])
    differing = {}
    for lemma, rows in zip(lemmas, answers, strict=True):
        theirs = list(dict.fromkeys(map(key, wordnet.synsets(lemma))))
        if lemma.endswith("ss"):
            # NLTK takes a double s for a plural, and so finds the genus Bos under "boss".
            mistaken = set(map(key, wordnet.synsets(lemma[:-1]))) - {row[0] for row in rows}
            theirs = [synset for synset in theirs if synset not in mistaken]
        if [row[0] for row in rows] != theirs:
            differing[lemma] = (rows, theirs)
    assert len(lemmas) == 147_306
    # The exception list has two lines for this word, and NLTK keeps only the second.
    assert list(differing) == ["offer"]


def test_every_synset_has_the_same_name_and_words(wordnet, ask):
    [rows] = ask(["SYNSETS SELECT synset, name, lemmas, lexfile"])

    def name(synset):
        if synset.pos() != "s":
            return synset.name()
        lemma = synset.lemma_names()[0].lower()
        return f"{lemma}.s.{wordnet.synsets(lemma, 'a').index(synset) + 1:02}"

    theirs = {
        key(s): [name(s), ", ".join(s.lemma_names()).replace("_", " "), s.lexname()] for s in wordnet.all_synsets()
    }
    differing = [(row, theirs[row[0]]) for row in rows if row[1:] != theirs[row[0]]]
    assert len(rows) == len(theirs) == 117_659
    assert differing == []


def test_every_synset_has_the_same_relations(wordnet, ask):
    [rows] = ask(["SYNSETS | RELATED SELECT of, relation, synset, from_word, to_word"])
    ours = {tuple(row) for row in rows}
    theirs = set()
    for synset in wordnet.all_synsets():
        for relation, methods in RELATIONS.items():
            for method in methods.split():
                targets = getattr(synset, method, list)()
                theirs.update((key(synset), relation, key(target), "", "") for target in targets)
                for lemma in synset.lemmas():
                    for target in getattr(lemma, method)():
                        words = (lemma.name().replace("_", " "), target.name().replace("_", " "))
                        theirs.add((key(synset), relation, key(target.synset()), *words))
    assert theirs - ours == set()
    # NLTK has no call for an adjective's participle pointer.
    assert {row[1] for row in ours - theirs} == {"participle"}


def information_content(wordnet):
    """Each synset's tag count plus one, added to it and to all above it."""
    counts = defaultdict(int)
    for line in wordnet.open("cntlist.rev"):
        sense, _, count = line.split()
        counts[sense] = int(count)
    content = {pos: defaultdict(float) for pos in "nv"}
    for pos, totals in content.items():
        for synset in wordnet.all_synsets(pos):
            own = 1 + sum(counts[lemma.key()] for lemma in synset.lemmas())
            totals[0] += own
            for above in {synset, *synset.closure(lambda s: s.hypernyms() + s.instance_hypernyms())}:
                totals[above.offset()] += own
    return content


@pytest.mark.filterwarnings("ignore:Discarded redundant search")
def test_ten_thousand_pairs_have_the_same_similarity(wordnet, ask):
    chance, content = random.Random(1), information_content(wordnet)
    pools = {pos: list(wordnet.all_synsets(pos)) for pos in "nvar"}
    pairs = []
    for _ in range(10_000):
        first = chance.choice(pools[chance.choice("nnnnnvvvar")])
        # Unrelated synsets would only ever meet at the top, so half the pairs are close.
        second = first
        for _ in range(chance.randint(1, 5)):
            second = chance.choice(sorted(second.hypernyms() + second.hyponyms()) or [second])
        if chance.random() < 0.5:
            second = chance.choice(pools[chance.choice([first.pos().replace("s", "a")] * 9 + ["v"])])
        pairs.append((first, second))

    for measure in ("path", "wup", "lch", "res", "jcn", "lin"):
        informed = measure in ("res", "jcn", "lin")
        same_pos = [(a, b) for a, b in pairs if a.pos() == b.pos() and (a.pos() in "nv" or not informed)]
        asked = pairs if measure in ("path", "wup") else same_pos
        answers = ask([f"SIMILARITY {key(a)}, {key(b)} USING {measure} SELECT score" for a, b in asked])
        differing = []
        for (a, b), [[score]] in zip(asked, answers, strict=True):
            similarity = getattr(wordnet, f"{measure}_similarity")
            theirs = [similarity(a, b, content) if informed else similarity(a, b)]
            if measure == "wup":
                # NLTK's score can depend on the order of the two, and be below 1 for equals.
                theirs = [1.0] if a == b else [*theirs, similarity(b, a)]
            if measure == "jcn" and a != b and "entity.n.01" in (a.name(), b.name()):
                # NLTK takes the root's information content of 0 for missing data, and answers 0.
                theirs = [1 / max(wordnet.res_similarity(end, end, content) for end in (a, b))]
            if not any(math.isclose(float(score), other, rel_tol=1e-9, abs_tol=1e-12) for other in theirs):
                differing.append((a, b, score, theirs))
        assert differing == [], measure
