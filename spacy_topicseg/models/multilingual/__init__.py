"""The default model: ten languages in one network."""
