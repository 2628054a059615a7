"""Opening a database and running statements on it."""

from __future__ import annotations

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from . import _native, _relay
from ._reporting import Notes, Progress, ProgressLine, print_note
from ._rows import Rows
from .errors import NotADatabaseError, StatementError

_Params = Mapping[str, object]
_Path = str | os.PathLike[str]


class Database(_native.Handle):
    """A database, made by `open`, `demo` or `from_bytes`. Threads may share it, and it can be pickled.

    It reads the commit that it first saw, its own later writes, and whatever `refresh` moves it to.
    It holds no lock except while it writes, so there is nothing to close.
    """

    def __init__(self, source: str | bytes, read_only: bool = False) -> None:
        self._source = source if isinstance(source, bytes) else str(Path(source).absolute())
        self._read_only = read_only or isinstance(source, bytes)

    def query(self, text: str, params: _Params | None = None, /, **named: object) -> Rows:
        """Runs reads, with keyword arguments or a mapping for their `$name`s, and gives the rows of the last.

        It can neither write nor touch any file, so it is the call for statements that come from users.
        """
        if params:
            named = {**params, **named}
        if prepared := _prepare(text):
            query, columns = prepared
            try:
                tuples = self._read(query, named)
            except NotADatabaseError:
                # As a script, HELP works without a database.
                pass
            else:
                # Finding out why there are no rows takes longer than the read, so it waits until someone asks.
                return Rows(columns, tuples, list if tuples else lambda: self._script(text, named, True).notes)
        return self._script(text, named, True)

    def execute(
        self,
        text: str,
        params: _Params | None = None,
        /,
        *,
        progress: Progress | bool | None = None,
        notes: Notes | None = print_note,
        **named: object,
    ) -> Rows:
        """Runs any statements and gives the rows of the last read. Consecutive writes are one transaction.

        `progress` is called as `progress(stage, done, total)`; True shows it on standard error.
        `notes` is called with each summary or warning, which the result's `notes` also has.
        Ctrl-C, or an exception from either callback, abandons the transaction.
        """
        named, line = {**(params or {}), **named}, ProgressLine()
        advance = line if progress is True else progress or None

        def note(text: str) -> None:
            line.clear()
            if notes:
                notes(text)

        try:
            if self._read_only or not _native.is_forked():
                return self._script(text, named, False, advance, note)
            try:
                return _relay.call(partial(self._script, text, named, False), advance, note)
            finally:
                self.refresh()
        finally:
            line.clear()

    def disambiguate(self, sentence: str, lang: str | None = None) -> Rows:
        """The likeliest sense of each word of a sentence: the rows of `DISAMBIGUATE`."""
        text = "DISAMBIGUATE $sentence" if lang is None else "DISAMBIGUATE $sentence LANG $lang"
        return self.query(text, sentence=sentence, lang=lang)

    def disambiguate_many(self, sentences: Iterable[str], lang: str | None = None) -> list[Rows]:
        """The result of `disambiguate` for each sentence, worked out on all cores."""
        columns = _native.Query("DISAMBIGUATE $sentence").columns
        return [Rows(columns, tuples) for tuples in self._disambiguate(sentences, lang)]

    def _script(
        self,
        text: str,
        params: dict[str, object],
        read_only: bool,
        progress: Progress | None = None,
        note: Notes | None = None,
    ) -> Rows:
        notes: list[str] = []

        def keep(text: str) -> None:
            notes.append(text)
            if note:
                note(text)

        columns, tuples, failure = self._run(text, params, read_only, progress, keep)
        rows = Rows(columns, tuples, notes)
        if failure:
            failure.rows = rows
            raise failure
        return rows

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._source, self._read_only)

    def __repr__(self) -> str:
        source = f"{len(self._source):,} bytes" if isinstance(self._source, bytes) else repr(self._source)
        return f"Database({source}{', read_only=True' if self._read_only else ''})"


def open(path: _Path, read_only: bool = False) -> Database:
    """Opens a database folder or a `.vazhe` slice. The first write creates a missing database.

    With `read_only`, the database must exist, and no statement may write or touch a file.
    """
    return Database(os.path.expanduser(os.fsdecode(path)), read_only)


def from_bytes(data: bytes) -> Database:
    """Opens the bytes of a `.vazhe` slice, read-only and without copying them."""
    return Database(data if isinstance(data, bytes) else memoryview(data).tobytes())


def demo(path: _Path | None = None) -> Database:
    """Builds and opens the bundled Persian example: at `path`, or in a folder that is deleted at exit."""
    if path is None:
        path = tempfile.mkdtemp(prefix="vazhe-")
        atexit.register(_remove, path, os.getpid())
    _relay.call(partial(_native.build_demo, os.path.expanduser(path)), None, lambda _note: None)
    return open(path)


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


@lru_cache(maxsize=256)
def _prepare(text: str) -> tuple[_native.Query, tuple[str, ...]] | None:
    """None for a script of several statements, and for a faulty one, which running it will report."""
    try:
        query = _native.Query(text)
    except StatementError:
        return None
    return query, query.columns


# A pool pickles a handle again for each task and each result. Sharing one saves mapping the files anew.
_shared = lru_cache(maxsize=16)(Database)


def _restore(source: str | bytes, read_only: bool) -> Database:
    database = _shared(source, read_only)
    database.refresh()
    return database
