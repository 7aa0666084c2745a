"""Retake viewer.png: `python -m docs.images.retake`. Needs playwright, and chromium on PATH."""

from dataclasses import replace
from pathlib import Path

from spacy_topicseg import read, view
from tests.browser import open_tab

with open_tab(1100, 640) as tab:
    tab.set_content(view(replace(read("assets/examples/en.txt"), id="en.txt"), granularity=0.6).html)
    tab.screenshot(path=Path(__file__).with_name("viewer.png"))
