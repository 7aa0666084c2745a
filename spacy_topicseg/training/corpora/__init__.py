"""Labelled documents: their format and their sources."""
