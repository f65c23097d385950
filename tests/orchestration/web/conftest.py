import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="session")
def explorer():
    """Starts `highsea explore` with some options, and gives its address."""

    @contextmanager
    def serve(*options):
        command = [sys.executable, "-m", "orchestration.cli", "explore", "--port", "0", "--json", *map(str, options)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield json.loads("".join(server.stdout.readline() for _ in range(3)))["url"]
            finally:
                server.terminate()

    return serve


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("there is no Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # a busy machine is no fault of the page
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A laptop's window. The test fails if a script does, or if anything is asked of another host."""
    faults = []
    with browser.new_context(viewport={"width": 1366, "height": 700}) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
        yield page
    assert faults == []
