"""Thinc wrappers and registered architectures."""
