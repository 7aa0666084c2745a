"""Probabilities to cuts."""
