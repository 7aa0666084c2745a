"""The project workflow, on the sample, at a tiny size."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import version

import pytest
import srsly

from bundling.scripts.bundle import bundle
from spacy_topicseg.cli import project as runner
from spacy_topicseg.core.weights import read_bundled, unpack
from spacy_topicseg.inference.decoding.counting import CountingRule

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
    run("-m", "spacy", "project", "run", "all", folder, "--vars.steps", "3", "--vars.version", "1.10.0")
    return folder


def test_every_step_leaves_its_result(project):
    assert "首先" in (project / "training/cues.tsv").read_text("utf-8")
    assert (project / "training/coherence/model-best/coherence_scorer/model").exists()
    scores = json.loads((project / "metrics/trained.json").read_text())
    assert scores["documents"] > 0
    assert scores["f1"] > 0.3  # three steps from the bundled weights keep what they know


def test_the_rule_is_tuned_and_stored(project):
    best, last = (
        srsly.read_json(project / f"training/segmenter/{each}/topic_segmenter/cfg")
        for each in ("model-best", "checkpoints/model-best")
    )
    assert set(best["rule"]) == set(CountingRule().to_dict())
    assert best["rule"] != last["rule"]


def test_the_wheel_declares_the_plugin_installs_and_loads(project, tmp_path):
    [wheel] = project.glob("packages/*/dist/*.whl")
    metadata = zipfile.ZipFile(wheel).read("xx_topics-1.10.0.dist-info/METADATA").decode()
    assert re.findall(r"Requires-Dist: spacy.topicseg(.*)", metadata) == [f">={version('spacy-topicseg')}"]
    run("-m", "pip", "install", "--no-deps", "--no-index", "--target", tmp_path, wheel)
    run("-c", LOAD, ROOT / "assets/examples/en.txt", cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(tmp_path)})


def project_lines():
    commands = [
        each for folder in (ROOT, ROOT / "bundling") for each in srsly.read_yaml(folder / "project.yml")["commands"]
    ]
    return [
        re.sub(r"\$\{vars.(data|public|transformer)}", "my files", line) for each in commands for line in each["script"]
    ]


def arguments_run(words, monkeypatch):
    """What the module of a line gets."""
    if words[2] != runner.__name__:
        return words[2:]
    monkeypatch.setattr(sys, "argv", words[2:])
    monkeypatch.setattr(runner.runpy, "run_module", lambda *_, **__: None)
    runner.main()
    return sys.argv


def test_every_line_means_the_same_under_the_rules_of_windows(monkeypatch):
    assert any('"my files"' in line for line in project_lines())
    for line in project_lines():
        posix, windows = (arguments_run(shlex.split(line, posix=each), monkeypatch) for each in (True, False))
        assert windows == posix


@pytest.mark.parametrize(("cuda", "expected"), [(True, "0"), (False, "-1")])
def test_the_transformer_takes_only_a_cuda_gpu_unasked(monkeypatch, cuda, expected):
    for name, value in ("has_cupy_gpu", cuda), ("has_torch_mps_gpu", True), ("has_gpu", True):
        monkeypatch.setattr(f"thinc.compat.{name}", value)
    [line] = [each for each in project_lines() if "configs/transformer.cfg" in each]
    arguments = arguments_run(shlex.split(line), monkeypatch)
    assert arguments[arguments.index("--gpu-id") + 1] == expected


@pytest.mark.parametrize("config", ["coherence", "transformer"])
def test_the_last_of_the_given_steps_is_evaluated(monkeypatch, config):
    monkeypatch.chdir(ROOT)
    [line] = [each for each in project_lines() if f"configs/{config}.cfg" in each]
    assert "--training.eval_frequency=30" in arguments_run(
        shlex.split(line.replace("${vars.steps}", "30")), monkeypatch
    )


def test_bundling_the_bundled_pipeline_gives_the_bundled_file(pipelines, tmp_path):
    pipelines["en"].to_disk(tmp_path / "pipeline")
    bundle(tmp_path / "pipeline", tmp_path)
    arrays, settings = unpack((tmp_path / "multilingual_segmenter.safetensors").read_bytes())
    bundled_arrays, bundled_settings = unpack(read_bundled("multilingual_segmenter"))
    assert settings["network"] == bundled_settings["network"]
    assert settings["rule"] == bundled_settings["rule"]
    assert {name: each.tobytes() for name, each in arrays.items()} == {
        name: each.tobytes() for name, each in bundled_arrays.items()
    }


def test_a_version_that_spacy_may_have_misread_is_refused(project):
    command = [sys.executable, "-m", "spacy", "project", "run", "package", project, "--force", "--vars.version", "1.10"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode and "give three parts" in done.stderr
    assert not list(project.glob("packages/*-1.1"))
