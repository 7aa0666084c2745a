"""Development sets for each kind of text: `python -m scripts.dev_sets CORPUS CHATS`."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import typer

from spacy_topicseg.document import Document
from spacy_topicseg.training.augment import content, styles
from spacy_topicseg.training.augment.sections import Section, sections_of, to_record
from spacy_topicseg.training.augment.variation import Change, keep, lay_out
from spacy_topicseg.training.corpora.labelling import Passage
from spacy_topicseg.training.corpora.record import UNKNOWN_DEPTH, Record, read_records, write_records

_DOCUMENTS = 150
_WIKI, _WEB, _ZH_WEB = "enwiki2014 enwiki2008_html", "kubernetes blog_18f", "lctt mdn_zh oiwiki"
# name: sources, change of content (None joins excerpts), layout
_SETS: dict[str, tuple[str, Change | None, Change]] = {
    "wiki": (f"{_WIKI} enwiki2015", keep, keep),
    "wiki_flat": (_WIKI, keep, styles.flat),
    "wiki_long": ("enwiki_vital", keep, keep),
    "science": ("elife", keep, keep),
    "textbook": ("openstax", keep, keep),
    "textbook_flat": ("openstax", content.prose_only, styles.flat),
    "web": (_WEB, keep, keep),
    "zh_web": (_ZH_WEB, keep, keep),
    "zh_web_flat": (_ZH_WEB, keep, styles.flat),
    "zh_general": ("taiwan_md", keep, keep),
    "no_cues": (f"{_WIKI} {_WEB} openstax", content.without_cues, styles.flat),
    "excerpts": ("enwiki_vital blog_18f openstax", None, styles.flat),
    "one_subject": (f"{_WIKI} {_WEB} openstax taiwan_md", content.one_subject, keep),
    "meetings": ("qmsum", keep, keep),
    "meetings_raw": ("qmsum", keep, styles.unpunctuated),
    "zh_meetings": ("vcsum", keep, keep),
    "chats": ("chats", keep, keep),
}


def build(corpus: Path, chats: Path) -> None:
    """Add the CHATS to CORPUS/train and CORPUS/dev, and write CORPUS/dev_sets from CORPUS/dev."""
    found = list(_read_chats(chats))
    for split in "train", "dev":
        part = [each for each in found if (zlib.crc32(each.document.id.encode()) % 10 == 1) == (split == "dev")]
        write_records(corpus / split / "chats.jsonl", part)
    dev = {file.stem: list(read_records(file)) for file in (corpus / "dev").glob("*.jsonl")}
    for name, (sources, change, layout) in _SETS.items():
        rng, names = Random(name), [source for source in sources.split() if source in dev]
        records = []
        for source in names:
            known = [each for each in dev[source] if all(mark.depth != UNKNOWN_DEPTH for mark in each.boundaries)]
            records += rng.sample(known, min(len(known), _DOCUMENTS // len(names)))
        write_records(corpus / "dev_sets" / f"{name}.jsonl", _variants(name, records, change, layout, rng))


def _variants(name: str, records: list[Record], change: Change | None, layout: Change, rng: Random) -> Iterator[Record]:
    for record in records:
        if change is None:
            sections = content.joined_excerpts(lambda: sections_of(rng.choice(records)), rng)
        else:
            sections = change(sections_of(record), rng)
        yield lay_out(sections, layout, replace(record, source=name), rng)


def _read_chats(folder: Path) -> Iterator[Record]:
    """`# chat` starts a chat, `---` a topic, and every other line is a turn."""
    for file in sorted(folder.glob("*.md")):
        for number, chat in enumerate(file.read_text("utf-8").split("# chat\n")[1:]):
            topics = [[Passage(turn) for turn in topic.split("\n") if turn.strip()] for topic in chat.split("\n---\n")]
            like = Record(Document("", f"{file.stem}-{number}"), (), "chats", spoken=True)
            yield to_record([Section(turns) for turns in topics if turns], like)


if __name__ == "__main__":
    typer.run(build)
