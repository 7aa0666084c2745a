"""The scorer of both components."""

from collections.abc import Iterable
from typing import Any

from spacy.training import Example

from ..corpora.positions import Gold
from ..metrics import Tally
from .gold import gold_boundaries
from .layout import units_of
from .spans import subtopics_key


def score_topics(examples: Iterable[Example], *, spans_key: str = "topics", **_: Any) -> dict[str, float | None]:
    """`topics_pk`, `topics_windowdiff`, `topics_precision`, `topics_recall`, `topics_f1`, and the same of subtopics."""
    tallies = {"topics": Tally(), "subtopics": Tally()}
    for example in examples:
        boundaries = gold_boundaries(example.reference, spans_key)
        if boundaries is None:
            continue
        units = units_of(example.predicted)
        for level, key in ("topics", spans_key), ("subtopics", subtopics_key(spans_key)):
            predicted = [span.start_char for span in example.predicted.spans.get(key, ())]
            Gold(units, boundaries, level == "subtopics").add_to(tallies[level], predicted)
    return {f"{level}_{name}": value for level, tally in tallies.items() for name, value in tally.scores().items()}
