"""Words, senses and synsets, checked against the query language."""

import doctest
import pickle
import re

import pytest

import vazhe

LION, MILK = "02129165-n", "07844042-n"


def ids(synsets):
    return [synset.id for synset in synsets]


def test_a_synset_under_all_its_names(db):
    lion = db.synset("lion.n.01")
    assert {db.synset(name) for name in [LION, "i46642", "lion%1:05:00::"]} == {lion}
    assert (lion.id, lion.pos, lion.ili, lion.lang, lion.lexfile()) == (LION, "n", "i46642", "en", "noun.animal")
    assert lion.lemmas() == ["lion", "king of beasts", "Panthera leo"]
    assert lion.definition() == db.query("SYNSET $s", s=lion)[0].gloss
    with pytest.raises(vazhe.StatementError, match="no synset"):
        db.synset("99999999-n")


def test_reprs(db):
    sense = next(sense for sense in db.senses("شیر") if sense.synset().id == LION)
    assert repr(db.synset(LION)) == "Synset('02129165-n', 'lion.n.01')"
    assert repr(sense.synset()) == "Synset('02129165-n', 'lion.n.01', lang='fa')"
    assert repr(sense.word()) == "Word('شیر', pos='n', lang='fa')"
    assert repr(sense) == "Sense('شیر', synset='02129165-n', lang='fa', p=1)"


@pytest.mark.parametrize("kind", ["synsets", "words", "senses"])
def test_objects_hash_sort_and_pickle(db, kind):
    objects, again = getattr(db, kind)(), getattr(db, kind)()
    assert len({*objects, *again}) == len(objects) >= 450
    assert sorted(objects) == sorted(set(again))
    assert list(map(repr, pickle.loads(pickle.dumps(objects)))) == list(map(repr, objects))
    assert objects[0] != repr(objects[0])


@pytest.mark.parametrize("form", ["شیر", "ماه", "lions", "seal"])
def test_senses_are_the_rows_of_the_statement(db, form):
    rows = db.query("SENSES $form SELECT word, lang, synset, p, theta, status, inflected", form=form)
    senses = [(s.word().lemma(), s.lang, s.synset().id, s.p, s.theta, s.status, s.inflected) for s in db.senses(form)]
    assert senses == rows != []


def test_unlikely_links_pass_only_when_asked_for(db):
    doubtful = db.query("LINKS LANG fa WHERE p < 0.5 AND p > 0")[0]
    synset = db.synset(doubtful.synset, "fa")
    word = next(sense.word() for sense in synset.senses() if sense.word().lemma() == doubtful.word)
    english = synset.lemmas("en")[0]

    def follows(**least):
        return {
            synset in db.synsets(doubtful.word, **least),
            synset in db.synsets_many([doubtful.word], **least)[0],
            synset in word.synsets(**least),
            doubtful.word in synset.lemmas(**least),
            word in synset.words(**least),
            word in [sense.word() for sense in synset.senses("en")[0].translate("fa", **least)],
            any(sense.synset() == synset for sense in word.translate("en", **least)),
        }

    assert follows() == follows(min_p=doubtful.p + 1e-6) == {False}
    assert follows(min_p=doubtful.p) == {True}
    assert doubtful.word in db.translate(english, "fa", min_p=doubtful.p)
    assert doubtful.word in db.synset(synset.id).translate("fa", min_p=doubtful.p)[0].lemmas()
    assert set(ids(db.synsets(lang="fa"))) == set(db.query("LINKS LANG fa WHERE p >= 0.5")["synset"])


def test_translation(db):
    lion = db.synset(LION)
    [persian] = lion.translate(lang="fas")
    assert (persian, persian.lang, persian.hypernyms()[0].lang) == (lion, "fa", "fa")
    assert persian.lemmas() == lion.lemmas("fa")
    assert "شیر" in persian.lemmas()
    assert db.synset("entity.n.01").translate("fa") == []
    assert {"lion", "milk"} <= set(db.translate("شیر", "en"))
    assert db.translate("شیر", "en", "v") == []
    words = {sense.synset().id: words for sense, words in db.words("شیر", "n")[0].translate("en").items()}
    assert words[LION] == lion.words()
    assert db.languages() == ["en", "fa"]


