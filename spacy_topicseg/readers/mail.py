"""E-mail messages, and mailboxes of them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from typing import Any

from ..characters import encodable
from ..document import Block, Document
from ..errors import TopicsegError
from .builder import join_documents
from .encoding import decode
from .html import parse_html
from .plain import parse_plain

_FIELDS = ("From", "To", "Cc", "Date")
_SOFT_BREAK = re.compile(r"(?<!^--) \r?\n(?=[^\r\n>])", re.MULTILINE)


def parse_mail(data: bytes, id: str = "") -> Document:
    """The subject as its title, who wrote to whom, the text, and the names of the attachments."""
    try:
        message = message_from_bytes(b"\n".join(data.removeprefix(b"\xef\xbb\xbf").splitlines()), policy=policy.default)
        return replace(join_documents([*_head(message, 1), *_body(message)], id), title=_line(message["Subject"] or ""))
    except RecursionError:
        raise TopicsegError("this message is nested too deeply") from None
    except (IndexError, AttributeError, TypeError) as error:  # what the parser of headers raises at bad ones
        raise TopicsegError("a header of this message is damaged") from error


def _head(message: Any, level: int) -> Iterator[Document]:
    if subject := _line(message["Subject"] or ""):
        yield Document(subject, blocks=(Block(0, len(subject), "heading", level),))
    yield _aside("\n".join(f"{name}: {_line(message[name])}" for name in _FIELDS if message[name]))


def _body(part: Any) -> Iterator[Document]:
    kind, name = part.get_content_type(), part.get_filename()
    if kind == "multipart/encrypted" or (kind.endswith("pkcs7-mime")):
        raise TopicsegError("this message is encrypted")
    if kind == "message/rfc822" and part.is_multipart():
        yield from _head(part.get_payload(0), 2)
        yield from _body(part.get_payload(0))
    elif kind in ("multipart/alternative", "multipart/related") and (best := part.get_body(("html", "plain"))):
        yield from _body(best)
    elif part.is_multipart():
        yield from (document for each in part.iter_parts() for document in _body(each))
    elif kind in ("text/html", "text/plain") and not part.is_attachment():
        yield parse_html(_text(part), whole_page=True) if kind == "text/html" else parse_plain(_text(part).strip())
    elif part.get_content_maintype() == "multipart":
        raise TopicsegError("this message is damaged: its parts have no boundary")
    elif name:
        yield _aside(f"Attachment: {_line(name)}")


def _text(part: Any) -> str:
    charset = part.get_content_charset()
    is_telling = charset not in ("us-ascii", "iso-8859-1", "unknown-8bit")  # mailers put these on anything
    text = decode(part.get_payload(decode=True), charset if is_telling else None).replace("\r\n", "\n")
    if part.get_param("format") == "flowed":
        text = _SOFT_BREAK.sub("" if part.get_param("delsp") == "yes" else " ", text)
    return text


def _line(header: Any) -> str:
    return encodable(" ".join(str(header).split()))


def _aside(text: str) -> Document:
    """In the text, but neither cut on nor made a title of."""
    return replace(parse_plain(text), markup=((0, len(text)),) if text else ())
