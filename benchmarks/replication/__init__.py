"""Both published methods beside their baselines, on the same documents."""
