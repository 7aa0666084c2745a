"""What `spacy train` and the project workflows need."""
