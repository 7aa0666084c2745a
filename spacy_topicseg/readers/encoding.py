"""Bytes to text.

Statistical detectors need a page of text and often mistake a short note. So the encodings of English
and Chinese are tried first and judged by what they give, and charset-normalizer takes the rest.
"""

import codecs
import re
from functools import cache

from ..errors import TopicsegError

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# What files with these labels really hold.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "shift_jis": "cp932", "euc_kr": "cp949"}
_JUDGED = ("cp1252", "gb18030", "cp950", "utf-16-le", "utf-16-be")
_OFTEN_FALSE = ("utf", "ascii", "iso8859-1", "cp1252", "gb18030", "cp950")
_JAPANESE_OR_KOREAN = ("cp932", "cp949", "euc_jp", "euc_jis_2004")
_DECLARATION = re.compile(rb"<(?:meta\s[^<>]{0,300}?charset|\?xml\s[^<>]{0,99}?encoding)=[\"']?([\w-]{1,30})", re.I)
_HIGH_BYTE = re.compile(rb"[\x80-\xff]")
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_CONTROL = re.compile(r"[\x00-\x07\x0e-\x19\x1c-\x1f]")
_STRAY = re.compile(r"[\udce0-\udcf4][\udc80-\udcbf]{1,2}|[\udc80-\udcff]")
_SAMPLE = 2**16
_ENOUGH_FOR_STATISTICS = 60  # bytes outside ASCII
_CONVINCING = 0.7


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, without its byte order mark. Line ends stay as they are."""
    if encoding is None:
        text = _decode_with_strays(data, detect_encoding(data))
        sample = text[:_SAMPLE].rstrip("\0") or text[:_SAMPLE]
        if len(_CONTROL.findall(sample)) > max(3, len(sample) / 20):
            raise TopicsegError("this is a binary file, not text")
        return text.lstrip("\ufeff")
    try:
        return data.decode(codec_name(encoding)).lstrip("\ufeff")
    except UnicodeError as error:
        raise TopicsegError(f"the text is not in {encoding}: bad byte at offset {getattr(error, 'start', 0)}") from None


def _decode_with_strays(data: bytes, codec: str) -> str:
    """A stray byte in a file of another encoding is nearly always a pasted Windows quote, accent or euro sign."""

    def mend(found: re.Match[str]) -> str:
        stray = found[0].encode("ascii", "surrogateescape")
        is_cut_short = len(stray) > 1 and stray.decode(codec, "replace") == "\ufffd"
        return "\ufffd" if is_cut_short else stray.decode("cp1252", "replace")

    if codec not in ("utf-8", "gb18030"):
        return data.decode(codec, "replace")
    return _STRAY.sub(mend, data.decode(codec, "surrogateescape"))


def codec_name(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name
        "a".encode(name)  # refuses codecs that are not for text, such as base64
    except (LookupError, ValueError):
        raise TopicsegError(f"unknown encoding {encoding!r}") from None
    return _SUPERSETS.get(name, name)


def detect_encoding(data: bytes) -> str:
    """The likeliest encoding of a file, or of its beginning."""
    for mark, name in _BOMS.items():
        if data.startswith(mark):
            return name
    head = data[:_SAMPLE]
    if b"\0" in head and _score(head, wide := max(_JUDGED[3:], key=lambda name: _score(head, name))) > _CONVINCING:
        return wide
    first = _HIGH_BYTE.search(data)
    if not first or data.startswith(codecs.BOM_UTF8):
        return "utf-8"
    start = max(first.start() - 20, 0) // 2 * 2
    sample = data[start : start + _SAMPLE]
    return "utf-8" if _is_mostly_utf8(sample) or _is_mostly_utf8(data) else _legacy_encoding(sample, _declared(head))


def _is_mostly_utf8(data: bytes) -> bool:
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(data)
    bad = text.count("\ufffd") - data.count("\ufffd".encode())
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    return good > 2 * bad and (bad == 0 or good > 5)


def _declared(head: bytes) -> str | None:
    declaration = _DECLARATION.search(head)
    try:
        return codec_name(declaration[1].decode()) if declaration else None
    except TopicsegError:
        return None


def _legacy_encoding(sample: bytes, declared: str | None) -> str:
    scores = {name: _score(sample, name) for name in _JUDGED}
    best = max(_JUDGED, key=lambda name: (scores[name], name == declared))
    convincing = scores[best] > _CONVINCING
    # Servers and templates put the usual labels on anything. A rarer one was chosen, unless the text is Chinese.
    rare = declared and (declared.startswith(("iso8859-", "cp", "koi", "euc")) and declared not in _OFTEN_FALSE)
    if declared and rare and (declared in _JAPANESE_OR_KOREAN or best == "cp1252" or not convincing):
        return declared
    if len(_HIGH_BYTE.findall(sample)) < _ENOUGH_FOR_STATISTICS:
        return best if scores[best] > _CONVINCING / 2 else "cp1252"
    if convincing and best != "gb18030":  # Korean bytes make common Chinese characters too
        return best
    from charset_normalizer import from_bytes

    guess = from_bytes(sample.rpartition(b"\n")[0] or sample, preemptive_behaviour=False).best()
    name = codec_name(guess.encoding) if guess else best
    return best if convincing and not (guess and guess.language == "Korean" and b" " in sample) else name


def _score(sample: bytes, encoding: str) -> float:
    """From 0 to 1: how much of the decoded sample looks like English or Chinese writing."""
    text = codecs.getincrementaldecoder(encoding)("replace").decode(sample)
    common = _common_characters()
    if encoding.startswith("utf-16"):
        usual = sum(char in common or (char < "\u0530" and char.isprintable()) or char.isspace() for char in text)
        # Other text makes a few usual characters by chance, but never five without a miss.
        return usual / max(len(text), 1) * (1.01 if usual == len(text) >= 5 else 0.95)
    runs = _NON_ASCII.findall(text)
    if encoding == "cp1252":  # accents and quotes come alone or in pairs, and Chinese bytes in long runs
        usual_count = sum({1: 1, 2: 1.5, 3: 1.5}.get(len(run), 0) for run in runs if "\ufffd" not in run)
    else:
        usual_count = sum(char in common for run in runs for char in run)
    return usual_count / max(sum(map(len, runs)), 1)


@cache
def _common_characters() -> frozenset[str]:
    """The first levels of GB2312 and Big5, which those standards chose by frequency, and punctuation."""

    def rows(encoding: str, leads: range, trails: range) -> str:
        return "".join(bytes((lead, trail)).decode(encoding, "ignore") for lead in leads for trail in trails)

    simplified = rows("gb2312", range(0xB0, 0xD8), range(0xA1, 0xFF))
    traditional = rows("big5", range(0xA4, 0xC6), range(0x40, 0xFF))
    return frozenset(simplified + traditional + "，。、；：？！“”‘’（）《》「」『』【】…—–·～％　０１２３４５６７８９")
