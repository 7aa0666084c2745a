"""Measure titles: against the headings that were removed, by a sample to be judged, and under an edit.

usage: python -m benchmarks.titles score CORPUS... [--ranker FILE]
       python -m benchmarks.titles draw CORPUS... [--ranker FILE] [--count 100] [--seed 0]
       python -m benchmarks.titles stability CORPUS [--count 30]
FILE comes from `scripts.titles.ranker --leave-out`; the bundled ranker has seen the left-out sources.
`score` and `draw` take each section as it is; no model cuts. Needs scikit-learn.
"""

import re
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
import typer
from sklearn.feature_extraction.text import TfidfVectorizer

from bundling.scripts.titles.sections import is_left_out, overlap, read_sections, words_of
from spacy_topicseg import segment
from spacy_topicseg.core.document import without_markup
from spacy_topicseg.core.languages import LANGUAGES
from spacy_topicseg.readers.plain import parse_plain
from spacy_topicseg.titles import label_subtopics, label_topics
from spacy_topicseg.titles.ranking import Ranker, bundled_ranker
from spacy_topicseg.training.corpora.record import corpus_files, read_records

HEADINGS = 150  # of each source
METHODS = "first words", "TF-IDF", "topicseg"
WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+\s*|\s+")  # two Chinese characters count as a word
FEWEST_WORDS, FIRST_WORDS, MIDDLE_WORDS = 25, 100, 50  # of a section that is drawn, and of what is shown of it
SHORTEST_PARAGRAPH = 400  # characters, of one that is inserted

app = typer.Typer(add_completion=False)


@app.command()
def score(corpora: list[Path], ranker: Path | None = None) -> None:
    """Print the F1 of the titles' words against the headings of the left-out sources, beside two baselines."""
    model, scores, group_of = load_ranker(ranker), defaultdict(list), {}
    for each in left_out_sections(corpora):
        written = "English" if each.lang == "en" else "Nine other languages" if each.lang in LANGUAGES else "Further"
        group_of[each.source] = "Speech" if each.spoken else written
        for heading, *titles in zip(each.headings, *titles_of(each, model), strict=True):
            if heading:
                scores[each.source].append([100 * overlap(title, heading, each.lang) for title in titles])
    means, groups = {source: np.mean(rows, axis=0) for source, rows in scores.items()}, defaultdict(list)
    for source, row in means.items():
        groups[group_of[source].upper()].append(row)
    print(f"{'F1 of the words':36}", *(f"{method:>12}" for method in METHODS))
    for name, row in (means | {group: np.mean(rows, axis=0) for group, rows in groups.items()}).items():
        print(f"{name:36}", *(f"{value:12.1f}" for value in row))


@app.command()
def draw(corpora: list[Path], ranker: Path | None = None, count: int = 100, seed: int = 0) -> None:
    """Print titles to be judged, each with the start and the middle of its section, and without the true heading.

    Speech and writing take turns. A left-out source is drawn, and then any of its sections, even an untitled opening.
    """
    model, rng, pools = load_ranker(ranker), Random(seed), (defaultdict(list), defaultdict(list))
    for each in left_out_sections(corpora):
        for at, span in enumerate(each.spans):
            if len(words := WORD.findall(without_markup(each.document, span))) >= FEWEST_WORDS:
                pools[each.spoken][each.source].append((each, at, words))
    for number in range(count):
        pool = rng.choice([sections for sections in pools[number % 2].values() if sections])
        each, at, words = pool.pop(rng.randrange(len(pool)))
        title = label_topics(each.document, each.spans, ranker=model)[at].title
        print(f"{number + 1}. Title: {title}\nText: {shortened(words)}\n")


@app.command()
def stability(corpus: Path, count: int = 30) -> None:
    """Insert a paragraph early in each of the longest articles, keep the cuts, and count the titles that change.

    The edited topic and its neighbours are not counted, nor are their subtopics.
    """
    texts = sorted((record.document.text for record in read_records(corpus)), key=len)[-count:]
    changed, compared = np.zeros((2, 2), int)
    for text, other in pairwise([*texts, texts[0]]):
        topics = segment(text)
        levels = topics, [inner for topic in topics for inner in topic.subtopics]
        place = topics[0].end
        paragraph = next(line for line in other.splitlines() if len(line) > SHORTEST_PARAGRAPH) + "\n\n"
        before, after = (titles_with(text, levels, place, inserted) for inserted in ("", paragraph))
        for level, parts in enumerate(levels):
            far = [at for at, part in enumerate(parts) if part.start >= topics[:2][-1].end]
            changed[level] += sum(before[level][at] != after[level][at] for at in far)
            compared[level] += len(far)
    print(f"{len(texts)} articles of {len(texts[0]):,} to {len(texts[-1]):,} characters")
    for name, some, total in zip(("topics", "subtopics"), changed, compared, strict=True):
        print(f"{name}: {some} of {total} titles changed ({some / total:.1%})")


def load_ranker(file):
    return Ranker.from_bytes(file.read_bytes()) if file else bundled_ranker()


def left_out_sections(corpora):
    files = [file for corpus in corpora for file in corpus_files(corpus) if is_left_out(file.stem)]
    return read_sections(files, HEADINGS)


def titles_of(each, ranker):
    """For each method, the title of each section. A baseline takes three words, or six characters."""
    size = 6 if each.lang in ("zh", "ja") else 3
    sections = [words_of(each.document.text[start:end], each.lang) or ("-",) for start, end in each.spans]
    vectorizer = TfidfVectorizer(analyzer=list)
    weights, vocabulary = vectorizer.fit_transform(sections).toarray(), vectorizer.get_feature_names_out()
    return (
        [" ".join(list(dict.fromkeys(words))[:size]) for words in sections],
        [" ".join(vocabulary[np.argsort(-row, kind="stable")[:size]]) for row in weights],
        [label.title for label in label_topics(each.document, each.spans, ranker=ranker)],
    )


def shortened(words):
    middle = max((len(words) - MIDDLE_WORDS) // 2, FIRST_WORDS)
    gap, end = " […] " * (middle > FIRST_WORDS), " […]" * (middle + MIDDLE_WORDS < len(words))
    return "".join([*words[:FIRST_WORDS], gap, *words[middle : middle + MIDDLE_WORDS], end])


def titles_with(text, levels, place, inserted):
    """Return the titles of the topics and of the subtopics, with a string added to those that end at `place`."""
    document = parse_plain(text[:place] + inserted + text[place:])
    topics, subtopics = (
        [tuple(at + len(inserted) * (at >= place) for at in (part.start, part.end)) for part in parts]
        for parts in levels
    )
    outer = label_topics(document, topics)
    return [
        [label.title for label in labels] for labels in (outer, label_subtopics(document, topics, outer, subtopics))
    ]


if __name__ == "__main__":
    app()
