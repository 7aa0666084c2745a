"""Topic segmentation for spaCy."""
