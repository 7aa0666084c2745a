"""The default model, for English and Chinese."""
