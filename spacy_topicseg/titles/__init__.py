"""Titles and keywords: a range's heading, or else the phrase that best tells it from the rest."""

from .labels import Label, describe
from .ranking import PhraseRanker

__all__ = ["Label", "PhraseRanker", "describe"]
