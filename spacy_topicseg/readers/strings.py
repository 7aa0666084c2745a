"""What a string handed to the library is: Markdown if it clearly is, otherwise plain text."""

from dataclasses import replace

from spacy_topicseg.document import Document
from spacy_topicseg.errors import TopicsegError
from spacy_topicseg.readers.markdown_signs import is_markdown
from spacy_topicseg.readers.plain import parse_plain


def as_document(source: str | Document) -> Document:
    """The document itself, or the string with its layout found."""
    if isinstance(source, Document):
        return source if source.blocks or source.markup else replace(source, blocks=parse_plain(source.text).blocks)
    if not isinstance(source, str):
        raise TopicsegError(f"expected a string or a Document, not {type(source).__name__}; read() takes files")
    if not is_markdown(source):
        return parse_plain(source)
    from spacy_topicseg.readers.markdown import parse_markdown

    return parse_markdown(source)
