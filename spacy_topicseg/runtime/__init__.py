"""Running a trained model over documents, without spaCy or torch."""
