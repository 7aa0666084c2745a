"""The time of `chunk` with a Hugging Face tokenizer, beside that of `segment` and of one pass of the tokenizer.

    python benchmarks/chunk_speed.py FILE...

Times are the process's CPU time, the least of several rounds. Needs transformers.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from transformers import AutoTokenizer

from spacy_topicseg import chunk, segment

SETTINGS = [{"max_size": 512}, {"max_size": 128}, {"max_size": 512, "min_size": 64, "overlap": 32}]


def seconds(work: Callable[[str], object], texts: list[str]) -> float:
    started = time.process_time()
    for text in texts:
        work(text)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+", help="UTF-8 text")
    parser.add_argument("--tokenizer", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()

    texts = [file.read_text(encoding="utf-8") for file in arguments.files]
    tokenizer = AutoTokenizer.from_pretrained(arguments.tokenizer)
    works = [
        segment,
        partial(tokenizer, verbose=False),
        *(partial(chunk, tokenizer=tokenizer, **each) for each in SETTINGS),
    ]
    segment(texts[0][:2000])  # loads the model
    rounds = [[seconds(work, texts) for work in works] for _ in range(arguments.rounds)]
    segmenting, tokenizing, *chunking = map(min, zip(*rounds, strict=True))

    print(f"{sum(map(len, texts)):,} characters: segment {segmenting:.2f} s, one tokenizer pass {tokenizing:.2f} s\n")
    print("| chunk | Seconds | Share of 2 × (segment + pass) | Share of 2 × segment + pass |\n|---|---|---|---|")
    for settings, taken in zip(SETTINGS, chunking, strict=True):
        name = ", ".join(f"{key}={value}" for key, value in settings.items())
        shares = " | ".join(f"{taken / (2 * segmenting + passes * tokenizing):.2f}" for passes in (2, 1))
        print(f"| `{name}` | {taken:.2f} | {shares} |")


if __name__ == "__main__":
    main()
