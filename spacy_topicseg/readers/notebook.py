"""Read a Jupyter notebook as its Markdown and code cells. Outputs and pictures are left out."""

import re
from typing import Any

from ..core.document import Block, Document
from ..core.errors import TopicsegError
from .builder import join_documents
from .markdown import parse_markdown

_PICTURE_DATA = re.compile(r"data:image/[\w.+-]++;base64,[\w+/=]++")


def parse_notebook(notebook: dict[str, Any], id: str) -> Document:
    """Convert a notebook's JSON to a document. Before format 4, its cells were in worksheets."""
    try:
        cells = [_parse_cell(cell) for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]]
    except (LookupError, TypeError, AttributeError) as error:
        raise TopicsegError(f"this notebook is damaged ({type(error).__name__}: {error})") from error
    return join_documents(cells, id)


def _parse_cell(cell: dict[str, Any]) -> Document:
    source = _PICTURE_DATA.sub("", "".join(cell.get("source") or cell.get("input", ""))).rstrip().lstrip("\r\n")
    if cell["cell_type"] == "heading":
        return parse_markdown(f"{'#' * min(cell['level'], 6)} {source}")
    if cell["cell_type"] == "markdown":
        return parse_markdown(source)
    return Document(source, blocks=(Block(0, len(source), "code"),))
