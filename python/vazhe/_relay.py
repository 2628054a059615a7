"""Running writes for a forked process.

The storage engine hands its disk writes to a pool of threads that starts once in a process and
that a fork leaves behind, so a write in the child would wait for ever. The child starts a fresh
interpreter for it instead, and hears its progress and notes through a pipe.
"""

import contextlib
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import IO, Any, TypeVar, cast

from . import _native
from ._reporting import Notes, Progress
from .errors import Error

T = TypeVar("T")

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def call(work: Callable[[Progress | None, Notes], T], progress: Progress | None, note: Notes) -> T:
    """Calls `work(progress, note)`, in another process if this one was forked."""
    if not _native.is_forked():
        return work(progress, note)
    request = pickle.dumps((work, progress is not None))
    command, pipe = [sys.executable, "-c", _START, *map(str, sys.path)], subprocess.PIPE
    # In a session of its own, it is interrupted by this process alone.
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True) as helper:
        requests, answers = cast(IO[bytes], helper.stdin), cast(IO[bytes], helper.stdout)
        try:
            return cast(T, _converse(request, requests, answers, {"progress": progress, "note": note}))
        finally:
            helper.terminate()
            helper.communicate()


def _converse(request: bytes, requests: IO[bytes], answers: IO[bytes], callbacks: dict[str, Any]) -> Any:
    while True:
        try:
            _send(requests, request)
            kind, content = pickle.load(answers)
        except (EOFError, BrokenPipeError):
            raise Error("the process that ran the statement for this forked one has died") from None
        if kind == "result":
            return content
        if kind == "exception":
            raise content
        callbacks[kind](*content)
        request = pickle.dumps("go on")


def serve() -> None:
    """Does one piece of work for the process at the other end of standard input and output."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError):
        try:
            work, wants_progress = pickle.load(sys.stdin.buffer)
            answer = ("result", work(partial(_tell, "progress") if wants_progress else None, partial(_tell, "note")))
        except Exception as exception:
            answer = ("exception", exception)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        _send(sys.stdout.buffer, pickle.dumps(answer))


def _tell(kind: str, *arguments: object) -> None:
    """Waits for the other process's callback. If that process has gone, the error cancels the work."""
    _send(sys.stdout.buffer, pickle.dumps((kind, arguments)))
    pickle.load(sys.stdin.buffer)


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(message)
    pipe.flush()
