"""The outline that a page opens on in place of the model's cuts, such as a saved document's."""

import operator
from collections.abc import Sequence
from typing import NamedTuple

from ...core.document import Document
from ...core.errors import TopicsegError
from ...topics.outline import Extent, Outline

TOPIC_DEPTH, SUBTOPIC_DEPTH = 1, 2


class OpeningTopic(NamedTuple):
    """A topic or subtopic that the page starts with. A subtopic at its topic's own start is that topic's first one."""

    start: int  # a character offset, which need not be the start of a sentence
    title: str
    summary: str | None = None  # shown only for a topic, and only while it has the extent that it opened with
    depth: int = TOPIC_DEPTH


def opening_of(outline: Outline) -> list[OpeningTopic]:
    """Return an outline's topics, and the subtopics of those that have several."""
    opening = []
    for topic in outline.to_topics():
        opening.append(OpeningTopic(topic.start, topic.title, topic.summary))
        inner = topic.subtopics if len(topic.subtopics) > 1 else ()
        opening += (OpeningTopic(each.start, each.title, depth=SUBTOPIC_DEPTH) for each in inner)
    return opening


def complete_opening(opening: Sequence[OpeningTopic], document: Document) -> list[OpeningTopic]:
    """Check an opening and sort it. If it has no topic at offset 0, add one, with a title for its text."""
    checked: dict[tuple[int, int], OpeningTopic] = {}
    for topic in (_checked(each, len(document.text)) for each in opening):
        if (topic.start, topic.depth) in checked:
            raise TopicsegError(f"two topics of the opening start at offset {topic.start}")
        checked[topic.start, topic.depth] = topic
    if (0, TOPIC_DEPTH) not in checked:
        end = min((start for start, depth in checked if depth == TOPIC_DEPTH), default=len(document.text))
        checked[0, TOPIC_DEPTH] = OpeningTopic(0, Outline(document, [Extent(0, end, 1.0)], []).label(0, 0).title)
    return [checked[place] for place in sorted(checked)]


def _checked(topic: OpeningTopic, length: int) -> OpeningTopic:
    try:
        start = operator.index(topic.start)
    except TypeError as error:
        raise TopicsegError(f"an opening's starts must be character offsets, not {topic.start!r:.60}") from error
    if not 0 <= start < length:
        raise TopicsegError(f"the opening's offset {start} is outside the text, which has {length} characters")
    if not isinstance(topic.title, str) or not isinstance(topic.summary, str | None):
        raise TopicsegError(f"the opening's title and summary at offset {start} must be strings")
    if topic.depth not in (TOPIC_DEPTH, SUBTOPIC_DEPTH):
        raise TopicsegError(f"the opening's depth at offset {start} must be {TOPIC_DEPTH} or {SUBTOPIC_DEPTH}")
    return topic._replace(start=start)
