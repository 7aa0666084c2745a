"""A document's layout, on its way into a Doc and out again."""

from collections.abc import Mapping
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..document import Document, document_from_layout, layout_to_dict
from ..errors import TopicsegError
from ..readers.strings import as_document
from ..text.units import Units, split_units

LAYOUT_KEY = "spacy_topicseg.layout"
FORMAT = 1  # of what is kept in a Doc: the layout, and the span groups' attributes


def make_doc(nlp: Language, document: Document) -> Doc:
    """A Doc of the document's text that carries its layout. Pass it to `nlp` or `nlp.pipe`."""
    document = as_document(document)
    try:
        doc = nlp.make_doc(document.text)
    except UnicodeEncodeError as error:
        raise TopicsegError(f"spaCy cannot take half a surrogate pair, in {document.id or 'the text'}") from error
    if doc.text != document.text:
        raise TopicsegError("this pipeline's tokenizer changes the text, so the layout's offsets would not hold")
    return attach_layout(doc, document)


def attach_layout(doc: Doc, document: Document) -> Doc:
    doc.user_data[LAYOUT_KEY] = {"format": FORMAT, "length": len(document.text), **layout_to_dict(document)}
    return doc


def document_of(doc: Doc, layout: Mapping[str, Any] | None = None) -> Document:
    text, layout = doc.text, layout or doc.user_data.get(LAYOUT_KEY)
    if layout is None or check_format(layout)["length"] != len(text):  # a part of a Doc may inherit its user data
        return as_document(text)
    return document_from_layout(text, layout)


def units_of(doc: Doc) -> Units:
    return split_units(document_of(doc), doc)


def check_format(stored: Mapping[str, Any]) -> Mapping[str, Any]:
    if stored.get("format", FORMAT) > FORMAT:
        raise TopicsegError(f"this Doc has topics of the newer format {stored['format']}; upgrade spacy-topicseg")
    return stored
