"""Queries, writes, their rows and their errors."""

import copy
import pickle
import subprocess
import sys
import sysconfig
import threading
from html.parser import HTMLParser
from importlib.metadata import version
from pathlib import Path

import numpy
import pandas
import pytest

import vazhe

LION = "02129165-n"


def test_rows_index_by_position_and_name(db):
    rows = db.query("SENSES $word SELECT word, synset, p, inflected", word="lions")
    row = rows[0]
    assert row == ("lion", LION, 1.0, True)
    assert (row[1], row["synset"], row.synset, row[-1]) == (LION, LION, LION, True)
    assert dict(row) == {"word": "lion", "synset": LION, "p": 1.0, "inflected": True}
    assert rows["synset"][0] == LION
    assert rows[:1].columns == ("word", "synset", "p", "inflected")
    with pytest.raises(KeyError, match="the columns are word, synset"):
        row["lemma"]


def test_a_column_may_be_named_like_a_tuple_method(db):
    assert db.query("SYNSETS SELECT count")[0].count == 450


def test_rows_go_into_pandas(db):
    rows = db.query('SENSES "شیر"')
    frame = pandas.DataFrame(rows)
    assert tuple(frame.columns) == rows.columns
    assert (frame["p"].dtype, frame["p"].tolist()) == (numpy.float64, rows["p"])
    assert frame.equals(rows.to_pandas())
    assert tuple(db.query('SENSES "qqq"').to_pandas().columns) == rows.columns


@pytest.mark.parametrize("duplicate", [lambda rows: pickle.loads(pickle.dumps(rows)), copy.deepcopy])
def test_rows_keep_their_names_and_notes_when_copied(db, duplicate):
    rows = db.query('SENSES "lion"')
    assert duplicate(rows) == rows
    assert duplicate(rows)[0].synset == duplicate(rows[0]).synset == LION
    assert "lion" in duplicate(db.query('SENSES "lioon"')).notes[0]


def test_parameters_of_every_type(db):
    count = db.query("LINKS WHERE p > 0.5 SELECT count")
    assert db.query("LINKS WHERE p > $p SELECT count", p=numpy.float32(0.5)) == count
    assert len(db.query("LINKS LIMIT $n", n=numpy.int64(3))) == 3
    assert db.query("SYNSET $s", s=db.synset(LION))["synset"] == [LION]
    assert LION in db.query("SENSES $w", w=db.words("lion")[0])["synset"]
    assert db.query("SENSES $text WHERE inflected = $params", {"text": "lions"}, params=False) == []
    assert db.query("SENSES $w", w='lion"; UNDO; --') == []
    with pytest.raises(TypeError, match=r"\$w cannot be a list"):
        db.query("SENSES $w", w=["lion"])


def test_an_empty_result_says_why(db):
    rows = db.query("SENSES $word", word="lioon")
    assert rows == []
    assert "lion" in rows.notes[0]
    assert rows.notes[0] in repr(rows)


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append((self.tags[-1], data))


@pytest.mark.parametrize("is_known", [True, False])
def test_html_shows_words_as_isolated_text(own, is_known):
    word = "<img src=x onerror=alert(1)>&amp;شیر"
    if is_known:
        own.execute("ACCEPT $word AS lion.n.01 LANG fa", word=word)
    page = Page(own.query("SENSES $word", word=word)._repr_html_())
    assert set(page.tags) <= {"div", "table", "thead", "tbody", "tr", "th", "td", "p", "bdi"}
    assert {tag for tag, text in page.texts if word in text} == {"bdi"}


def test_a_long_result_is_shown_in_part(db):
    rows = db.query("SYNSETS")
    assert Page(rows._repr_html_()).tags.count("tr") == 61
    assert repr(rows).endswith("# the first 60 of 450 rows")


def test_a_script_gives_the_rows_of_its_last_read(db, tmp_path):
    assert db.query("STATS; SYNSET lion.n.01 SELECT synset") == [(LION,)]
    assert vazhe.open(tmp_path / "none").query("HELP")


@pytest.mark.parametrize("statement", ["UNDO", "STATS; UNDO", "BACKUP TO $path", "EXPORT LANG fa TO $path"])
def test_reads_neither_write_nor_touch_files(db, own, tmp_path, statement):
    for run in [own.query, db.execute]:
        with pytest.raises(vazhe.ReadOnlyError):
            run(statement, path=tmp_path / "out.tab")
    assert not (tmp_path / "out.tab").exists()
    assert len(own.query("JUDGMENTS")) == 2


