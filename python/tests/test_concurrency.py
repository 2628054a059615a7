"""Threads, worker processes and Ctrl-C."""

import contextlib
import itertools
import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import vazhe

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork.*:DeprecationWarning")

START_METHODS = multiprocessing.get_all_start_methods()
# Only for turning a hang into a failure.
SECONDS = 180


def read_everything(db):
    """Includes the reads that use rayon."""
    return [
        db.query('SENSES "شیر" | HYPERNYMS'),
        db.query('CLUSTERS "شیر"'),
        db.query('STATS; CLUSTERS "ماه"'),
        db.disambiguate_many(["کودک یک لیوان شیر نوشید", "شیر در جنگل غرید"] * 4, "fa"),
        db.synsets_many(["شیر", "lions"] * 600),
        db.senses("شیر"),
        db.words("شیر"),
    ]


def read_on_two_threads(db):
    with ThreadPoolExecutor(1) as pool:
        return read_everything(db), pool.submit(read_everything, db).result()


def ingest(db, path):
    stages = []
    rows = db.execute("INGEST WORDNET $path", path=path, progress=lambda *event: stages.append(event))
    return rows.notes, stages, db.senses("هژبر")


def build_demo(path):
    return vazhe.demo(path).synsets("lion")


def interrupt_ingest(db, corpus):
    """Sends this process Ctrl-C from another thread once the work has begun, and says whether it was raised."""
    begun = threading.Event()
    sender = threading.Thread(target=lambda: begun.wait(SECONDS) and os.kill(os.getpid(), signal.SIGINT), daemon=True)
    # A test run that was started in the background ignores SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sender.start()
    with contextlib.suppress(KeyboardInterrupt):
        db.execute("UNDO; INGEST CORPUS $path LANG fa", path=corpus, progress=lambda *_: begun.set())
        return False
    return True


def state(path):
    return [vazhe.open(path).execute(read) for read in ["SOURCES", "JUDGMENTS", "LINKS", "VERIFY"]]


@contextlib.contextmanager
def worker(method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        yield lambda function, *args: pool.apply_async(function, args).get(SECONDS)


def test_threads_get_the_same_answers(db):
    forms = [word.lemma() for word in db.words()][:625] * 8

    def look_up(form):
        return db.query("SENSES $form", form=form), [synset.hypernyms() for synset in db.synsets(form)]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(look_up, forms)) == list(map(look_up, forms))


def test_other_threads_read_while_one_writes(own):
    before, seen = own.query("SOURCES"), []

    def look(*_):
        if not seen:
            seen.append(pool.submit(own.query, "SOURCES").result(SECONDS))

    with ThreadPoolExecutor(1) as pool:
        own.execute("BUILD LINKS WITH seed = 2", progress=look)
    assert seen == [before]


@pytest.mark.parametrize("method", START_METHODS)
def test_workers_read_and_write_after_the_parent_has(own, tmp_path, method):
    own.execute("BUILD LINKS WITH seed = 2")
    expected = read_everything(own)
    (tmp_path / "words.tab").write_text("02129165-n\tfas:lemma\tهژبر\n", encoding="utf-8")
    with worker(method) as run:
        assert run(read_on_two_threads, own) == (expected, expected)
        notes, stages, senses = run(ingest, own, tmp_path / "words.tab")
        with pytest.raises(vazhe.FileError, match=r"missing\.tsv"):
            run(ingest, own, tmp_path / "missing.tsv")
        assert run(build_demo, tmp_path / "demo.db") == own.synsets("lion")
    assert any("words.tab" in note for note in notes)
    assert stages
    assert own.refresh()
    assert own.senses("هژبر") == senses != []


@pytest.mark.skipif("fork" not in START_METHODS, reason="needs fork")
def test_a_handle_is_inherited_while_other_threads_use_it(own):
    expected, stop = read_everything(own), threading.Event()

    def keep_reading():
        while not stop.is_set():
            read_everything(own)

    def check():
        assert read_everything(own) == expected

    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(keep_reading)
        children = [multiprocessing.get_context("fork").Process(target=check, daemon=True) for _ in range(4)]
        for child in children:
            child.start()
        stop.set()
        reading.result(SECONDS)
    for child in children:
        child.join(SECONDS)
    assert [child.exitcode for child in children] == [0] * 4


@pytest.mark.skipif("fork" not in START_METHODS, reason="needs fork")
def test_a_child_forked_during_a_write_does_not_keep_the_lock(own):
    child = multiprocessing.get_context("fork").Process(target=time.sleep, args=[SECONDS], daemon=True)
    own.execute("BUILD LINKS WITH seed = 2", progress=lambda *_: child.pid or child.start())
    try:
        own.execute("UNDO")
    finally:
        child.terminate()
    assert len(own.query("JUDGMENTS")) == 1


def test_ctrl_c_abandons_a_write(own, own_path, long_corpus):
    before = state(own_path)
    assert interrupt_ingest(own, long_corpus)
    assert state(own_path) == before
    own.execute("UNDO")
    assert state(own_path) != before


@pytest.mark.parametrize("method", START_METHODS)
def test_ctrl_c_abandons_a_write_in_a_worker(own, own_path, long_corpus, method):
    before = state(own_path)
    with worker(method) as run:
        assert run(interrupt_ingest, own, long_corpus)
    assert state(own_path) == before


def test_an_exception_at_any_report_of_progress_abandons_the_write(own, own_path):
    before, stages = state(own_path), set()

    def fail_in_each_new_stage(stage, *_):
        if stage not in stages:
            stages.add(stage)
            raise ZeroDivisionError

    while True:
        try:
            own.execute("UNDO; BUILD LINKS WITH seed = 2; BUILD CLUSTERS", progress=fail_in_each_new_stage)
            break
        except ZeroDivisionError:
            assert state(own_path) == before
    assert stages
    assert state(own_path) != before


@pytest.mark.parametrize("batch", ["synsets_many", "disambiguate_many"])
def test_ctrl_c_stops_a_batch(db, batch):
    """No Python code runs in the call, so the thread that sends the signal runs only if the GIL is released."""
    texts = itertools.repeat("شیر", 5_000_000)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sender = threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT])
    sender.start()
    with pytest.raises(KeyboardInterrupt):
        getattr(db, batch)(texts, lang="fa")
    assert next(texts, None)
