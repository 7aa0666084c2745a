"""A document's tokens and units, as arrays."""
