"""Headless Chromium, for tests that look at a page.

Import the fixture into a test module: `from tests.support.browser import browser  # noqa: F401`. It is for plain
`def` tests, and lasts for one module: while Playwright runs, no async test can start in the same thread.
"""

import shutil
from contextlib import contextmanager

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = (
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
)  # fmt: skip


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, NAMES)), None)
    if program is None:
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=OFFLINE) as launched:
        yield launched


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched
