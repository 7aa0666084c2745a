"""The project workflow, on the sample, at a tiny size."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
import srsly

from spacy_topicseg.decoding.rule import Rule

from .conftest import ROOT

LOAD = """
import spacy, sys
nlp = spacy.load("xx_topics")
assert len(nlp(open(sys.argv[1], encoding="utf-8").read()).spans["topics"]) > 0
"""


def run(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    shutil.copy(ROOT / "project.yml", folder)
    for name in "configs", "assets/sample":
        shutil.copytree(ROOT / name, folder / name)
    run("-m", "spacy", "project", "run", "all", folder, "--vars.steps", "3")
    return folder


def test_every_step_leaves_its_result(project):
    assert "首先" in (project / "training/cues.tsv").read_text("utf-8")
    assert (project / "training/coherence/model-best/coherence_scorer/model").exists()
    scores = json.loads((project / "metrics/trained.json").read_text())
    assert scores["documents"] > 0
    assert scores["f1"] > 0.3  # three steps from the bundled weights keep what they know


def test_the_rule_is_tuned_and_stored(project):
    best, last = (
        srsly.read_json(project / f"training/segmenter/model-{each}/topic_segmenter/cfg") for each in ("best", "last")
    )
    assert set(best["rule"]) == set(Rule._fields)
    assert best["rule"] != last["rule"]


def test_the_wheel_declares_the_plugin_installs_and_loads(project, tmp_path):
    [wheel] = project.glob("packages/*/dist/*.whl")
    metadata = zipfile.ZipFile(wheel).read("xx_topics-0.1.0.dist-info/METADATA").decode()
    assert "Requires-Dist: spacy-topicseg" in metadata.replace("spacy_topicseg", "spacy-topicseg")
    run("-m", "pip", "install", "--no-deps", "--no-index", "--target", tmp_path, wheel)
    run("-c", LOAD, ROOT / "assets/examples/en.txt", cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(tmp_path)})
