"""Names that are spoken: people introduce themselves and their guests, and greet, thank and ask each other."""

import re
from collections.abc import Iterator
from functools import cache

from ..core.characters import HAN
from ..core.document import Range

_CAPITAL = "[A-ZÀ-ÖØ-ÞČĎĽŁŘŚŠŻŽĞİŞΑ-ΩА-ЯЄІЇ]"
_REST_OF_WORD = r"(?:['’][A-Z]|a?c[A-Z])?[a-zß-žα-ώа-яё]+(?:-\w+)?\b"  # as in O'Neil and McKay, but not in GitHub
_HONORIFIC = r"(?:rs?|s|rof)\. "  # the rest of "Mr. ", "Mrs. ", "Dr. ", "Ms. " or "Prof. "
_REST_OF_NAME = rf"(?:{_HONORIFIC}{_CAPITAL})?{_REST_OF_WORD}(?: (?:v[ao]n |de )?{_CAPITAL}{_REST_OF_WORD}){{0,2}}"
# For each language, the words that a name follows; then those that a name follows if a clause ends with it.
_BEFORE_NAME = {
    "en": (
        "I'm|I am|my name is|my name's|I'm joined by|we're joined by|we are joined by|joined today by|I'm here with"
        "|we're here with|our guest is|my guest is|guest today is|today's guest is|our guest,|your host,|your host"
        "|my co-host|my co-host,|hi, this is|hello, this is|hey, this is|everyone, this is|dear",
        "hi|hi,|hello|hello,|hey|hey,|thanks|thanks,|thank you|thank you,|so much,|very much,|welcome|welcome,"
        "|welcome back,|to the show,|to the podcast,|morning,|over to you,|go ahead,|do you think,|about you,"
        "|regards,|cheers,|sincerely,|best,|best wishes,",
    ),
    "de": ("mein Name ist|ich heiße|zu Gast ist", "hallo|hallo,|danke|danke,|vielen Dank,|willkommen,|Grüße|Grüßen"),
    "es": ("me llamo|mi nombre es|yo soy|hola, soy", "hola|hola,|gracias,|bienvenido,|bienvenida,|saludos,"),
    "fr": ("je m'appelle|je suis|mon nom est", "bonjour|bonjour,|salut|merci|merci,|cordialement,"),
    "it": ("mi chiamo|io sono|il mio nome è", "ciao|ciao,|grazie|grazie,|benvenuto|benvenuta|saluti,"),
    "pt": ("meu nome é|me chamo|eu sou|eu sou o|eu sou a", "olá|olá,|oi,|obrigado,|obrigada,"),
    "ru": ("меня зовут|с вами|в гостях|уважаемый|уважаемая", "привет,|спасибо,|здравствуйте,|пожалуйста,|уважением,"),
    "nl": ("mijn naam is|ik heet|ik ben", "hallo|hoi|beste|dank je,|dank u,|bedankt,|groet,"),
    "pl": ("nazywam się|mam na imię", "cześć|cześć,|dziękuję,|pozdrawiam,"),
    "cs": ("jmenuji se|jmenuju se", "ahoj|ahoj,|děkuji,|díky,"),
    "sv": ("jag heter|mitt namn är", "hej|tack,"),
    "da": ("jeg hedder|mit navn er", "hej|tak,"),
    "uk": ("мене звати|мене звуть", "привіт,|дякую,"),
    "tr": ("benim adım", "merhaba|teşekkürler"),
    "id": ("nama saya", "halo|terima kasih,"),
    "vi": ("tôi tên là|tên tôi là", "chào|cảm ơn"),
}
_SURNAMES = "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林罗羅郑鄭梁谢謝宋唐许許邓鄧冯馮韩韓曹曾彭蔡潘"
_CHINESE_NAME = f"[{_SURNAMES}][{HAN}]{{1,2}}"
_KOREAN_NAME = "[김이박최정강조윤장임한오서신권황안송류홍노][가-힣]{2}"
# Patterns that need no capital. Their first group is the name.
_WITHOUT_CAPITALS = {
    "en": r"y name is (?<=[Mm]y name is )([^\W\d]+(?: [^\W\d]+(?=[,.]| and | from | i\b))?)",
    "zh": rf"(?:我叫|我是|谢谢|謝謝|欢迎|歡迎|有请|有請)(?:主持人)?({_CHINESE_NAME})"
    r"(?=[，。！,.!\s]|老[师師]|先生|女士|教授)",
    "ja": rf"([{HAN}ァ-ー]{{2,8}})(?:と申します|さん[、，])",
    "ko": rf"(?<![가-힣])({_KOREAN_NAME})(?: ?님| 씨|이?라고 합니다|(?<=저는 ...)입니다)",
}
# A sentence that starts with a name, and goes on with a question to that person.
_QUESTION = re.compile(r", (?:(?:(?:what|how|why) )?(?:do|did|can|could|would|have|are|about) you\b|tell (?:us|me))")
_ADDRESSEE = re.compile(rf"(?:^|[.?!:] |\b(?:So|And|Well|Now|Okay),? )({_CAPITAL}{_REST_OF_WORD})\Z", re.MULTILINE)
_LONGEST_ADDRESS = 30  # characters


def find_introduced(text: str, lang: str) -> Iterator[tuple[Range, str]]:
    """Yield the range and the text of each name that is spoken in one of these ways."""
    for pattern in _patterns(lang):
        yield from ((found.span(1), found[1]) for found in pattern.finditer(text))
    for question in _QUESTION.finditer(text) if lang == "en" else ():
        if found := _ADDRESSEE.search(text, max(question.start() - _LONGEST_ADDRESS, 0), question.start()):
            yield found.span(1), found[1]


@cache
def _patterns(lang: str) -> list[re.Pattern[str]]:
    """Compile a language's patterns. The search skips to each capital and looks back from there, which is quick."""
    sources = [_WITHOUT_CAPITALS[lang]] if lang in _WITHOUT_CAPITALS else []
    if lang in _BEFORE_NAME:
        anywhere, at_clause_end = map(_after, _BEFORE_NAME[lang])
        name = rf"{anywhere}{_REST_OF_NAME}\b(?!['’])|{at_clause_end}{_REST_OF_NAME}(?=[,.!?]|[ \t\r]*$)"
        # The phrases' last two characters rule out most capitals at once. "Hello World" greets nobody.
        phrases = "|".join(_BEFORE_NAME[lang]).split("|")
        ending = "".join(f"[{''.join({phrase[at] for phrase in phrases})}]" for at in (-2, -1))
        sources.append(rf"({_CAPITAL}(?<=(?i:{ending})\s.)(?=[^A-Z ])(?!orld|elt|undo)(?:{name}))")
    return [re.compile(source, re.MULTILINE) for source in sources]


def _after(phrases: str) -> str:
    """Return a pattern that holds after a capital, if one of the phrases stands before that capital's word."""
    by_length: dict[int, list[str]] = {}  # the choices of one look-behind must be equally long
    for phrase in phrases.split("|"):
        by_length.setdefault(len(phrase), []).append(phrase.replace("'", "['’]"))
    return (
        "(?i:"
        + "|".join(rf"(?<=(?:{'|'.join(same)})\s.)(?<!\w.{{{size}}}\s.)" for size, same in by_length.items())
        + ")"
    )
