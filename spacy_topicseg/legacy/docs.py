"""What earlier releases kept in a Doc."""

from collections.abc import Mapping
from typing import Any

_LAYOUT_KEY = "spacy_topicseg.layout"


def old_layout(user_data: Mapping[Any, Any]) -> Mapping[str, Any] | None:
    """It was kept under a plain key, which `Doc.from_docs` drops."""
    return user_data.get(_LAYOUT_KEY)


def upgrade_group(group: Any) -> None:
    """Give a span group that has scores the character offsets of its spans, which were not stored."""
    if "scores" in group.attrs and "starts" not in group.attrs:
        group.attrs["starts"] = [span.start_char for span in group]


def is_old_subtopic(span: Any) -> bool:
    """A subtopic's id named the group of the topics, so only its label tells what it is."""
    return bool(span.label_ == "SUBTOPIC")
