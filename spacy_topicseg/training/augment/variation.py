"""How often each change is made."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from ...document import Block
from ..corpora.record import Record
from . import content, styles
from .sections import Section, sections_of, to_record

Change = Callable[[list[Section], Random], list[Section]]
CROP = 40_000  # bytes
_CHAT = 4_000  # a conversation under this size is a chat, not a meeting

_WRITTEN_CONTENT: list[tuple[Change, float]] = [
    (content.one_subject, 0.22),
    (content.one_chapter, 0.12),
    (content.shuffled, 0.06),
    (content.without_lead, 0.08),
    (content.without_cues, 0.05),
]
_WRITTEN_LAYOUT: list[tuple[Change, float]] = [
    (styles.flat, 0.38),
    (styles.some_breaks_lost, 0.02),
    (styles.short_paragraphs, 0.04),
    (styles.unpunctuated, 0.06),
]
_SPOKEN_LAYOUT: list[tuple[Change, float]] = [
    (styles.flat, 0.12),
    (styles.some_breaks_lost, 0.03),
    (styles.with_speakers, 0.1),
    (styles.unpunctuated, 0.13),
]
_CASE: list[tuple[Change, float]] = [(styles.in_capitals, 0.01), (styles.in_lower_case, 0.02)]
_CHAT_CASE: list[tuple[Change, float]] = [(styles.in_lower_case, 0.5)]


def vary(record: Record, others: Sequence[Record], rng: Random) -> Record:
    """A random variant of `record`. `others` are documents of its kind, to join excerpts from."""

    def draw() -> list[Section]:
        return sections_of(rng.choice(others)) or sections

    sections = sections_of(record)
    if not sections:
        return record
    is_chat = record.spoken and len(record.document.text) < _CHAT
    if is_chat:
        sections = content.joined_topics(draw, rng) if rng.random() < 0.4 else sections
    elif rng.random() < (0.2 if record.spoken else 0.07):
        sections = content.joined_excerpts(draw, rng, record.spoken)
    elif not record.spoken:
        sections = _pick(_WRITTEN_CONTENT, rng)(sections, rng)
    sections = content.crop(sections, CROP, rng)
    if not record.spoken:
        sections = _restyle(sections, rng, chinese=record.document.lang == "zh")
    layout = _pick(_SPOKEN_LAYOUT if record.spoken else _WRITTEN_LAYOUT, rng)
    sections = _pick(_CHAT_CASE if is_chat else _CASE, rng)(sections, rng)
    return lay_out(sections, layout, record, rng)


def lay_out(sections: list[Section], layout: Change, like: Record, rng: Random) -> Record:
    """Sections as a record in one of the layouts of `styles`, or in their own paragraphs."""
    as_plain_text = layout is keep and rng.random() < 0.75
    record = to_record(layout(sections, rng), like, as_plain_text)
    if layout is styles.unpunctuated or (layout is styles.flat and rng.random() < 0.3):
        document = replace(record.document, blocks=(Block(0, len(record.document.text)),))
        return replace(record, document=document)
    return record


def keep(sections: list[Section], rng: Random) -> list[Section]:
    return sections


def _restyle(sections: list[Section], rng: Random, chinese: bool) -> list[Section]:
    if rng.random() < (0.1 if chinese else 0.04):
        return styles.as_speech(content.prose_only(sections, rng), rng, chinese)
    sections = _pick([(content.prose_only, 0.35), (styles.with_bullets, 0.2)], rng)(sections, rng)
    return _pick([(styles.with_headings, 0.05)], rng)(sections, rng)


def _pick(changes: list[tuple[Change, float]], rng: Random) -> Change:
    """One of the changes, each with its probability, or none."""
    options, weights = zip(*changes, strict=True)
    return rng.choices([*options, keep], [*weights, 1 - sum(weights)])[0]
