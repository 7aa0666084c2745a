"""Labelled documents, and how a model learns from them and is measured on them."""
