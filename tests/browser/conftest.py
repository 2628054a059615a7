"""Drives the explorer in headless Chromium.

VAZHE_BIN names the binary. The browser is CHROMIUM, or else the `chromium` on the PATH.
"""

import os
import re
import shutil
import signal
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)


class Explorer:
    """A database with a server on it."""

    def __init__(self, db):
        self.db = db

    def run(self, script, **params):
        """Runs a script in a process of its own, and gives the rows without their header."""
        bindings = [f"--param={name}={value}" for name, value in params.items()]
        command = [os.environ["VAZHE_BIN"], self.db, script, *bindings]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == 0, done.stderr
        return [line.split("\t") for line in done.stdout.splitlines()[1:]]

    def start(self):
        command = [os.environ["VAZHE_BIN"], self.db, "--serve", "0"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
        said = ""
        for line in self.process.stdout:
            said += line
            if found := re.search(r"http://127\.0\.0\.1:\d+/\w+/", line):
                self.address = found.group()
                return
        pytest.fail(f"the server printed no address: {said}")

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        self.process.communicate(timeout=20)
        return self.process.returncode


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    db = tmp_path_factory.mktemp("demo") / "db"
    subprocess.run([os.environ["VAZHE_BIN"], "--demo", db, "STATS"], capture_output=True, check=True)
    return db


@pytest.fixture
def explorer(demo, tmp_path):
    served = Explorer(shutil.copytree(demo, tmp_path / "db"))
    served.start()
    yield served
    assert served.stop() == 0


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert path, "install chromium, or name a browser in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """A tab that fails its test on a script error, a breach of the content policy, or a request to another host."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    tab, faults = context.new_page(), []
    tab.on("pageerror", lambda error: faults.append(error.message))
    tab.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    tab.on("request", lambda request: "http://127.0.0.1:" in request.url or faults.append(request.url))
    yield tab
    context.close()
    assert not faults
