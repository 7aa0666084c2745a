"""Bytes to text."""

import codecs
import warnings

from ..errors import TopicsegError

# What files with these labels really hold.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "shift_jis": "cp932", "euc_kr": "cp949"}
_SELDOM = [f"iso8859-{number}" for number in (1, 3, 4, 10, 13, 14, 15, 16)]  # they win over likelier ones by chance
_SURE = 0.1


def decode(data: bytes, encoding: str | None = None, name: str = "a file") -> str:
    """The text, without its byte order mark. Line ends stay as they are."""
    codec, confidence = (codec_name(encoding), 1.0) if encoding else detect_encoding(data)
    if confidence < _SURE:
        warnings.warn(f"{name} is read as {codec}, which is a guess: give its encoding", stacklevel=2)
    try:
        return data.decode(codec).lstrip("\ufeff")
    except UnicodeError as error:
        offset = getattr(error, "start", 0)
        raise TopicsegError(f"the text is not in {encoding or codec}: bad byte at offset {offset}") from None


def detect_encoding(data: bytes) -> tuple[str, float]:
    """Of a file or of its beginning, with a confidence from 0 to 1."""
    from chardet import EncodingEra, detect

    eras = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO
    found = detect(data, encoding_era=eras, exclude_encodings=_SELDOM, max_bytes=len(data) + 1, compat_names=False)
    if not found["encoding"]:
        raise TopicsegError("this is a binary file, not text; if it is text, give its encoding")
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"], found["confidence"] if data else 1.0


def codec_name(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name
        "a".encode(name)  # refuses codecs that are not for text, such as base64
    except (LookupError, ValueError):
        raise TopicsegError(f"unknown encoding {encoding!r}") from None
    return _SUPERSETS.get(name, name)
