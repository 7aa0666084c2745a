"""Chroma's chunking evaluation: how well the five nearest chunks cover each question's passages.

    python benchmarks/retrieval.py DATA --cache FOLDER

DATA holds `questions_df.csv` and `corpora/`, from github.com/brandonstarxel/chunking_evaluation.
With --parents, it compares ways to widen the default's chunks, at the same number of tokens returned.
Needs transformers, langchain-text-splitters and wordllama.
"""

import argparse
import csv
import hashlib
import json
import sqlite3
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
EMBEDDER_WINDOW = 256  # its own setting in sentence-transformers; the rest of a chunk is not seen
RETRIEVED = 5
SIZE_TOLERANCE = 0.01
BUDGETS = 1000, 2000, 4000  # tokens returned for a question


class Passage(NamedTuple):
    corpus: str
    start: int
    end: int


@cache
def tokenizer() -> Any:
    return AutoTokenizer.from_pretrained(EMBEDDER)


@cache
def count_tokens(text: str) -> int:
    return len(tokenizer()(text, add_special_tokens=False, verbose=False)["input_ids"])


def recursive(text: str, size: int, **settings: Any) -> list[str]:
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    splitter = RecursiveCharacterTextSplitter(
        chunk_size=size, chunk_overlap=0, length_function=count_tokens, **settings
    )
    return splitter.split_text(text)


def recursive_by_sentence(text: str, size: int) -> list[str]:
    return recursive(text, size, separators=["\n\n", "\n", ". ", "? ", "! ", " ", ""], keep_separator="end")


@cache
def load_wordllama() -> Any:
    import wordllama

    return wordllama.WordLlama.load(cache_dir=Path(wordllama.__file__).parent, disable_download=True)


def wordllama_split(text: str, size: int) -> list[str]:
    return load_wordllama().split(text, target_size=4 * size)  # it counts characters


def topicseg(text: str, size: int, least: int | None = None) -> list[str]:
    from spacy_topicseg import chunk

    return [each.text for each in chunk(text, size, min_size=least, tokenizer=tokenizer())]


