"""Put a language model in the place of the step from probabilities to cuts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from ..core.document import Document
from ..core.errors import TopicsegError
from ..inference.prediction import Prediction
from ..titles import Titler, check_titler
from ..topics.analysis import Analysis
from ..topics.outline import first_words
from .choosing import choose_cuts
from .describing import Describer, Descriptions
from .excerpts import unit_texts
from .rule import ChosenCuts
from .settings import Ask, LanguageModelError, as_language_model

Item = TypeVar("Item")
Result = TypeVar("Result")


def check_writers(titler: Titler | None, llm: Ask | None) -> None:
    """Raise TopicsegError unless at most one of the two is given, and that is a function."""
    check_titler(titler)
    if llm is not None and as_language_model(llm) and titler is not None:
        raise TopicsegError("a titler does not go with a language model, which writes the titles itself")


def with_language_model(
    analysis: Analysis, llm: Ask | None, n_topics: int | None = None, *, keep_cuts: bool = False
) -> Analysis:
    """Return the analysis with the model's choice of cuts, and with the model to describe whatever topics result.

    With `keep_cuts`, or in the mode "titles", it only describes them. Without a model or a text, nothing changes.
    """
    if llm is None or not len(analysis.units):
        return analysis
    llm, texts, known = as_language_model(llm), unit_texts(analysis.units), Descriptions()
    if not (keep_cuts or llm.mode == "titles"):
        with _naming(analysis.document):
            cuts, known = choose_cuts(llm, analysis, texts, n_topics)
        plain = Prediction(analysis.units, analysis.prediction.logits)  # without a model's own order of cuts
        analysis = replace(analysis, prediction=plain, rule=ChosenCuts(analysis.rule, cuts))
    describer = Describer(llm, analysis.units, texts, known)

    def describe(cuts: list[int], given: Sequence[str]) -> tuple[list[str], list[str]]:
        with _naming(analysis.document):
            return describer(cuts, given)

    return replace(analysis, describe=describe)


def map_documents(
    work: Callable[[Item], Result], items: Iterable[Item], llm: Ask
) -> Iterator[Result | LanguageModelError]:
    """Yield `work(item)` in order, with as many under way as the model allows, or in its place the model's error."""
    from ..core.threads import map_on_threads

    def attempt(item: Item) -> Result | LanguageModelError:
        try:
            return work(item)
        except LanguageModelError as error:
            return error

    return map_on_threads(attempt, items, as_language_model(llm).jobs)


@contextmanager
def _naming(document: Document) -> Iterator[None]:
    """Put the document's name, or else its first words, in front of a language model's error."""
    try:
        yield
    except LanguageModelError as error:
        name = document.id or f"the text {first_words(document.text, document.lang)}"
        raise LanguageModelError(f"{name}: {error}") from error.__cause__
