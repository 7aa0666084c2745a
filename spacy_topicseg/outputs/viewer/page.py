"""Build the viewer's page, which can be used as a string, saved to a file, or shown in a notebook."""

import base64
import hashlib
import html
import json
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from string import Template

from ...core.characters import printable_json
from ...core.errors import TopicsegError
from ...core.files import write_whole
from ...topics.analysis import Analysis
from .data import page_data
from .opening import OpeningTopic, complete_opening

_SCRIPTS = ("basics.js", "cuts.js", "saving.js", "page.js", "scrolling.js", "editing.js", "controls.js")


@dataclass(frozen=True)
class Page:
    """What `view` returns. A notebook displays it."""

    html: str = field(repr=False)

    def save(self, path: str | Path) -> None:
        with write_whole(Path(path)) as file:
            file.write(self.html)

    def _repr_html_(self) -> str:
        # The frame keeps the styles of the page and of the notebook apart. The div stops IPython's warning about it.
        return (
            f'<div><iframe title="Topics" sandbox="allow-scripts allow-downloads" srcdoc="{html.escape(self.html)}" '
            'style="width: 100%; height: 640px; border: 1px solid #8884; border-radius: 8px"></iframe></div>'
        )


def make_page(
    analysis: Analysis,
    granularity: float,
    gold: Iterable[int] | None,
    opening: Sequence[OpeningTopic] | None = None,
    *,
    spoken: bool = False,
) -> Page:
    """Build the page for an analysed document. `gold` holds the character offsets of true boundaries to compare with.

    With an `opening`, the page starts with exactly those topics, and the slider treats them as a person's own edits.
    `spoken` marks a transcript that has no times, so that it is still saved as speech.

    The user's text goes in only as JSON, and the script shows it as text nodes, so it is never read as HTML.
    """
    document = analysis.document
    starts = None if gold is None else _gold_starts(gold, len(document.text))
    topics = complete_opening(opening, document) if opening is not None and len(analysis.units) else []
    data = {
        "name": document.id,
        "spoken": spoken or bool(document.times),
        **page_data(analysis, granularity, starts, topics),
    }
    compact = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    script = "\n".join(['"use strict";', *map(_resource, _SCRIPTS)])
    return Page(
        Template(_resource("page.html")).substitute(
            lang=document.lang,
            style=_resource("page.css"),
            data=printable_json(compact).replace("<", r"\u003c"),  # it could end the script element
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def _gold_starts(gold: Iterable[int], length: int) -> list[int]:
    """Check the gold character offsets, and return them sorted, without repeats or the two ends of the text."""
    try:
        starts = sorted(set(map(operator.index, gold)))
    except TypeError as error:
        raise TopicsegError("gold must hold character offsets, as whole numbers") from error
    for start in starts:
        if not 0 <= start <= length:
            raise TopicsegError(f"the gold offset {start} is outside the text, which has {length} characters")
    return [start for start in starts if 0 < start < length]


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
