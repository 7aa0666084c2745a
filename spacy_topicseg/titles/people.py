"""The people who speak or write in a document, whose names and handles no title may use."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..core.characters import HAN, PERSON
from ..core.document import Document, Range
from ..core.patterns import LazyPattern
from ..text.lead_ins.lines import Lines
from ..text.lead_ins.messages import find_headers
from ..text.lead_ins.speakers import find_speakers
from .introductions import find_introduced

_HANDLE = r"@?[a-z][\w.-]{1,24}"
_TIME = r"[\[(]?\d\d?:\d\d(?::\d\d)?[\])]?"
# What stands before the colon of a speaker's label. A handle in lower case must start its line.
_LABEL = re.compile(
    rf"(?:(?:^|(?<=[.?!>] )|(?<=[。？！]))[ \t>\[-]{{0,4}}(?:{_TIME} )?([{HAN}]{{1,4}} ?[A-Z\d]{{0,2}}|{PERSON})"
    rf"|^(?:{_TIME} )?({_HANDLE}))(?: ?\([^()\n]{{1,60}}\))?\]? ?\Z",
    re.MULTILINE,
)
_SPEECH = re.compile(r" [^\W\d]\S* [^\W\d]")  # what follows a handle, unlike the name of a setting
_LONGEST_LABEL = 90  # characters
_TURNS_OF_A_SPEAKER = 2  # how often a label must occur to be a speaker's, in a text without times
_DIALOGUE_SHARE = 0.8  # if this share of the labels is that of recurring speakers, the others are speakers too
_CHAT_LABEL = re.compile(r"<[@+]?([A-Za-z][\w|`^-]{1,24})> ")  # as in a log of IRC
_CHAT_MARGIN = re.compile(rf"(?:[\d/-]+ )?(?:{_TIME} )?")
_CORRESPONDENTS = """from to cc bcc reply-to von an de à para da van aan od från till от кому копия 发件人 收件人
抄送 寄件者 差出人 宛先 보낸.?사람 받는.?사람"""
_SUBJECTS = "subject betreff objet asunto assunto oggetto onderwerp ämne temat předmět тема 主题 主旨 件名 제목"
_CORRESPONDENT = LazyPattern(rf"[> ]*(?:{'|'.join(_CORRESPONDENTS.split())}) ?[:：](.*)", re.IGNORECASE)
_SUBJECT = LazyPattern(
    rf"^[> ]*(?:{'|'.join(_SUBJECTS.split())}) ?[:：](?: *(?:re|fwd?|aw|wg) ?:)*(.*)", re.IGNORECASE | re.MULTILINE
)
_LONGEST_FIELD_NAME, _LONGEST_HEADER = 16, 400  # characters
_HISTORICAL = re.compile(r"\b1(?:[0-8]\d|9[0-7])\d\b")  # a year before there was mail: such a line is an essay's
_STOPS = ".", "?", "!", "…", ","
_ADDRESS = re.compile(r"\w@\w+\.\w")
_DOMAIN = re.compile(r"@[\w.-]+")
_PARTS_OF_ADDRESS = re.compile(r"[._<>]")
_ROLE = re.compile(r" (?:--?|[–—]) |, | ?\(")  # what parts a speaker's name from a role


class People(NamedTuple):
    """Where a document says who speaks or writes, and those people's names."""

    hidden: list[Range]  # the labels, headers and introductions, in no order
    names: set[str]  # each may have several words
    handles: set[str]  # names in lower case, and labels in a script without capitals


def find_people(document: Document, text: str) -> People:
    """Find the speakers, senders and recipients. `text` is the document's, with its markup and code blanked out."""
    people = People([], set(), set())
    labels = [*_turn_labels(text, 1 if document.times else _TURNS_OF_A_SPEAKER), *_chat_labels(document.text)]
    for span, label in [*labels, *_caption_labels(document)]:
        people.hidden.append(span)
        (people.handles if label == label.lower() else people.names).add(label.lstrip("@"))
    for span, name in [*_correspondents(document.text), *_lead_ins(document)]:
        people.hidden.append(span)
        people.names.add(name)
    for span, name in find_introduced(text, document.lang):
        people.hidden.append(span)
        (people.handles if name.islower() else people.names).add(name)
    return people


