"""Read e-mail messages into documents."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from email import message_from_bytes
from email.errors import HeaderParseError, InvalidBase64LengthDefect, MissingHeaderBodySeparatorDefect
from email.header import decode_header
from email.policy import Compat32
from typing import Any, NamedTuple

from ..core.document import Block, Document
from ..core.errors import TopicsegError
from .builder import join_documents
from .encoding import decode, detect_encoding
from .formats import declared_charset
from .html import parse_html
from .plain import parse_plain

_FIELDS = ("From", "To", "Cc", "Date")
_SIGNED_DATA = bytes.fromhex("2a864886f70d010702")  # the identifier that opens S/MIME's signed, not encrypted, data
_FOLD = re.compile(r"\n(?=[ \t])")
_FLOWED_LINE = re.compile(r"^(>*+) ?(.*)", re.MULTILINE)  # a space may be stuffed in front of the text
_ADDRESS = re.compile(r"\w++://\S++|\s++")


class _RawHeaders(Compat32):
    """Leaves headers as they were sent. Python's parsers stop at odd names and dates, and garble some charsets."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return _FOLD.sub("", value).strip()


class _Piece(NamedTuple):
    """One part of a message's text: its subject, its other headers, a body, or the name of an attachment."""

    document: Document
    is_body: bool = False  # false for headers and the names of attachments


def parse_mail(data: bytes, id: str = "", encoding: str | None = None) -> Document:
    """Parse a message into a document: the subject as its title, then who wrote to whom, the text and attachment names.

    Each part has an encoding of its own, so `encoding` is used only for parts that cannot be decoded without it.
    """
    reader = _Reader(id, encoding)
    try:
        lines = data.removeprefix(b"\xef\xbb\xbf").splitlines()
        message = message_from_bytes(b"\n".join(lines), policy=_RawHeaders())
        document = join_documents((piece.document for piece in reader.message(message, 1)), id)
    except RecursionError:
        raise TopicsegError("this message is nested too deeply") from None
    return replace(document, title=reader.header(message["Subject"], message))


@dataclass(frozen=True)
class _Reader:
    name: str
    encoding: str | None

    def message(self, message: Any, level: int) -> Iterator[_Piece]:
        """Yield the pieces of a message in order. Its subject becomes a heading of the given level."""
        if subject := self.header(message["Subject"], message):
            yield _Piece(Document(subject, blocks=(Block(0, len(subject), "heading", level),)))
        yield _aside("\n".join(f"{name}: {self.header(message[name], message)}" for name in _FIELDS if message[name]))
        yield from self._part(message)

    def header(self, value: str | None, part: Any) -> str:
        """Decode a header into one line. Bytes outside an encoded word are most likely in the charset of `part`."""
        sent = (value or "").encode("utf-8", "surrogateescape")
        try:
            words = decode_header(sent.decode("latin-1"))  # a character for each byte
        except HeaderParseError:
            words = [(sent, None)]
        own = next(filter(None, part.get_charsets()), None)
        texts = (self._text(word if isinstance(word, bytes) else sent, label or own) for word, label in words)
        return " ".join("".join(texts).split())

    def _part(self, part: Any) -> Iterator[_Piece]:
        """Yield the pieces of a MIME part and of the parts inside it. An attachment gives only its name."""
        kind = part.get_content_type()
        if kind.endswith("pkcs7-mime") and _SIGNED_DATA in part.get_payload(decode=True)[:32]:
            raise TopicsegError(
                "this message's text is packed inside its signature: unpack it, "
                "as by `openssl smime -verify -noverify -in FILE -out unpacked.eml`"
            )
        if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
            raise TopicsegError("this message is encrypted: open it in your mail program, and save its text")
        if kind == "message/rfc822" and part.is_multipart():
            yield from self.message(part.get_payload(0), 2)
        elif kind == "multipart/alternative" and part.is_multipart():
            yield from self._best_alternative(part.get_payload())
        elif part.is_multipart():
            yield from (piece for each in part.get_payload() for piece in self._part(each))
        elif kind.startswith("multipart/"):
            raise TopicsegError("this message is damaged: its parts have no boundary")
        elif kind in ("text/html", "text/plain") and part.get_content_disposition() != "attachment":
            yield _Piece(self._body(part), is_body=True)
        elif (name := self.header(part.get_filename(), part)) or not kind.startswith("image/"):
            yield _aside(f"Attachment: {name or kind}")

    def _best_alternative(self, parts: list[Any]) -> list[_Piece]:
        """Return the pieces of a multipart/alternative, preferring a rich form such as HTML to plain text.

        If that form has less than half the text of the fullest, as when the HTML is only a picture, the next forms are
        added up to the first that has enough.
        """
        forms, errors = [], []
        for part in sorted(parts, key=lambda part: part.get_content_type() == "text/plain"):
            try:
                forms.append(list(self._part(part)))
            except TopicsegError as error:
                errors.append(error)
        most = max(map(_amount_of_text, forms), default=0)
        if errors and not most:
            raise errors[0]
        enough = next((at for at, form in enumerate(forms) if 2 * _amount_of_text(form) >= most), 0)
        return [piece for form in forms[: enough + 1] for piece in form]

    def _body(self, part: Any) -> Document:
        data, label = part.get_payload(decode=True), part.get_content_charset()
        defects = set(map(type, part.defects))
        if InvalidBase64LengthDefect in defects:
            raise TopicsegError("this message is damaged: its text is cut off")
        if MissingHeaderBodySeparatorDefect in defects and b"\ncontent-t" in data.lower():
            raise TopicsegError("this message is damaged: a line among its headers is none")
        if part.get_content_type() == "text/html":
            return parse_html(self._text(data, label or declared_charset(data.decode("latin-1"))), whole_page=True)
        text = self._text(data, label).replace("\r\n", "\n")
        if str(part.get_param("format")).lower() == "flowed":
            text = _join_flowed(text, deletes_space=str(part.get_param("delsp")).lower() == "yes")
        return parse_plain(text.strip())

    def _text(self, data: bytes, label: str | None) -> str:
        """Decode bytes whose declared charset is `label`, falling back on the user's encoding if that fails."""
        try:
            return decode(data, found=detect_encoding(data, label))
        except TopicsegError:
            if not self.encoding:
                raise
            return decode(data, self.encoding, self.name)


def _amount_of_text(pieces: list[_Piece]) -> int:
    """Count the characters in the bodies, without white space or web addresses, which only plain text spells out."""
    return sum(len(_ADDRESS.sub("", piece.document.text)) for piece in pieces if piece.is_body)


def _join_flowed(text: str, deletes_space: bool) -> str:
    """Unwrap format=flowed text (RFC 3676): a line that ends in a space continues in the next, if equally quoted."""
    pieces, open_quotes = [], None
    for quotes, line in _FLOWED_LINE.findall(text):
        if quotes != open_quotes or not line:
            pieces.append(f"\n{quotes} " if quotes else "\n")
        is_open = line.endswith(" ") and line != "-- "
        pieces.append(line[:-1] if is_open and deletes_space else line)
        open_quotes = quotes if is_open else None
    return "".join(pieces)


def _aside(text: str) -> _Piece:
    """Make a piece that is all markup, so that it stays in the text but affects neither cuts nor titles."""
    return _Piece(replace(parse_plain(text), markup=((0, len(text)),) if text else ()))
