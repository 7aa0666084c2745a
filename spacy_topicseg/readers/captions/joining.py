"""Join captions into running text, keeping their times and the speakers' turns."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.characters import HAN, PERSON, UNSPACED
from ...core.document import Block, Document, Range, Timing, merge_ranges
from ...core.errors import TopicsegError

_TURN = re.compile(r"(?:^|\s)>>++\s*+")
_DASH = re.compile(r"[-–]\s*+(?=[^\d\s-])")
_LABEL = re.compile(
    rf"(?P<sure>(?i:[\[(]speaker[ _]?\w{{1,3}}[\])]:?|speaker[ _]?\d++:)|\[{PERSON}\]:)"
    rf"|(?:{PERSON}|[a-z][\w.'-]{{0,20}})(?: \([^()]{{1,40}}\))?:(?= |$)|[{HAN}]{{2,4}}："
)
_WIDE = re.compile(f"[{UNSPACED}]")
_WIDE_STOPS = tuple("，。！？、；：")
_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]++")
_LATEST_TIME = 10_000 * 3600  # seconds
_LONGEST_LOOP, _FEWEST_TURNS_OF_A_LOOP = 30, 8  # the words in a repeated phrase, and its occurrences in a row


class Caption(NamedTuple):
    """Lines of text that are spoken between two times, in seconds."""

    start_time: float
    end_time: float
    lines: list[str]  # ">>" stands where the speaker changes
    label: int = 0  # the characters at the start of the first line that are known not to be speech, such as a name


class _Part(NamedTuple):
    """A piece of a caption that lies within one line and one speaker's turn."""

    text: str
    caption: Caption | None  # set only on a caption's first part
    opens_turn: bool
    label: int  # the length in characters of the speaker's label at its start, or 0


def join_captions(captions: list[Caption], id: str) -> Document:
    """Join captions into a document with one line of text for each speaker's turn.

    The end of a caption does not end a sentence or a paragraph. Speakers' labels and a speech recognizer's loops stay
    in the text, but are marked as markup.
    """
    captions = sorted(map(_checked, captions), key=lambda caption: caption.start_time)
    said = [line for caption in captions for line in caption.lines]
    # Unpunctuated Chinese captions need a space between them to separate phrases, unless each is a single word.
    runs_on = sum(line.endswith(_WIDE_STOPS) for line in said) * 4 > len(said) or sum(map(len, said)) < 3 * len(said)
    pieces, turns, times, labels, length = list[str](), list[int](), list[Timing](), list[Range](), 0
    for text, caption, opens_turn, label in _parts(captions, said):
        gap = "" if not pieces else "\n" if opens_turn else _gap(pieces[-1], text, runs_on or not caption)
        length += len(gap)
        turns += [length] if opens_turn else []
        times += [Timing(length, caption.start_time, caption.end_time)] if caption else []
        labels.append((length, length + label))
        pieces += [gap, text]
        length += len(text)
    # A turn starts a sentence but not a paragraph. As paragraphs, a lecture's few turns would attract every cut.
    blocks = [Block(start, end - 1, "line" if start else "paragraph") for start, end in pairwise([*turns, length + 1])]
    text = "".join(pieces)
    return Document(text, id, tuple(blocks), markup=merge_ranges([*labels, *_loops(text)]), times=tuple(times))


def _checked(caption: Caption) -> Caption:
    """Return the caption with 0 <= start <= end. A time that is far out of range raises TopicsegError."""
    start, end, lines, label = caption
    for time in start, end:
        if not -1 < time <= _LATEST_TIME:  # aligners put a first word just before 0
            raise TopicsegError(f"the caption {' '.join(lines)[:40]!r} has the impossible time of {time:g} seconds")
    return Caption(max(start, 0), max(start, end, 0), lines, label)


def _parts(captions: list[Caption], said: list[str]) -> Iterator[_Part]:
    """Split the captions at line ends and at changes of speaker. `said` holds the lines of all the captions.

    A prefix such as "Anna:" counts as a speaker's label if it recurs, is in capitals, has an unmistakable form such as
    "Speaker 1:", or is its caption's `label`.
    """
    labels = Counter(label[0] for line in said if (label := _LABEL.match(_TURN.sub("", line))))
    opens_turn, speaker = True, ""
    for caption in captions:
        opened: Caption | None = caption
        for line in caption.lines:
            if dash := _DASH.match(line):
                line = ">> " + line[dash.end() :]
            for index, part in enumerate(_TURN.split(line)):
                label = _LABEL.match(part)
                name = label[0] if label and (label["sure"] or labels[label[0]] > 1 or label[0].isupper()) else ""
                name = part[: caption.label] if opened and caption.label else name
                opens_turn = opens_turn or index > 0 or name not in ("", speaker)
                speaker = name if opens_turn else speaker
                if part:
                    yield _Part(part, opened, opens_turn, len(name))
                    opens_turn, opened = False, None


def _gap(before: str, after: str, joins_chinese: bool) -> str:
    """Return the separator between two parts: a space, or nothing where Chinese or similar text runs on."""
    both_wide = _WIDE.match(before[-1]) and _WIDE.match(after)
    return "" if both_wide and (joins_chinese or before.endswith(_WIDE_STOPS)) else " "


def _loops(text: str) -> Iterator[Range]:
    """Yield the character ranges in which a speech recognizer got stuck and repeated the same words.

    The first occurrence is not included, since it may really have been said.
    """
    words = list(_WORD.finditer(text))
    keys = np.array([hash(word[0]) for word in words])
    for period in range(1, min(_LONGEST_LOOP + 1, len(words))):
        edges = np.diff(keys[period:] == keys[:-period], prepend=False, append=False).nonzero()[0].reshape(-1, 2)
        is_loop = edges[:, 1] - edges[:, 0] >= (_FEWEST_TURNS_OF_A_LOOP - 1) * max(period, 3)
        for first, stop in (edges[is_loop] + period).tolist():
            yield words[first].start(), words[stop - 1 - (stop - first) % period].end()