def test_a_word_has_the_senses_of_its_own_spelling(db):
    for word in db.words(min_p=0):
        assert {sense.word() for sense in word.senses()} == {word}
    assert sum(len(word.senses()) for word in db.words(min_p=0)) == len(db.senses())


def test_relations_are_those_of_the_statements(db):
    for synset in db.synsets():
        assert ids(synset.hypernyms()) == db.query("HYPERNYMS $s", s=synset)["synset"]
        assert ids(synset.hyponyms()) == db.query("HYPONYMS $s", s=synset)["synset"]
        assert ids(synset.meronyms()) == db.query("RELATED $s BY meronym", s=synset)["synset"]
        assert ids(synset.holonyms()) == db.query("RELATED $s BY holonym", s=synset)["synset"]
        above = db.query("HYPERNYMS $s DEPTH ALL ORDER BY depth", s=synset)["synset"]
        assert ids(synset.closure("hypernym", "instance_hypernym")) == above
        assert {step.id for path in synset.hypernym_paths() for step in path} == set(above)
        assert {other for others in synset.relations().values() for other in others} == set(synset.get_related())


def test_paths_and_similarity(db):
    lion, milk, verb = db.synset(LION), db.synset(MILK), db.synsets(pos="v")[0]
    path = lion.shortest_path(milk)
    assert (path[0], path[-1]) == (lion.hypernyms()[0], milk)
    assert lion.lowest_common_hypernyms(milk)[0] in path
    assert (lion.min_depth(), lion.max_depth()) == (14, 14)
    for measure in ["path", "wup", "lch", "res", "jcn", "lin"]:
        [[score]] = db.query(f"SIMILARITY $a, $b USING {measure} SELECT score", a=lion, b=milk)
        assert getattr(vazhe.similarity, measure)(lion, milk) == pytest.approx(score, abs=1e-6)
    assert lion.similarity(verb, "lch") is None
    with pytest.raises(vazhe.StatementError, match="share no hypernym"):
        lion.shortest_path(verb)


def test_synsets_of_two_databases_are_matched_by_id(db, own, tmp_path):
    own.execute("EXPORT LANG fa WHERE p = 1 TO $path", path=tmp_path / "small.vazhe")
    small = vazhe.open(tmp_path / "small.vazhe")
    assert len(small.synsets()) < len(db.synsets())
    assert db.synset(LION).shortest_path(small.synset(MILK)) == db.synset(LION).shortest_path(db.synset(MILK))


def test_batches_equal_single_calls(db):
    forms = ["شیر", "qqq", "", "lions"] * 1500
    assert db.synsets_many(iter(forms), "n") == [db.synsets(form, "n") for form in forms]
    sentences = ["کودک یک لیوان شیر نوشید", "", "شیر در جنگل غرید"]
    singly = [db.disambiguate(sentence, "fa") for sentence in sentences]
    assert db.disambiguate_many(sentences * 100, "fa") == singly * 100
    assert "شیر" in singly[0]["word"]


@pytest.mark.parametrize(
    ("call", "exception", "text"),
    [
        (lambda db: db.synsets("lion", "noun"), ValueError, "pos is"),
        (lambda db: db.synsets("lion", min_p=50), ValueError, "from 0 to 1"),
        (lambda db: db.synsets("lion", min_p=float("nan")), ValueError, "from 0 to 1"),
        (lambda db: db.synsets("lion", lang="Persian"), vazhe.StatementError, "not a language tag"),
        (lambda db: db.synsets("lion", lang="fi"), vazhe.StatementError, "fi"),
        (lambda db: db.synsets("\ud800"), UnicodeError, "surrogate"),
        (lambda db: db.synsets_many("lion"), TypeError, "several strings"),
        (lambda db: db.synset(LION).closure("parent"), ValueError, "no relation 'parent'"),
        (lambda db: db.synset(LION).similarity(db.synset(MILK), "wupp"), vazhe.StatementError, "did you mean wup"),
    ],
)
def test_bad_arguments_are_named(db, call, exception, text):
    with pytest.raises(exception, match=text):
        call(db)


def test_the_examples_of_the_manual_and_the_package_run(manual):
    blocks, names = re.findall(r"```python\n(.*?)```", manual, re.DOTALL), {}
    for block in blocks:
        exec(block, names)
    assert "tagged" in names
    assert doctest.testmod(vazhe) == (0, 4)
