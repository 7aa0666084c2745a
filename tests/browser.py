"""Headless Chromium that reaches no network."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

# Playwright adds --headless, --no-sandbox and a new profile.
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


@contextmanager
def open_tab(width, height):
    with (
        sync_playwright() as driver,
        driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE) as app,
    ):
        yield app.new_page(viewport={"width": width, "height": height})
