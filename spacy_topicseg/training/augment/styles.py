"""Changes to how a document looks or sounds. Its boundaries stay."""

import re
from collections.abc import Callable
from random import Random

from ...text.sentences import split_sentences
from ..corpora.labelling import Passage
from .sections import Section

_PUNCTUATION = re.compile(r"[^\w\s']+")
_ENGLISH_FILLERS = ("um", "uh", "so", "you know", "like", "I mean", "well", "okay", "right", "and", "actually")
_CHINESE_FILLERS = ("嗯", "那个", "然后", "就是", "其实", "这个", "那么", "呃", "就是说", "我觉得")
_ENGLISH_REPLIES = ("Yeah.", "Mm-hmm.", "Right.", "Okay.", "I see.", "Sure.", "Exactly.")
_CHINESE_REPLIES = ("对。", "嗯。", "好的。", "是的。", "对对对。", "没错。")
_SPEAKERS = ("Speaker 1", "Speaker 2", "A", "B", "Q", "Host", "Guest", "PROFESSOR", "AUDIENCE", "Anna", "Tom", "Chair")


def flat(sections: list[Section], rng: Random) -> list[Section]:
    """Without paragraph breaks."""
    return _each_passage(
        sections, lambda passage: [Passage(line, "line") for line in passage.text.split("\n") if line.strip()]
    )


def some_breaks_lost(sections: list[Section], rng: Random) -> list[Section]:
    """With a few long paragraphs, inside which topics change."""
    kept = rng.uniform(0.02, 0.2)
    return _each_passage(sections, lambda passage: [passage if rng.random() < kept else passage._replace(kind="line")])


def short_paragraphs(sections: list[Section], rng: Random) -> list[Section]:
    """A paragraph every sentence or two, as in news."""
    rate = rng.uniform(0.4, 1)

    def split(passage: Passage) -> list[Passage]:
        if passage.kind != "paragraph":
            return [passage]
        sentences = enumerate(split_sentences(passage.text))
        return [Passage(text, "line" if index and rng.random() > rate else "paragraph") for index, text in sentences]

    return _each_passage(sections, split)


def with_bullets(sections: list[Section], rng: Random) -> list[Section]:
    bullet = rng.choice(("- ", "* ", "• "))
    return _each_passage(
        sections, lambda passage: [passage._replace(text=bullet + passage.text) if passage.kind == "item" else passage]
    )


def with_headings(sections: list[Section], rng: Random) -> list[Section]:
    """With the headings back as bare lines, as in text copied from a page."""
    return [
        section._replace(passages=[Passage(section.heading), *section.passages]) if section.heading else section
        for section in sections
    ]


def with_speakers(sections: list[Section], rng: Random) -> list[Section]:
    names, rate = rng.sample(_SPEAKERS, 3), rng.choice((1, 1, 0.3))
    return _each_passage(
        sections, lambda passage: [Passage(f"{rng.choice(names)}: {passage.text}") if rng.random() < rate else passage]
    )


def in_capitals(sections: list[Section], rng: Random) -> list[Section]:
    return _each_passage(sections, lambda passage: [passage._replace(text=passage.text.upper())])


def in_lower_case(sections: list[Section], rng: Random) -> list[Section]:
    return _each_passage(sections, lambda passage: [passage._replace(text=passage.text.lower())])


def unpunctuated(sections: list[Section], rng: Random) -> list[Section]:
    """As a speech recognizer writes. Read the result as one block, or each section's start gives itself away."""
    pause = rng.choice((" ", " ", ""))

    def strip(text: str) -> str:
        return " ".join(_PUNCTUATION.sub(" " if text.isascii() else pause, text.lower()).split())

    texts = [(section, strip(" ".join(passage.text for passage in section.passages))) for section in sections]
    return [section._replace(passages=[Passage(text, "line")]) for section, text in texts if text] or sections


def as_speech(sections: list[Section], rng: Random, chinese: bool) -> list[Section]:
    """Writing made to sound spoken: fillers, repeated words, new turns and a listener's replies."""
    fillers, replies = (_CHINESE_FILLERS, _CHINESE_REPLIES) if chinese else (_ENGLISH_FILLERS, _ENGLISH_REPLIES)
    joint, turn_rate = "" if chinese else " ", rng.uniform(0.1, 0.6)

    def speak(passage: Passage) -> list[Passage]:
        turns = []
        for index, sentence in enumerate(split_sentences(passage.text)):
            words = re.split("(?<=[，的了])", sentence) if chinese else sentence.split()
            for at in sorted(rng.choices(range(len(words)), k=rng.randint(0, 2)), reverse=True):
                words.insert(at, rng.choice(fillers) if chinese or rng.random() < 0.7 else words[at])
            if rng.random() < 0.3:
                words.insert(0, rng.choice(fillers).capitalize())
            turns.append(Passage(joint.join(words), "line" if index and rng.random() > turn_rate else "paragraph"))
        return turns + [Passage(rng.choice(replies))] * (rng.random() < turn_rate)

    return _each_passage(sections, speak)


def _each_passage(sections: list[Section], change: Callable[[Passage], list[Passage]]) -> list[Section]:
    return [
        section._replace(passages=[new for passage in section.passages for new in change(passage)])
        for section in sections
    ]
