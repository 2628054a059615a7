"""Checks exports with the tools that people load them into.

VAZHE_BIN names the binary and VAZHE_DATA the data folder; xmllint must be installed.
"""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
import wn


@pytest.fixture(scope="session")
def data():
    return Path(os.environ["VAZHE_DATA"]).resolve()


@pytest.fixture(scope="session")
def vazhe():
    """Runs a script on a database, and checks the exit code unless `code` is None."""

    def run(db, script, code=0):
        done = subprocess.run([os.environ["VAZHE_BIN"], db, script], capture_output=True, encoding="utf-8", check=False)
        assert code in (None, done.returncode), done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def xmllint(data):
    """Returns xmllint's complaints about a file under the WN-LMF 1.4 DTD."""

    def check(path):
        dtd = data / "lmf/schemas/WN-LMF-1.4.dtd"
        command = ["xmllint", "--noout", "--nonet", "--huge", "--dtdvalid", dtd, path]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
        return done.stderr if done.returncode else ""

    return check


@pytest.fixture
def wn_home(tmp_path):
    """Gives wn a database of its own, empty or a copy of the one in `start`."""

    def use(name, start=None):
        folder = tmp_path / name
        if start:
            shutil.copytree(start, folder)
        wn.config.data_directory = folder

    return use


@pytest.fixture(scope="session")
def wn_with_omw_en(data, request):
    """A wn folder that holds omw-en. Adding it takes half a minute, so pytest's cache keeps it between runs."""
    folder = request.config.cache.mkdir(f"wn-{wn.__version__}-omw-en")
    wn.config.data_directory = folder
    if not wn.lexicons(lexicon="omw-en:2.0"):
        wn.add(data / "wordnet/omw-en-2.0.xml.gz", progress_handler=None)
    return folder