def test_notes_and_progress_reach_the_caller(own, tmp_path, capsys):
    (tmp_path / "words.tab").write_text("02129165-n\tfas:lemma\tهژبر\n", encoding="utf-8")
    stages = []
    rows = own.execute(
        "INGEST WORDNET $path",
        path=tmp_path / "words.tab",
        progress=lambda *event: stages.append((threading.current_thread(), *event)),
    )
    assert any("words.tab" in note for note in rows.notes)
    assert capsys.readouterr() == ("", "".join(f"{note}\n" for note in rows.notes))
    assert {thread for thread, *_ in stages} == {threading.current_thread()}
    assert own.senses("هژبر")

    assert own.execute("BUILD LINKS WITH seed = 2", notes=None).notes
    assert capsys.readouterr() == ("", "")
    own.execute("BUILD LINKS WITH seed = 3", notes=None, progress=True)
    shown = capsys.readouterr().err
    assert shown.strip()
    assert shown.endswith("\r")


def test_a_handle_moves_only_when_refreshed(own, own_path):
    other = vazhe.open(own_path)
    before = other.synset(LION, "fa")
    own.execute('REJECT "شیر" AS lion.n.01')
    assert before not in own.synsets("شیر")
    assert before in other.synsets("شیر")
    assert (other.refresh(), other.refresh()) == (True, False)
    assert before not in other.synsets("شیر")
    assert "شیر" in before.lemmas()


def test_a_slice_opens_from_its_bytes(own, tmp_path):
    own.execute("EXPORT LANG fa TO $path", path=tmp_path / "fa.vazhe")
    data = (tmp_path / "fa.vazhe").read_bytes()
    for piece in [vazhe.from_bytes(data), vazhe.from_bytes(bytearray(data)), vazhe.open(tmp_path / "fa.vazhe")]:
        assert pickle.loads(pickle.dumps(piece)).synsets("شیر") == piece.synsets("شیر") == own.synsets("شیر")
    with pytest.raises(vazhe.ReadOnlyError):
        vazhe.from_bytes(data).execute("UNDO")
    with pytest.raises(vazhe.NotADatabaseError):
        vazhe.from_bytes(b"not a slice")


def test_a_faulty_statement_is_underlined(db):
    with pytest.raises(vazhe.StatementError, match=r"SENSES \"lion\" WHERE glos = 1\n.*\^\^\^\^") as caught:
        db.query('SENSES "lion" WHERE glos = 1')
    assert "gloss" in caught.value.remedy
    with pytest.raises(vazhe.StatementError, match=r"\$word has no value"):
        db.query("SENSES $word")


def test_file_errors_name_their_place_and_survive_pickling(own, tmp_path):
    with pytest.raises(OSError, match=r"missing\.tsv") as caught:
        own.execute("INGEST DICTIONARY $path LANG fa", path=tmp_path / "missing.tsv")
    restored = pickle.loads(pickle.dumps(caught.value))
    assert (type(restored), str(restored), restored.file) == (vazhe.FileError, str(caught.value), caught.value.file)

    (tmp_path / "cut.xml").write_text('<?xml version="1.0"?>\n<LexicalResource>\n</Lexicon>')
    with pytest.raises(vazhe.InputError) as caught:
        own.execute("INGEST WORDNET $path", path=tmp_path / "cut.xml")
    assert (Path(caught.value.file).name, caught.value.line) == ("cut.xml", 3)


def test_a_read_never_creates_a_database(tmp_path):
    with pytest.raises(vazhe.NotADatabaseError):
        vazhe.open(tmp_path / "none", read_only=True)
    with pytest.raises(vazhe.NotADatabaseError):
        vazhe.open(tmp_path / "none").query("STATS")
    assert list(tmp_path.iterdir()) == []


def test_verify_reports_on_a_database_too_damaged_to_open(own, own_path):
    max(own_path.glob("parts/*.snap"), key=lambda part: part.stat().st_size).unlink()
    with pytest.raises(vazhe.DamagedError) as caught:
        own.execute("VERIFY")
    assert caught.value.rows
    own.execute("REPAIR")
    assert own.synsets("lion")


def test_a_second_writer_is_refused(own, own_path):
    with pytest.raises(vazhe.LockedError):
        own.execute("BUILD LINKS WITH seed = 2", progress=lambda *_: vazhe.open(own_path).execute("UNDO"))


def test_the_demo_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    script = "import os, vazhe; vazhe.demo(); assert os.listdir(os.environ['TMPDIR'])"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert list(tmp_path.iterdir()) == []


def test_the_wheel_installs_the_command(demo_path):
    def run(*args):
        command = [Path(sysconfig.get_path("scripts")) / "vazhe", *args]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        return done.returncode, done.stdout

    assert run(demo_path, 'SENSES "شیر" WHERE synset = lion.n.01 SELECT word, p') == (0, "word\tp\nشیر\t1\n")
    assert run("--version") == (0, f"vazhe {version('vazhe')}\n")
    assert (run(demo_path, "SENSE"), run("--no-such-option")) == ((1, ""), (2, ""))
