"""`spacy train` on the first GPU if there is one that spaCy can use, and on the CPU otherwise."""

import sys

import spacy
from spacy.cli import app

if __name__ == "__main__":
    app(["train", *sys.argv[1:], "--gpu-id", "0" if spacy.prefer_gpu() else "-1"])
