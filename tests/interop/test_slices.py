"""The most probable Persian links, built from real sources, in each wordnet format."""

import json
import shutil
import subprocess
import sys

import jsonschema
import nltk
import pytest
import rdflib
import wn
from nltk.corpus.reader import WordNetCorpusReader

TOP = 10_000
LION = "02129165-n"
MILK = "07844042-n"
AWKWARD = ["a:b", "a!b", "a&b", "año", "آتش\u200cنشانی", '<a>\'s "b" \\', "02129165", "µ²①", "😀", "a-b", "=1+1"]


@pytest.fixture(scope="module")
def top(data, vazhe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("top")
    db = folder / "fa.db"
    vazhe(
        db,
        f'INGEST WORDNET "{data}/wordnet/pwn30"; INGEST DICTIONARY "{data}/fa/dictionary.tsv" LANG fa;'
        f'INGEST CORPUS "{data}/fa/corpus" LANG fa',
    )
    # The tests look these two up, and must not depend on how well they are ranked.
    vazhe(db, f'ACCEPT "شیر" AS {LION}; ACCEPT "شیر" AS {MILK}')
    for name in ["fa.xml", "again.xml", "fa.tab", "fa.json", "fa.ttl"]:
        vazhe(db, f'EXPORT TOP {TOP} LANG fa TO "{folder / name}" WITH id = "fa", version = "1"')
    vazhe(db, f'EXPORT TOP 1000 LANG fa TO "{folder}/small.tab"')
    return folder


def tab_links(path):
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return {(row[2], row[0]) for row in rows if row[1].endswith(":lemma")}


def validate(path):
    done = subprocess.run([sys.executable, "-m", "wn", "validate", path], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def turtle_links(path):
    query = """
        SELECT ?word ?synset WHERE {
            ?entry ontolex:canonicalForm/ontolex:writtenRep ?word ; ontolex:sense ?sense .
            ?sense ontolex:isLexicalizedSenseOf ?synset .
        }"""
    return {(str(word), synset[-len(LION) :]) for word, synset in rdflib.Graph().parse(path).query(query)}


def json_links(path, data):
    document = json.loads(path.read_bytes())
    jsonschema.Draft7Validator(json.loads((data / "lmf/schemas/wn-json-schema-1.4.json").read_bytes())).validate(
        document
    )
    entries = document["@graph"][0]["entry"]
    return {(e["lemma"]["writtenForm"], sense["synsetRef"][-len(LION) :]) for e in entries for sense in e["sense"]}


def test_slices_nest_and_repeat(top):
    assert len(tab_links(top / "fa.tab")) == TOP
    assert len(tab_links(top / "small.tab")) == 1000
    assert tab_links(top / "small.tab") < tab_links(top / "fa.tab")
    assert (top / "fa.xml").read_bytes() == (top / "again.xml").read_bytes()


def test_lmf_is_valid(top, xmllint):
    assert xmllint(top / "fa.xml") == ""
    validate(top / "fa.xml")


def test_wn_finds_hypernyms_through_omw_en(top, wn_with_omw_en, wn_home):
    wn_home("wn", start=wn_with_omw_en)
    wn.add(top / "fa.xml", progress_handler=None)
    persian = wn.Wordnet("fa:1")
    assert {(s.word().lemma(), s.synset().id.removeprefix("fa-")) for s in persian.senses()} == tab_links(
        top / "fa.tab"
    )
    assert all(0 <= float(sense.metadata()["confidenceScore"]) <= 1 for sense in persian.senses())
    lion = persian.synset(f"fa-{LION}")
    assert lion in persian.synsets("شیر")
    english = wn.Wordnet("omw-en:2.0")
    (path,) = lion.hypernym_paths()
    lemmas = [english.synsets(ili=synset.ili)[0].lemmas()[0] for synset in path]
    assert (len(lemmas), lemmas[0], lemmas[-1]) == (14, "big cat", "entity")


@pytest.mark.filterwarnings("ignore:The multilingual functions are not available")
def test_nltk_loads_the_tab_file(top, data, tmp_path, monkeypatch):
    corpus = tmp_path / "corpora/wordnet"
    shutil.copytree(data / "wordnet/pwn30", corpus, copy_function=shutil.copyfile)
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    reader = WordNetCorpusReader(str(corpus), None)
    with (top / "fa.tab").open(encoding="utf-8") as tab:
        reader.custom_lemmas(tab, "fas")
    assert {"lion.n.01", "milk.n.01"} <= {synset.name() for synset in reader.synsets("شیر", lang="fas")}
    assert len(set(reader.all_lemma_names(lang="fas"))) == len({word.lower() for word, _ in tab_links(top / "fa.tab")})


def test_rdflib_finds_the_same_links(top):
    assert turtle_links(top / "fa.ttl") == tab_links(top / "fa.tab")


def test_json_fits_the_schema_and_holds_the_same_links(top, data):
    assert json_links(top / "fa.json", data) == tab_links(top / "fa.tab")


def test_awkward_lemmas_survive_every_format(data, vazhe, xmllint, request, tmp_path):
    (tmp_path / "in.tab").write_text("".join(f"{LION}\tspa:lemma\t{word}\n" for word in AWKWARD), encoding="utf-8")
    demo = request.path.parents[2] / "fixtures/demo/wordnet"
    vazhe(tmp_path / "db", f'INGEST WORDNET "{demo}"; INGEST WORDNET "{tmp_path}/in.tab"')
    for extension in ["xml", "tab", "json", "ttl"]:
        vazhe(tmp_path / "db", f'EXPORT LANG es TO "{tmp_path}/out.{extension}" WITH label = "a \'b\' <c> & d"')
    expected = {(word, LION) for word in AWKWARD}
    assert xmllint(tmp_path / "out.xml") == ""
    validate(tmp_path / "out.xml")
    (lexicon,) = wn.lmf.load(tmp_path / "out.xml", progress_handler=None)["lexicons"]
    assert {entry["lemma"]["writtenForm"] for entry in lexicon["entries"]} == set(AWKWARD)
    assert tab_links(tmp_path / "out.tab") == expected
    assert turtle_links(tmp_path / "out.ttl") == expected
    assert json_links(tmp_path / "out.json", data) == expected
