"""Imports run one way."""

import ast
from importlib.util import resolve_name

from .conftest import ROOT

# A module may import from the lines above its own, and from what stands before it on its line.
LAYERS = """
errors files weights document
readers
text
metrics decoding corpora
features cues
networks
models
results
pipes factories
api chunking viewing
training integrations
commands __main__ __init__
""".split()  # noqa: SIM905


def test_no_module_imports_from_a_later_layer():
    upward = []
    for path in (ROOT / "spacy_topicseg").rglob("*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
                package, layer, *_ = f"{module}.{node.names[0].name}".split(".")
                if package == "spacy_topicseg" and LAYERS.index(layer) > LAYERS.index(parts[1]):
                    upward.append(f"{'/'.join(parts)} imports {layer}")
    assert upward == []
