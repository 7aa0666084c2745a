"""How often the nearest section in another document has the same heading, by topics' vectors and by TF-IDF.

usage: python benchmarks/recurring.py CORPUS_FILE...
Every section with a heading is a candidate. Those whose heading recurs in another document are the queries.
Needs scikit-learn.
"""

from collections import Counter
from pathlib import Path

import numpy as np
import typer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import linear_kernel

from spacy_topicseg.topics.vectors import text_vector
from spacy_topicseg.training.corpora.record import read_records


def sections(files):
    """Yield the number of each section's document, its heading and its text."""
    for number, record in enumerate(record for file in files for record in read_records(file)):
        ends = [*(each.start for each in record.boundaries), None][1:]
        for boundary, end in zip(record.boundaries, ends, strict=True):
            if boundary.heading:
                yield number, boundary.heading.lower().strip(), record.document.text[boundary.start : end]


def main(files: list[Path]) -> None:
    documents, headings, texts = zip(*sections(files), strict=True)
    uses = Counter(heading for _, heading in set(zip(documents, headings, strict=True)))
    documents, headings, recurs = np.array(documents), np.array(headings), [uses[each] > 1 for each in headings]
    print(f"{len(texts)} sections, {sum(recurs)} with a heading that recurs")
    for name, vectors in {
        "Topic.vector": np.array(list(map(text_vector, texts))),
        "TF-IDF": TfidfVectorizer().fit_transform(texts),
        "TF-IDF of log counts, without stop words": TfidfVectorizer(
            sublinear_tf=True, stop_words="english"
        ).fit_transform(texts),
    }.items():
        cosines = np.where(documents[:, None] == documents, -np.inf, linear_kernel(vectors))
        print(f"{100 * np.mean((headings[cosines.argmax(axis=1)] == headings)[recurs]):.1f}  {name}")


if __name__ == "__main__":
    typer.run(main)
