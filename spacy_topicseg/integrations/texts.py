"""Other frameworks hand over bare strings, whatever file they came from."""

from ..document import Document
from ..readers.markdown import parse_markdown


def as_document(text: str, markdown: bool) -> str | Document:
    return parse_markdown(text) if markdown else text
