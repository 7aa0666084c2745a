"""Replace the special characters that PDF fonts give, such as ligatures, with ordinary ones."""

import re
import unicodedata

ACCENTS = dict(
    zip("´`¨ˆ˜¯˘˙˚˝ˇ¸˛", "\u0301\u0300\u0308\u0302\u0303\u0304\u0306\u0307\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_LIGATURES_AND_RADICALS = (*range(0xFB00, 0xFDFA), *range(0xFE70, 0xFEFD), *range(0x2F00, 0x2FD6), 0x2E9F, 0x2EF3)
_PLAIN = {code: unicodedata.normalize("NFKC", chr(code)).strip() for code in _LIGATURES_AND_RADICALS}
# Unicode has no such mapping for these.
_PLAIN |= zip(
    map(ord, "⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲"),
    "民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀",
    strict=True,
)
_DOTLESS = re.compile("ı(?=[\u0300-\u030c])")


def plain_spelling(word: str) -> str:
    """Return a word in NFC, without control characters, and with ligatures and Chinese radicals replaced."""
    if word.isascii() and word.isprintable():
        return word
    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFC", _DOTLESS.sub("i", _CONTROL.sub("", word)).translate(_PLAIN))
