from pathlib import Path

import pytest
import spacy
import torch
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
torch.set_num_threads(1)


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
