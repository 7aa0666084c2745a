"""Ten languages in one network."""
