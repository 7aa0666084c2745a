"""Store a document's layout in a Doc's user data, and read it back."""

from collections.abc import Mapping
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..core.document import Document, document_from_layout, layout_to_dict
from ..core.errors import TopicsegError
from ..legacy.docs import old_layout
from ..readers.strings import as_document

FORMAT = 1  # of what is kept in a Doc: the layout, and the span groups' attributes
_LAYOUT = "spacy_topicseg.layout"


def make_doc(nlp: Language, document: Document) -> Doc:
    """Tokenize a document into a Doc that carries its layout. Pass the result to `nlp` or `nlp.pipe`."""
    document = as_document(document)
    try:
        doc = nlp.make_doc(document.text)
    except UnicodeEncodeError as error:
        raise TopicsegError(f"spaCy cannot take half a surrogate pair, in {document.id or 'the text'}") from error
    if doc.text != document.text:
        raise TopicsegError("this pipeline's tokenizer changes the text, so the layout's offsets would not hold")
    return attach_layout(doc, document)


def attach_layout(doc: Doc, document: Document) -> Doc:
    """Store the document's layout in the Doc's user data, and return the Doc."""
    length = len(document.text)
    layout = {"format": FORMAT, "length": length, **layout_to_dict(document)}
    doc.user_data[stretch_key(_LAYOUT, 0, length)] = layout
    return doc


def stretch_key(name: str, start: int, end: int) -> Any:
    """Return a user data key for a range of characters, in the form that spaCy uses for a span's extension.

    `Doc.from_docs` keeps only keys of this form, and shifts their offsets with the text.
    """
    return "._.", name, start, end


def layout_of(doc: Doc, start: int, end: int) -> Mapping[str, Any] | None:
    """Return the layout that is stored for this range of characters, or None."""
    # A DocBin drops the user data by default, and the topics then hold the only copy.
    copies = (group.attrs["layout"] for group in doc.spans.values() if {"layout", "scores"} <= group.attrs.keys())
    return doc.user_data.get(stretch_key(_LAYOUT, start, end)) or old_layout(doc.user_data) or next(copies, None)


def document_of(doc: Doc) -> Document:
    """Return the Doc's text as a Document, with the layout that is stored in the Doc or that spacy-layout gave it."""
    text = doc.text
    if layout_of(doc, 0, len(text)) is None and "layout" in doc.spans:  # made by spacy-layout
        attach_layout(doc, as_document(doc))
    return with_layout(text, layout_of(doc, 0, len(text)))


def with_layout(text: str, layout: Mapping[str, Any] | None) -> Document:
    """Make a Document of the text and a stored layout. If there is none that fits, the text's own is detected."""
    if layout is None or check_format(layout)["length"] != len(text):  # a part of a Doc may inherit its user data
        return as_document(text)
    return document_from_layout(text, layout)


def check_format(stored: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return `stored` unchanged, or raise TopicsegError if it has a newer format than this release reads."""
    if stored.get("format", FORMAT) > FORMAT:
        raise TopicsegError(f"this Doc has topics of the newer format {stored['format']}; upgrade spacy-topicseg")
    return stored