CHUNKERS: dict[str, Callable[[str, int], list[str]]] = {
    "recursive": recursive,
    "recursive-sentences": recursive_by_sentence,
    "wordllama": wordllama_split,
    "topicseg": topicseg,
    "topicseg-min-0": lambda text, size: topicseg(text, size, least=0),
    "topicseg-min-half": lambda text, size: topicseg(text, size, least=size // 2),
}


def locate(corpus: str, text: str, chunks: list[str]) -> list[Passage]:
    """Offsets by counting visible characters, because some chunkers drop or change white space."""
    visible = np.flatnonzero([not character.isspace() for character in text])
    squeezed = [each for each in ("".join(chunk.split()) for chunk in chunks) if each]
    if "".join(squeezed) != "".join(text.split()):
        raise SystemExit(f"{corpus}: the chunks do not add up to the text")
    ends = np.cumsum([len(each) for each in squeezed])
    starts = np.append(0, ends[:-1])
    return [
        Passage(corpus, int(start), int(end)) for start, end in zip(visible[starts], visible[ends - 1] + 1, strict=True)
    ]


def match_mean_size(name: str, corpora: dict[str, str], target: int) -> tuple[int, list[Passage]]:
    """The size setting whose chunks have the mean size nearest to `target`, and those chunks."""
    wanted = sum(map(count_tokens, corpora.values())) / target
    tried: dict[int, list[Passage]] = {}
    size = round(1.3 * target)
    while size not in tried and len(tried) < 8:
        tried[size] = [each for key, text in corpora.items() for each in locate(key, text, CHUNKERS[name](text, size))]
        if abs(len(tried[size]) / wanted - 1) <= SIZE_TOLERANCE:
            break
        size = round(size * (len(tried[size]) / wanted) ** 1.1)
    size, passages = min(tried.items(), key=lambda item: abs(len(item[1]) - wanted))
    if abs(len(passages) / wanted - 1) > 2 * SIZE_TOLERANCE:
        print(f"{name} cannot reach a mean size of {target}: its row is not comparable", file=sys.stderr)
    return size, passages


class Embedder:
    """Mean-pooled unit vectors, kept on disk by the hash of the text."""

    def __init__(self, folder: Path) -> None:
        self.dtype = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
        self.model = AutoModel.from_pretrained(EMBEDDER, dtype=self.dtype).eval()
        folder.mkdir(parents=True, exist_ok=True)
        self.store = sqlite3.connect(folder / "embeddings.sqlite", timeout=60)
        self.store.execute("create table if not exists vectors (key blob primary key, vector blob)")

    def __call__(self, texts: list[str]) -> np.ndarray:
        missing = sorted({text for text in texts if self.stored(text) is None}, key=count_tokens)
        for at in range(0, len(missing), 8):
            batch = missing[at : at + 8]
            rows = [(self.key(text), row.tobytes()) for text, row in zip(batch, self.embed(batch), strict=True)]
            with self.store:
                self.store.executemany("insert or replace into vectors values (?, ?)", rows)
        return np.stack([np.frombuffer(self.stored(text)[0], np.float32) for text in texts])

    def key(self, text: str) -> bytes:
        return hashlib.sha256(f"{EMBEDDER} {EMBEDDER_WINDOW} {self.dtype} {text}".encode()).digest()

    def stored(self, text: str) -> Any:
        return self.store.execute("select vector from vectors where key = ?", (self.key(text),)).fetchone()

    @torch.inference_mode()
    def embed(self, texts: list[str]) -> np.ndarray:
        inputs = tokenizer()(texts, padding=True, truncation=True, max_length=EMBEDDER_WINDOW, return_tensors="pt")
        states = self.model(**inputs).last_hidden_state.float() * inputs["attention_mask"][..., None]
        return torch.nn.functional.normalize(states.sum(dim=1)).numpy()


def score(retrieved: list[Passage], answers: list[Passage]) -> tuple[float, float]:
    """Recall and intersection over union, in percent of characters."""
    found, wanted = (
        {(corpus, at) for corpus, start, end in passages for at in range(start, end)}
        for passages in (retrieved, answers)
    )
    return 100 * len(found & wanted) / len(wanted), 100 * len(found & wanted) / len(found | wanted)


def with_interval(values: np.ndarray, sign: str = "") -> str:
    """The mean and its 95% bootstrap interval over questions."""
    means = np.random.default_rng(0).choice(values, (5000, len(values))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return f"{values.mean():{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"


def widenings(corpora: dict[str, str], size: int, passages: list[Passage]) -> dict[str, list[range]]:
    """For each way to widen a chunk, the chunks that are returned with it. All give as many as a mean topic has."""
    from spacy_topicseg import chunk

    chunks = [(key, each) for key, text in corpora.items() for each in chunk(text, size, tokenizer=tokenizer())]
    places = [(key, each.start) for key, each in chunks if each.text.strip()]
    topics = [
        range(bisect_right(places, (key, each.topic_start)) - 1, bisect_left(places, (key, each.topic_end)))
        for key, each in chunks
        if each.text.strip()
    ]
    width, every = round(np.mean(list(map(len, topics)))), range(len(passages))
    print(f"\nA chunk's topic has {width} chunks on average\n")
    return {
        "topic": topics,
        "chunk alone": [every[at : at + 1] for at in every],
        "one neighbour on each side": [every[max(at - 1, 0) : at + 2] for at in every],
        "neighbours": [every[max(at - width // 2, 0) : at + width // 2 + 1] for at in every],
        "fixed parent": [every[at - at % width : at - at % width + width] for at in every],
    }


def within_budget(ranking: np.ndarray, groups: list[range], sizes: list[int], budget: int) -> set[int]:
    """The best chunks, each with its group from the nearest outwards, until the next would exceed `budget` tokens."""
    taken: set[int] = set()
    for best in ranking.tolist():
        for at in sorted(set(groups[best]) - taken, key=lambda at: abs(at - best)):
            if (budget := budget - sizes[at]) < 0:
                return taken
            taken.add(at)
    return taken


def compare_widenings(ways: dict[str, list[range]], rankings: Any, passages: Any, sizes: Any, answers: Any) -> None:
    print("| Recall, and minus the topic's |", *(f"{budget} tokens |" for budget in BUDGETS))
    recalls = {}
    for name, groups in ways.items():
        cells = []
        for budget in BUDGETS:
            returned = ([passages[at] for at in within_budget(row, groups, sizes, budget)] for row in rankings)
            recalls[name, budget] = own = np.array([score(*pair)[0] for pair in zip(returned, answers, strict=True)])
            cells.append(f"{own.mean():.1f}, {with_interval(own - recalls['topic', budget], '+')} |")
        print(f"| {name} |", *cells)


def read_questions(data: Path, corpora: dict[str, str]) -> list[tuple[str, list[Passage]]]:
    with (data / "questions_df.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["corpus_id"] in corpora]
    return [
        (
            row["question"],
            [
                Passage(row["corpus_id"], each["start_index"], each["end_index"])
                for each in json.loads(row["references"])
            ],
        )
        for row in rows
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, required=True, help="a folder for embeddings")
    parser.add_argument("--chunkers", nargs="+", choices=CHUNKERS, default=list(CHUNKERS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[200, 400], help="mean chunk sizes, in tokens")
    parser.add_argument("--corpora", nargs="+", help="only these, for a quick check")
    parser.add_argument("--parents", action="store_true")
    arguments = parser.parse_args()

    files = [
        file for file in sorted(arguments.data.glob("corpora/*.md")) if file.stem in (arguments.corpora or [file.stem])
    ]
    if not files:
        raise SystemExit(f"{arguments.data}: no corpora here")
    corpora = {file.stem: file.read_bytes().decode() for file in files}
    questions, answers = zip(*read_questions(arguments.data, corpora), strict=True)
    embed = Embedder(arguments.cache)
    queries = embed(list(questions))
    for target in arguments.sizes:
        print(f"\nMean size {target}, {len(questions)} questions\n")
        print("| Chunker | Setting | Mean tokens | Largest | Recall | IoU |\n|---|---|---|---|---|---|")
        scores = {}
        for name in arguments.chunkers:
            size, passages = match_mean_size(name, corpora, target)
            texts = [corpora[corpus][start:end] for corpus, start, end in passages]
            rankings = np.argsort(-queries @ embed(texts).T, axis=1)
            pairs = zip(rankings[:, :RETRIEVED], answers, strict=True)
            scores[name] = np.array([score([passages[at] for at in row], answer) for row, answer in pairs])
            sizes, cells = list(map(count_tokens, texts)), " | ".join(map(with_interval, scores[name].T))
            print(f"| {name} | {size} | {np.mean(sizes):.0f} | {max(sizes)} | {cells} |", flush=True)
            if arguments.parents and name == "topicseg":
                compare_widenings(widenings(corpora, size, passages), rankings, passages, sizes, answers)
        print("\n| Paired difference | Recall | IoU |\n|---|---|---|")
        for ours in (name for name in scores if name.startswith("topicseg")):
            for peer in (name for name in scores if not name.startswith("topicseg")):
                cells = " | ".join(with_interval(column, "+") for column in (scores[ours] - scores[peer]).T)
                print(f"| {ours} minus {peer} | {cells} |")


if __name__ == "__main__":
    main()
