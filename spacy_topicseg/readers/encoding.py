"""Decode bytes to text. One call of chardet detects the encoding, and bytes that it cannot identify are refused."""

import codecs
import re
import warnings

import webencodings

from ..core.errors import TopicsegError

# What files with these labels really hold.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "shift_jis": "cp932", "euc_kr": "cp949"}
_SUPERSETS |= {"iso2022_jp": "iso2022_jp_ext"}
_SELDOM = {f"iso8859-{number}" for number in (1, 3, 4, 10, 13, 14, 15, 16)}  # rare, but can win by chance if allowed
# The least confidence at which chardet is believed. UTF-8 with a stray byte scores up to this as an old code page.
_SURE = 0.12
# Another encoding overrides the declared one if its confidence is higher by this margin. Programs declare cp1252 by
# default, so against that label a few Chinese characters are enough.
_MARGIN = 0.16
_MARGINS_OVER_CP1252 = dict.fromkeys(("gb18030", "big5hkscs", "cp932", "cp949"), 0.05)
# The bytes that differ between encodings, with the short gaps between them; or all after an escape of ISO 2022.
_TELLING = re.compile(rb"[\x00\x80-\xff](?:[\x01-\x7f]{0,24}+[\x00\x80-\xff])*+|\x1b\$.*", re.DOTALL)
_CONTEXT = 12  # bytes kept on each side of a match of `_TELLING`
_WIDEST_CODE_UNIT = 4  # bytes
_OF_MAIL_ALONE = ("utf-7", "hz-gb-2312", "iso-2022-kr")  # browsers refuse these
_STRICT = "spacy_topicseg.strict"


def decode(data: bytes, encoding: str | None = None, name: str = "a file", *, found: str | None = None) -> str:
    """Decode bytes and drop any byte order mark. Line ends stay as they are.

    Args:
        data: The bytes.
        encoding: The user's setting. With it, a bad byte becomes U+FFFD with a warning. Without it, that is an error.
        name: The file's name, for that warning.
        found: An encoding that was already detected, used if `encoding` is not given.
    """
    codec = codec_name(encoding or found or detect_encoding(data))
    try:
        return data.decode(codec, _STRICT).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        offset = error.start + len(data) - len(error.object)  # a codec may have taken the byte order mark off
        problem = f"the byte 0x{data[offset]:02X} at offset {offset} is not {codec.removesuffix('-sig')}"
    if not encoding:
        raise TopicsegError(f"{problem}: give the encoding, such as windows-1252, or utf-8 if this is a stray byte")
    text = data.decode(codec, "replace").lstrip("\ufeff")
    warnings.warn(f"{name}: {problem}; U+FFFD stands in {text.count(chr(0xFFFD))} such place(s)", stacklevel=2)
    return text


def detect_encoding(data: bytes, label: str | None = None) -> str:
    """Return the likeliest encoding. If none is likely, return UTF-8, so that decoding reports the first bad byte.

    `label` is the encoding that a page or a message declares. It is used unless another is far likelier.
    """
    from chardet import EncodingEra, detect_all

    # Detect from an excerpt: in the full text, ASCII would outweigh the few bytes that differ between encodings.
    excerpt = b"".join(data[_with_context(*run.span())] for run in _TELLING.finditer(data))
    declared = _declared_codec(label or "")
    guesses = detect_all(
        excerpt,
        ignore_threshold=True,
        encoding_era=EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO,
        exclude_encodings=_SELDOM - {declared},
        compat_names=False,
    )
    best, confidence = guesses[0]["encoding"], guesses[0]["confidence"]
    of_label = max(
        (each["confidence"] for each in guesses if codec_name(each["encoding"] or "ascii") == declared), default=0
    )
    margin = _MARGINS_OVER_CP1252.get(best or "", _MARGIN) if declared == "cp1252" else _MARGIN
    if declared and (not best or confidence - of_label < margin):
        return declared
    if not best:
        raise TopicsegError("this is a binary file, not text; if it is text, give its encoding")
    return best if confidence >= _SURE else "utf-8"


def _with_context(start: int, end: int) -> slice:
    """Widen a range of bytes by `_CONTEXT`, and then to whole characters of UTF-16 and UTF-32."""
    start, end = max(start - _CONTEXT, 0), end + _CONTEXT
    return slice(start - start % _WIDEST_CODE_UNIT, end + -end % _WIDEST_CODE_UNIT)


def codec_name(encoding: str) -> str:
    """Return Python's name for an encoding, or for the superset that files with that label really use."""
    try:
        name = codecs.lookup(encoding).name
        "a".encode(name)  # refuses codecs that are not for text, such as base64
    except (LookupError, ValueError):
        raise TopicsegError(f"unknown encoding {encoding!r}") from None
    return _SUPERSETS.get(name, name)


def _declared_codec(label: str) -> str | None:
    """Return the codec for a declared label, as browsers read it, or None if the label is to be ignored.

    UTF-16 is ignored because the bytes show it, and "us-ascii" because mail programs put it on anything.
    """
    if label.lower() in _OF_MAIL_ALONE:
        return codec_name(label)
    known = webencodings.lookup(label)
    if not known or known.name.startswith(("utf-16", "replacement", "x-user")) or label.lower() == "us-ascii":
        return None
    return codec_name(known.codec_info.name)


def _read_windows_jis(error: UnicodeError) -> tuple[str, int]:
    """Handle a decoding error by reading Windows' extra characters in ISO-2022-JP, such as ①. Raise any other error.

    Python knows these characters only by their Shift JIS codes, so the two bytes are converted to those.
    """
    if isinstance(error, UnicodeDecodeError) and error.encoding == "iso2022_jp_ext" and error.end - error.start == 2:
        row, cell = (byte - 0x20 for byte in error.object[error.start : error.end])
        lead = (row + (257 if row < 63 else 385)) // 2
        trail = cell + (158 if row % 2 == 0 else 63 if cell < 64 else 64)
        if 0 < row < 95 and 0 < cell < 95 and len(sign := bytes([lead, trail]).decode("cp932", "replace")) == 1:
            return sign, error.end
    raise error


codecs.register_error(_STRICT, _read_windows_jis)
