"""An embedded lexicon database that builds, stores and queries probabilistic wordnets.

>>> import vazhe
>>> db = vazhe.demo()
>>> db.synsets("lions")[0].hypernyms()
[Synset('02127808-n', 'big_cat.n.01')]
>>> db.query("SENSES $word SELECT synset LIMIT 1", word="lion")
[Row(synset='02129165-n')]
"""

import os

from . import _native, similarity
from ._database import Database, demo, from_bytes, open
from ._native import Sense, Synset, Word
from ._rows import Row, Rows
from .errors import (
    DamagedError,
    Error,
    FileError,
    InputError,
    LockedError,
    NotADatabaseError,
    ReadOnlyError,
    StatementError,
)

__version__ = _native.VERSION

__all__ = [
    "DamagedError",
    "Database",
    "Error",
    "FileError",
    "InputError",
    "LockedError",
    "NotADatabaseError",
    "ReadOnlyError",
    "Row",
    "Rows",
    "Sense",
    "StatementError",
    "Synset",
    "Word",
    "demo",
    "from_bytes",
    "open",
    "similarity",
]

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_native.before_fork,
        after_in_parent=_native.after_fork_in_parent,
        after_in_child=_native.after_fork_in_child,
    )
