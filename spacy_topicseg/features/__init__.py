"""Units to the arrays that the networks read."""
