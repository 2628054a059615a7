import os
import shutil
from pathlib import Path

import pytest

import vazhe

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def demo_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "demo.db"
    # No test may depend on how well a link is ranked.
    vazhe.demo(path).execute('ACCEPT "شیر" AS lion.n.01; ACCEPT "شیر" AS 07844042-n', notes=None)
    return path


@pytest.fixture(scope="session")
def db(demo_path):
    return vazhe.open(demo_path, read_only=True)


@pytest.fixture
def own_path(demo_path, tmp_path):
    """A copy of the demo that the test may change."""
    return shutil.copytree(demo_path, tmp_path / "own.db")


@pytest.fixture
def own(own_path):
    return vazhe.open(own_path)


@pytest.fixture(scope="session")
def long_corpus(tmp_path_factory):
    """Text that takes long enough to ingest for a signal to arrive meanwhile."""
    words = (ROOT / "fixtures/demo/corpus.txt").read_text(encoding="utf-8").split()
    lines = (
        " ".join(words[(line + step * (line // 997 + 1)) % len(words)] for step in range(20)) for line in range(60_000)
    )
    path = tmp_path_factory.mktemp("corpus") / "long.txt"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def manual():
    return (ROOT / "docs/python.md").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def data():
    if "VAZHE_DATA" not in os.environ:
        pytest.skip("needs VAZHE_DATA")
    return Path(os.environ["VAZHE_DATA"]).resolve()
