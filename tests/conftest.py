import os
import shutil
from pathlib import Path

import pytest
import spacy
import torch
from hypothesis import HealthCheck, settings

from .browser import open_tab

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
torch.set_num_threads(1)
os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"


@pytest.fixture(scope="session")
def english():
    return (ROOT / "assets/examples/en.txt").read_text("utf-8")


@pytest.fixture(scope="session")
def chinese():
    return (ROOT / "assets/examples/zh.txt").read_text("utf-8")


@pytest.fixture(scope="session")
def pipelines():
    """Shared between tests: do not change them."""
    found = {lang: spacy.blank(lang) for lang in ("en", "zh")}
    for nlp in found.values():
        nlp.add_pipe("topic_segmenter")
    return found


@pytest.fixture(scope="module")
def tab():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    with open_tab(1100, 500) as tab:
        yield tab


@pytest.fixture
def show(tab, tmp_path):
    """Opens a page, and fails the test if the page throws, logs or fetches anything."""
    events = []

    def note(event):
        events.append(getattr(event, "url", event))

    def open_page(html):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        tab.goto((tmp_path / "page.html").as_uri())
        return tab

    for name in ("pageerror", "console", "request"):
        tab.on(name, note)
    yield open_page
    for name in ("pageerror", "console", "request"):
        tab.remove_listener(name, note)
    assert set(events) == {(tmp_path / "page.html").as_uri()}
