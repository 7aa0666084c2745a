"""The default model on a Hugging Face encoder."""
