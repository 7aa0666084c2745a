"""Titles and keywords against the headings that were removed from documents, beside two baselines.

    python benchmarks/titles.py CORPUS_FOLDER [--show 50]

Each section is given as it is; no model cuts. Overlap counts English words other than stop words,
without plural endings, and Chinese characters. Needs scikit-learn.
"""

import argparse
import random
import re
from collections import defaultdict
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from spacy.lang.zh.stop_words import STOP_WORDS as CHINESE_STOP_WORDS

from spacy_topicseg.characters import HAN
from spacy_topicseg.text.chinese import jieba_tokenizer
from spacy_topicseg.titles import Label, describe
from spacy_topicseg.training.corpora.record import Record, read_records

STOP_WORDS = ENGLISH_STOP_WORDS | CHINESE_STOP_WORDS
TITLE_WORDS, KEYWORDS = 3, 10  # five keywords of this package are about ten words


def words(text: str) -> list[str]:
    runs = re.findall(f"[{HAN}]+|[a-z]{{2,}}", text.lower())
    return [word for run in runs for word in ([run] if run.isascii() else jieba_tokenizer().cut(run))]


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if len(word) > 1 and word not in STOP_WORDS]


def terms(text: str) -> set[str]:
    kept = (word for word in words(text) if word not in STOP_WORDS)
    return {term for word in kept for term in ([word.removesuffix("s")] if word.isascii() else word)}


def f1(guess: str, heading: str) -> float:
    return 200 * len(terms(guess) & terms(heading)) / (len(terms(guess)) + len(terms(heading)))


def as_label(ranked: list[str]) -> Label:
    return Label(" ".join(ranked[:TITLE_WORDS]), ranked[:KEYWORDS])


def label_sections(record: Record) -> dict[str, list[Label]]:
    spans = list(pairwise([0, *(boundary.start for boundary in record.boundaries), len(record.document.text)]))
    sections = [content_words(record.document.text[start:end]) or ["-"] for start, end in spans]
    vectorizer = TfidfVectorizer(analyzer=list)
    weights, vocabulary = vectorizer.fit_transform(sections).toarray(), vectorizer.get_feature_names_out()
    return {
        "first words": [as_label(list(dict.fromkeys(section))) for section in sections],
        "TF-IDF": [as_label([vocabulary[at] for at in np.argsort(-row, kind="stable") if row[at]]) for row in weights],
        "topicseg": describe(record.document, spans, spans)[0],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int, default=40, help="from each corpus file")
    parser.add_argument("--show", type=int, default=0, help="also print this many random sections' titles")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    scores: dict[str, dict[str, list]] = defaultdict(lambda: defaultdict(list))
    examples = defaultdict(list)
    for file in sorted(arguments.corpus.glob("*.jsonl")):
        for record in islice(read_records(file), arguments.documents):
            headings = {at: each.heading for at, each in enumerate(record.boundaries, 1) if terms(each.heading)}
            if not headings:
                continue
            group = f"{record.document.lang} {'spoken' if record.spoken else 'written'}"
            methods = label_sections(record)
            for method, labels in methods.items():
                rows = [
                    (
                        f1(labels[at].title, heading),
                        100 * len(terms(" ".join(labels[at].keywords)) & terms(heading)) / len(terms(heading)),
                    )
                    for at, heading in headings.items()
                ]
                scores[group][method].append(np.mean(rows, axis=0))
            examples[group] += [
                (heading, *(labels[at].title for labels in methods.values())) for at, heading in headings.items()
            ]

    print("Title F1 / keyword recall, in percent, as means over documents\n")
    print("| Text | Documents | First words | TF-IDF | topicseg |\n|---|---|---|---|---|")
    for group, methods in sorted(scores.items()):
        cells = ("{:.1f} / {:.1f}".format(*np.mean(rows, axis=0)) for rows in methods.values())
        print(f"| {group} | {len(methods['topicseg'])} | {' | '.join(cells)} |")
    for group, rows in sorted(examples.items()):
        for row in random.Random(arguments.seed).sample(rows, min(-(-arguments.show // len(examples)), len(rows))):
            print(group, *row, sep=" | ")


if __name__ == "__main__":
    main()
