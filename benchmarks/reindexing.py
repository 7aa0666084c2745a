"""The share of chunks that are new after a paragraph is inserted near the start of a long article.

usage: python benchmarks/reindexing.py CORPUS_FILE... [--max-size N] [--articles N]
The articles are taken as plain text. The paragraph comes from the next article.
"""

from itertools import islice
from pathlib import Path

import typer

from spacy_topicseg import chunk
from spacy_topicseg.training.corpora.record import read_records

SHORTEST = 40_000  # characters of an article
PLACE = 3  # the paragraphs before the new one


def main(files: list[Path], max_size: int = 1000, articles: int = 20) -> None:
    texts = (record.document.text for file in files for record in read_records(file))
    texts = list(islice((text for text in texts if len(text) > SHORTEST), articles))
    for prefix_titles in False, True:
        new = total = 0
        for text, other in zip(texts, [*texts[1:], texts[0]], strict=True):
            paragraphs = text.split("\n\n")
            edited = "\n\n".join([*paragraphs[:PLACE], other.split("\n\n")[PLACE], *paragraphs[PLACE:]])
            before, after = ({c.id for c in chunk(t, max_size, prefix_titles=prefix_titles)} for t in (text, edited))
            new, total = new + len(after - before), total + len(after)
        print(f"{prefix_titles=}: {new} of {total} chunks are new ({new / total:.1%}), in {len(texts)} articles")


if __name__ == "__main__":
    typer.run(main)
