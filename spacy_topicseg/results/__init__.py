"""Cuts to topics, titles, chunks and chapters."""
