"""The callbacks that a statement reports to, and the ones that write to standard error."""

import sys
from collections.abc import Callable

Progress = Callable[[str, int, int | None], object]
"""Takes what is being done, the units finished, and the units in all if they are known."""

Notes = Callable[[str], object]


def print_note(note: str) -> None:
    """Writes a note to standard error."""
    print(note, file=sys.stderr)


class ProgressLine:
    """Shows progress on one line of standard error, which it rewrites."""

    def __init__(self) -> None:
        self._width = 0

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        self._write(f"{stage}: {done / total:.0%}" if total else f"{stage}: {done:,}")

    def clear(self) -> None:
        """Makes room for other output."""
        if self._width:
            self._write("")

    def _write(self, text: str) -> None:
        print(f"\r{'':{self._width}}\r{text}", end="", file=sys.stderr, flush=True)
        self._width = len(text)
