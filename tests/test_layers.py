"""Imports run one way, and only the pipes know a Doc."""

import ast
from importlib.util import resolve_name

import pytest

from .conftest import ROOT

# A module may import only from what stands before it here.
LAYERS = """
core readers text inference titles topics llm outputs
networks models papers legacy training pipeline api __init__
integrations cli __main__
""".split()  # noqa: SIM905
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path.read_text("utf-8")
    for path in (ROOT / "spacy_topicseg").rglob("*.py")
}


def imports(module, source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (f"{base}.{each.name}" for each in node.names)


def upward(module, source):
    def rank(name):
        layer = [*name.split("."), "__init__"][1]
        return LAYERS.index(layer if layer in LAYERS else "__init__")

    own = (name for name in imports(module, source) if name.split(".")[0] == "spacy_topicseg")
    return [name for name in own if rank(name) > rank(module)]


def test_no_module_imports_from_a_later_layer():
    assert {module.split(".")[1] for module in SOURCES} == set(LAYERS)
    assert {module: found for module, source in SOURCES.items() if (found := upward(module, source))} == {}


@pytest.mark.parametrize(
    "line",
    [
        "import spacy_topicseg",
        "import os, spacy_topicseg.pipeline.base as base",
        "from spacy_topicseg import segment",
        "from .. import core, api",
        "def later():\n    from ..inference.features.table import WordTable",
    ],
)
def test_each_form_of_import_is_seen(line):
    assert len(upward("spacy_topicseg.text.units", line)) == 1


def test_no_layer_before_the_networks_imports_spacy_or_torch():
    light = LAYERS[: LAYERS.index("networks")]
    sources = ((module, source) for module, source in SOURCES.items() if module.split(".")[1] in light)
    libraries = {name.split(".")[0] for module, source in sources for name in imports(module, source)}
    assert libraries & {"numpy", "spacy", "thinc", "torch"} == {"numpy"}


def test_only_the_pipes_know_a_doc():
    knowing = {
        module
        for module, source in SOURCES.items()
        if any(name.startswith(("spacy.tokens", "spacy.training")) for name in imports(module, source))
    }
    # spacy-transformers takes its texts as Docs.
    assert {each for each in knowing if ".pipeline." not in each} == {"spacy_topicseg.models.transformer"}
