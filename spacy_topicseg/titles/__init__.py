"""Titles and keywords: a range's heading, or else what a trained ranker expects its author to have called it."""

from .labels import Label, label_subtopics, label_topics

__all__ = ["Label", "label_subtopics", "label_topics"]
