"""What every comparison needs: the programs, a clock, and a table to print."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[2]
T = TypeVar("T")


@dataclass
class Run:
    """A finished process."""

    seconds: float
    mebibytes: float
    stdout: str
    stderr: str


def process(*command: str | Path, check: bool = True) -> Run:
    """Runs a command, and measures its time and peak memory."""
    with (
        tempfile.TemporaryFile("w+") as out,
        tempfile.TemporaryFile("w+") as err,
        tempfile.NamedTemporaryFile("r") as peak,
    ):
        # A child's own peak includes this process's memory, so a small program in between measures it.
        began = time.perf_counter()
        code = subprocess.call(["/usr/bin/time", "-qf", "%M", "-o", peak.name, *command], stdout=out, stderr=err)
        seconds = time.perf_counter() - began
        out.seek(0)
        err.seek(0)
        run = Run(seconds, int(peak.read()) / 1024, out.read(), err.read())
    if check and code:
        sys.exit(f"{command[0]} failed: {run.stderr}")
    return run


def python(code: str, *args: str | Path) -> Run:
    return process(sys.executable, "-c", code, *args)


def best(work: Callable[[], T], times: int = 3) -> tuple[float, T]:
    """The least time that some work took, and its answer."""
    runs = []
    for _ in range(times):
        began = time.perf_counter()
        answer = work()
        runs.append(time.perf_counter() - began)
    return min(runs), answer


def agree(what: str, ours: object, theirs: object) -> None:
    if ours != theirs or not ours:
        sys.exit(f"the answers differ on {what}: {ours!r:.300} against {theirs!r:.300}")


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def header(*cells: str) -> None:
    row(*cells)
    print("|---" * len(cells) + "|")


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def compare_header() -> None:
    header("Work", "Peer", "Peer's figure", "vazhe", "Ratio")


def compare(work: str, peer: str, theirs: float, ours: float, show: Callable[[float], str] = duration) -> None:
    """Prints a row. Both figures are costs, so a ratio above 1 is in vazhe's favour."""
    row(work, peer, show(theirs), show(ours), f"{theirs / ours:.1f}×")


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


class Bench:
    def __init__(self, data: Path, work: Path, tokens: int) -> None:
        self.data, self.work, self.tokens = data, work, tokens
        work.mkdir(parents=True, exist_ok=True)

    def build(self, *args: str | Path) -> dict[str, str]:
        """Builds with Cargo, and returns each program by name."""
        command: list[str | Path] = ["cargo", "build", "--release", "--quiet", "--message-format", "json", *args]
        lines = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout.splitlines()
        return {m["target"]["name"]: m["executable"] for m in map(json.loads, lines) if m.get("executable")}

    @cached_property
    def programs(self) -> dict[str, str]:
        return self.build("--bin", "vazhe", "--bench", "engine")

    def vazhe(self, db: Path, script: str, *options: str) -> Run:
        return process(self.programs["vazhe"], db, script, *options)

    def seconds(self, db: Path, script: str) -> float:
        """The time of a command too short to measure through another program."""
        command: list[str | Path] = [self.programs["vazhe"], db, script]
        return best(lambda: subprocess.run(command, capture_output=True, check=True), times=1)[0]

    def engine(self, *args: str | Path, threads: int = 0) -> Any:
        # Limiting the cores limits the threads that read and write ahead as well.
        cores = ["taskset", "--cpu-list", f"0-{threads - 1}"] if threads else []
        return json.loads(process(*cores, self.programs["engine"], *args).stdout)

    def fresh(self, name: str) -> Path:
        path = self.work / name
        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink(missing_ok=True)
        return path

    @cached_property
    def english(self) -> Path:
        """A database of Princeton WordNet 3.0."""
        db = self.fresh("english.db")
        self.vazhe(db, f'INGEST WORDNET "{self.data}/wordnet/pwn30"')
        return db

    @cached_property
    def wn_added(self) -> tuple[Path, Run]:
        """The folder in which Python's wn has added omw-en, and what that took."""
        folder = self.fresh("wn")
        add = "import sys, wn; wn.config.data_directory = sys.argv[1]; wn.add(sys.argv[2], progress_handler=None)"
        return folder, python(add, folder, self.data / "wordnet/omw-en-2.0.xml.gz")
