"""Retake viewer.png: `python docs/images/retake.py`. Needs playwright, and chromium on PATH."""

import shutil
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import sync_playwright

from spacy_topicseg import read, view

HERE = Path(__file__).resolve().parent
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]

document = replace(read(HERE.parent.parent / "assets" / "examples" / "en.txt"), id="en.txt")
with sync_playwright() as driver, driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE) as app:
    tab = app.new_page(viewport={"width": 1100, "height": 640})
    tab.set_content(view(document, granularity=0.6).html)
    tab.screenshot(path=HERE / "viewer.png")
