"""The page as a string, as a file, and in a notebook."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from ...files import write_whole
from .data import page_data

if TYPE_CHECKING:
    from ..analysis import Analysis

# A `<` could end the script element. The others have no UTF-8 form, or steer a terminal that the page is printed to.
_UNSAFE = re.compile(r"[<\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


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
            f'<div><iframe title="Topics" sandbox="allow-scripts" srcdoc="{html.escape(self.html)}" '
            'style="width: 100%; height: 640px; border: 1px solid #8884; border-radius: 8px"></iframe></div>'
        )


def make_page(analysis: "Analysis", granularity: float, gold: Sequence[int] | None) -> Page:
    """All that comes from the user goes in as JSON, and the script shows it as text nodes."""
    data = {"name": analysis.document.id, **page_data(analysis, granularity, gold)}
    compact = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    script = _resource("page.js")
    return Page(
        Template(_resource("page.html")).substitute(
            lang=analysis.document.lang,
            style=_resource("page.css"),
            data=_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", compact),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
