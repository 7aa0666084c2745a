"""The first model, for English and Chinese."""
