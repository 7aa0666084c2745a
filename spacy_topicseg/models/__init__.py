"""Units to logits. Each model has a folder, with its inputs, its torch network and its Thinc model."""
