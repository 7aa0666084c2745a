"""The topic and subtopic at each place, and the titles that go in front of a chunk."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..topics import Topic
from .sizes import Limits, Measure


class TopicPaths:
    def __init__(self, topics: Sequence[Topic], limits: Limits, measure: Measure, prefix_titles: bool) -> None:
        self.topics = topics
        self._paths = [(topic, subtopic) for topic in topics for subtopic in topic.subtopics or [topic]]
        self.starts = [subtopic.start for _, subtopic in self._paths]
        longest = (limits.maximum - limits.overlap) // 2
        self._prefixes = [_prefix(path, measure, longest) if prefix_titles else "" for path in self._paths]
        sizes = {prefix: measure(prefix) for prefix in set(self._prefixes)}
        self._fixed_sizes = np.array([sizes[prefix] for prefix in self._prefixes])

    def path(self, offset: int) -> tuple[Topic, Topic]:
        return self._paths[bisect_right(self.starts, offset) - 1]

    def prefix(self, offset: int) -> str:
        return self._prefixes[bisect_right(self.starts, offset) - 1]

    def fixed_sizes(self, offsets: NDArray[np.intp]) -> NDArray[np.intp]:
        """What the prefix and the tokenizer's special tokens take from a chunk that starts at each offset."""
        return self._fixed_sizes[np.searchsorted(self.starts, offsets, "right") - 1]


def _prefix(path: tuple[Topic, Topic], measure: Measure, longest: int) -> str:
    """Both titles, the topic's alone, or none: the most that leaves the text half of the room."""
    titles = list(dict.fromkeys(topic.title for topic in path))
    choices = (" > ".join(titles[:number]) + "\n\n" for number in range(len(titles), 0, -1))
    return next((choice for choice in choices if measure(choice) <= longest), "")
