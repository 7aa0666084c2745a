"""Whether a prefix of offline titles helps to retrieve the chunks of plain text.

usage: python benchmarks/prefixes.py DATA CACHE [--max-size N]
DATA and CACHE are as for retrieval.py. Every row has the same chunks, and differs only in what stands before them.
"""

from pathlib import Path

import numpy as np
import typer
from retrieval import RETRIEVED, Embedder, Passage, read_questions, score, with_interval

from spacy_topicseg import chunk


def main(data: Path, cache: Path, max_size: int = 1000) -> None:
    corpora = {file.stem: file.read_bytes().decode() for file in sorted(data.glob("corpora/*.md"))}
    questions, answers = zip(*read_questions(data, corpora), strict=True)
    found = [(name, each) for name, text in corpora.items() for each in chunk(text, max_size, prefix_titles=True)]
    passages = [Passage(name, each.start, each.end) for name, each in found]
    bare = [corpora[name][start:end] for name, start, end in passages]
    paths = [" > ".join(each.titles) for _, each in found]
    ways = {
        "prefix_titles": [each.text for _, each in found],
        "Topic > Subtopic": [f"{path}\n\n{text}" for path, text in zip(paths, bare, strict=True)],
        "no prefix": bare,
    }
    embed, recalls = Embedder(cache), {}
    for name, texts in ways.items():
        nearest = np.argsort(-embed(list(questions)) @ embed(texts).T, axis=1)[:, :RETRIEVED]
        pairs = zip(nearest, answers, strict=True)
        recalls[name] = np.array([score([passages[at] for at in row], answer)[0] for row, answer in pairs])
        lead = with_interval(recalls[name] - recalls["prefix_titles"], "+")
        print(f"{name}: recall {recalls[name].mean():.1f} of {len(questions)} questions; minus prefix_titles {lead}")


if __name__ == "__main__":
    typer.run(main)
