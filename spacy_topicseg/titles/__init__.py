"""Titles and keywords: a range's heading, or else what a trained ranker expects its author to have called it."""

from .labels import Label, label_subtopics, label_topics
from .titler import Titler, check_titler

__all__ = ["Label", "Titler", "check_titler", "label_subtopics", "label_topics"]
