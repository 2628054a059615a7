#!/usr/bin/env python3
"""Rewrite startup.ld, which lists the functions that a short command runs. Needs valgrind and nm.

benches/startup.py target/release/vazhe
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

READS = ['SENSES "lion"', 'SENSES "flowers"', 'SENSES "شیر" WHERE p > 0.5 | HYPERNYMS', "WORDS lion.n.01"]

SCRIPT = """\
/* Written by benches/startup.py. The functions that a short command runs lie together, so that the
   system maps a few pages and not some of every part of the program. A stale list costs only time. */
SECTIONS {{
  .text.startup : {{ *(
{}
  ) }}
}} INSERT BEFORE .text;
"""


def functions_run(vazhe: str, folder: Path) -> set[str]:
    database, trace = folder / "db", folder / "trace"
    subprocess.run([vazhe, database, "--demo", "STATS"], check=True, capture_output=True)
    callgrind = ["valgrind", "--tool=callgrind", "--demangle=no", "--compress-strings=no"]
    found: set[str] = set()
    for read in READS:
        command = [*callgrind, f"--callgrind-out-file={trace}", vazhe, str(database), read]
        subprocess.run(command, check=True, capture_output=True)
        found.update(re.findall(r"^fn=([^'\n]+)", trace.read_text(), re.MULTILINE))
    return found


def pattern(symbol: str) -> str:
    """A function's section, whatever hashes another build gives it."""
    if not symbol.startswith(("_ZN", "_R")):
        return f".text.{symbol}"
    return ".text*." + re.sub(r"17h[0-9a-f]{16}E.*|(?<=Cs)[0-9A-Za-z]+_|\.llvm\..*", "*", symbol)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("vazhe", help="a release build of the command")
    vazhe = parser.parse_args().vazhe
    own = subprocess.check_output(["nm", "--defined-only", "--just-symbols", vazhe], encoding="utf-8").split()
    with tempfile.TemporaryDirectory() as folder:
        patterns = {pattern(symbol) for symbol in functions_run(vazhe, Path(folder)).intersection(own)}
    (Path(__file__).parents[1] / "startup.ld").write_text(SCRIPT.format("\n".join(sorted(patterns))))


if __name__ == "__main__":
    main()
