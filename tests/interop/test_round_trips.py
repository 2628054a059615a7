"""Published WN-LMF files go in and come out with the same content, as wn sees it."""

import gzip
import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import jsonschema
import pytest
import rdflib
import wn

FIXTURES = Path(__file__).parents[2] / "fixtures/formats/wordnet"
PUBLISHED = Path(os.environ["VAZHE_DATA"]).resolve() / "lmf"
FILES = sorted(PUBLISHED.rglob("*.xml")) + sorted(FIXTURES.glob("*.xml"))
# The files that wn refuses, each with the exit code and the words that name its fault.
REFUSED = {
    "E101-0.xml": (1, "two lexical entries have the id test-e101-foo-n"),
    "example.xml": (0, "a sense whose synset is not declared in its lexicon"),
}
ACCEPTED = [path for path in FILES if path.name not in REFUSED]


def export(vazhe, source, folder, names):
    """Ingests `source`, exports it under each of `names`, and returns the ingest's summary."""
    summary = vazhe(folder / "db", f'INGEST WORDNET "{source}"').stderr
    (_, name) = vazhe(folder / "db", "SOURCES SELECT name").stdout.splitlines()
    for file in names:
        vazhe(folder / "db", f'EXPORT SOURCE "{name}" TO "{folder / file}"')
    return summary


def parsed(path):
    return wn.lmf.load(path, progress_handler=None)["lexicons"]


def added(path):
    """Every row of wn's database after adding the file, on top of the lexicons that the extensions extend."""
    for base in [PUBLISHED / "wn-tests/mini-lmf-1.0.xml", FIXTURES / "every-element.xml"]:
        if any(lexicon.get("extends") for lexicon in parsed(path)):
            wn.add(base, progress_handler=None)
    wn.add(path, progress_handler=None)
    with closing(sqlite3.connect(wn.config.database_path)) as db:
        return list(db.iterdump())


@pytest.mark.parametrize("source", ACCEPTED, ids=lambda path: path.name)
def test_round_trip(source, vazhe, wn_home, xmllint, tmp_path):
    export(vazhe, source, tmp_path, ["out.xml"])
    assert parsed(tmp_path / "out.xml") == parsed(source)
    wn_home("original")
    original = added(source)
    wn_home("exported")
    assert added(tmp_path / "out.xml") == original
    # Some of the files repeat an id, which an export has to keep.
    assert xmllint(tmp_path / "out.xml") == "" or "already defined" in xmllint(source)


@pytest.mark.parametrize("source", ACCEPTED, ids=lambda path: path.name)
def test_json_and_turtle_hold_every_sense(source, vazhe, data, tmp_path):
    export(vazhe, source, tmp_path, ["out.json", "out.ttl"])
    entries = [entry for lexicon in parsed(source) for entry in lexicon.get("entries", [])]
    senses = {s["id"] for entry in entries for s in entry.get("senses", [])}
    graph = rdflib.Graph().parse(tmp_path / "out.ttl")
    sense_class = rdflib.URIRef("http://www.w3.org/ns/lemon/ontolex#LexicalSense")
    assert {sense.fragment for sense in graph.subjects(rdflib.RDF.type, sense_class)} == senses

    document = json.loads((tmp_path / "out.json").read_bytes())
    jsonschema.Draft7Validator(json.loads((data / "lmf/schemas/wn-json-schema-1.4.json").read_bytes())).validate(
        document
    )
    own = {s["id"] for entry in entries if not entry.get("external") for s in entry.get("senses", [])}
    assert {s["@id"] for g in document["@graph"] for e in g.get("entry", []) for s in e.get("sense", [])} == own


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_wn_refuses_has_its_fault_named(name, vazhe, wn_home, tmp_path):
    (source,) = [path for path in FILES if path.name == name]
    wn_home("wn")
    with pytest.raises(sqlite3.IntegrityError):
        wn.add(source, progress_handler=None)
    code, fault = REFUSED[name]
    assert fault in vazhe(tmp_path / "db", f'INGEST WORDNET "{source}"', code).stderr


@pytest.mark.parametrize(
    ("name", "flaw"),
    [
        ("E101-1.xml", "a repeated id"),
        ("E101-2.xml", "a repeated id"),
        ("E101-3.xml", "a repeated id"),
        ("W305-0.xml", "a blank definition"),
        ("W306-0.xml", "a blank example"),
        ("W307-0.xml", "a repeated definition"),
    ],
)
def test_flaws_are_counted(name, flaw, vazhe, tmp_path):
    assert flaw in export(vazhe, PUBLISHED / "wn-tests" / name, tmp_path, [])


def test_omw_en_round_trip(data, vazhe, tmp_path):
    source = data / "wordnet/omw-en-2.0.xml.gz"
    assert "a one-way relation" in export(vazhe, source, tmp_path, ["out.xml"])
    with gzip.open(source) as packed, (tmp_path / "in.xml").open("wb") as plain:
        shutil.copyfileobj(packed, plain)
    # Not an assert on the two values, which pytest would try to print.
    same = parsed(tmp_path / "out.xml") == parsed(tmp_path / "in.xml")
    assert same


@pytest.mark.parametrize(
    "source", [FIXTURES.parents[1] / "demo/wordnet", FIXTURES / "persian.tab"], ids=lambda path: path.name
)
def test_other_formats_convert_to_lmf(source, vazhe, wn_home, xmllint, tmp_path):
    export(vazhe, source, tmp_path, ["out.xml"])
    assert xmllint(tmp_path / "out.xml") == ""
    wn_home("wn")
    wn.add(tmp_path / "out.xml", progress_handler=None)
    (lion,) = wn.Wordnet(expand="").synsets(ili="i46642")
    assert lion.lemmas()[0] in ["lion", "شیر"]
    assert lion.definition()