def _colons(text: str) -> Iterator[int]:
    """Yield the offsets of the colons, before which labels are sought. That is far quicker than a search for them."""
    return (colon.start() for colon in re.finditer(":", text.replace("：", ":")))


def _turn_labels(text: str, fewest_turns: int) -> list[tuple[Range, str]]:
    """Find labels such as "Ann:", if any occurs `fewest_turns` times. One that may be no speaker's has no name."""
    labels = []
    for at in _colons(text):
        first = max(at - _LONGEST_LABEL, 0)
        label = _LABEL.search(text, max(first, text.rfind("\n", first, at)), at)
        if label and (label[1] or _SPEECH.match(text, at + 1)):
            labels.append((label.span(), label[1] or label[2]))
    turns = Counter(name for _, name in labels)
    recurring = {name for name, count in turns.items() if count >= fewest_turns}
    is_dialogue = len(recurring) > 1 and sum(turns[name] for name in recurring) >= _DIALOGUE_SHARE * len(labels)
    speakers = recurring | {name for name in turns if is_dialogue and name[0].isupper()}
    return [(span, name if name in speakers else "") for span, name in labels if recurring]


def _chat_labels(text: str) -> list[tuple[Range, str]]:
    """Find labels such as "<ann>" at the starts of lines. Unlike tags, they are never closed."""
    labels = [
        (found.span(), found[1])
        for found in _CHAT_LABEL.finditer(text)
        if _CHAT_MARGIN.fullmatch(text[max(found.start() - _LONGEST_LABEL, 0) : found.start()].rpartition("\n")[2])
    ]
    return labels if len(labels) > 1 and f"</{labels[0][1]}>" not in text else []


def _caption_labels(document: Document) -> Iterator[tuple[Range, str]]:
    """Yield the speakers' labels that a reader of captions has marked as markup."""
    for start, end in document.markup if document.times else ():
        if end - start < _LONGEST_LABEL and (label := document.text[start:end]).endswith((":", "：")):
            yield (start, end), label[:-1].partition(" (")[0]


def _correspondents(text: str) -> Iterator[tuple[Range, str]]:
    """Yield fields such as "From: Ann" that stand near an address or a subject, unlike those of a journey."""
    for at in _colons(text):
        first = max(at - _LONGEST_FIELD_NAME, 0)
        start = text.rfind("\n", first, at) + 1
        if start >= first and (field := _CORRESPONDENT.match(text, start)) and len(field[0]) < _LONGEST_HEADER:
            around = text[max(at - _LONGEST_HEADER, 0) : at + _LONGEST_HEADER]
            if _ADDRESS.search(around) or _SUBJECT.search(around):
                yield field.span(), _without_domains(field[1])


def _lead_ins(document: Document) -> Iterator[tuple[Range, str]]:
    """Yield the speakers' names on lines of their own, and the headers of messages but for their subjects."""
    if document.times or not (lines := Lines(document)).short:
        return
    headers = find_headers(lines)
    may_have_names = any(not line.endswith(_STOPS) or line.isupper() for line in lines.short.values())
    for index in find_speakers(lines, headers) if may_have_names else ():
        yield document.blocks[index][:2], _ROLE.split(lines.text(index))[0]
    for index in headers:
        start, end, _, _ = document.blocks[index]
        header = document.text[start:end]
        if subject := _SUBJECT.search(header):
            yield (start, start + subject.start(1)), ""
            yield (start + subject.end(), end), ""
        elif not _HISTORICAL.search(header):
            # A line with a date names its author, and the fields that name people are found above.
            is_field = header.lstrip("> ").split(" ")[0].endswith((":", "："))
            yield (start, end), "" if is_field else _without_domains(header)


def _without_domains(line: str) -> str:
    """Reduce each address in a line to the words before its "@"."""
    return _PARTS_OF_ADDRESS.sub(" ", _DOMAIN.sub("", line))
