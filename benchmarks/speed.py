"""Speed, peak memory and time to the first result, beside other chunkers: same documents, one thread, one run.

usage: python benchmarks/speed.py DEV_FOLDER [--peers PYTHON] [--only NAME ...] [--transformer PIPELINE]
PYTHON is the interpreter of an environment with benchmarks/peers.txt.
Each contender runs in a process of its own and sees each text once.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from random import Random

from peers import PEERS

SOURCES = {"en": ("enwiki2015", "enwiki_vital", "elife", "blog_18f", "openstax"), "zh": ("lctt", "taiwan_md", "mdn_zh")}
CHARACTERS = {"en": 4_000_000, "zh": 1_500_000}
SECONDS = 10  # a slow contender stops after this long
THREADS = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")


def plugin_segment(lang, model=None):
    from spacy_topicseg import segment

    return lambda texts: (segment(text, model=model) for text in texts)


def plugin_pipe(lang, factory="topic_segmenter"):
    import spacy

    nlp = spacy.blank(lang)
    if factory:
        nlp.add_pipe(factory)
    return lambda texts: nlp.pipe(texts, batch_size=64)


OURS = {
    "segment": plugin_segment,
    "nlp.pipe": plugin_pipe,
    "coherence_scorer": lambda lang: plugin_pipe(lang, "coherence_scorer"),
    "spaCy tokenizer": lambda lang: plugin_pipe(lang, None),
    "transformer tier": lambda lang: plugin_segment(lang, os.environ["TOPICSEG_TRANSFORMER"]),
}


def documents(folder, lang):
    texts = []
    for source in SOURCES[lang]:
        with (folder / f"{source}.jsonl").open(encoding="utf-8") as lines:
            texts += [text for line in lines if len(text := json.loads(line)["text"]) > 2000]
    Random(0).shuffle(texts)
    total = 0
    return [text for text in texts if (total := total + len(text)) < CHARACTERS[lang]]


def measure(name, lang):
    """Runs in the child process, with the texts on standard input."""
    first, *texts = json.load(sys.stdin)
    began = time.perf_counter()
    run = {**OURS, **PEERS}[name](lang)
    list(run([first[:3000]]))
    ready = time.perf_counter()
    characters = 0
    for text, _ in zip(texts, run(texts), strict=True):
        characters += len(text)
        if time.perf_counter() - ready > SECONDS and name not in ("nlp.pipe", "coherence_scorer"):  # not mid-batch
            break
    speed = characters / (time.perf_counter() - ready)
    print(json.dumps([speed, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, ready - began]))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", default=sys.executable)
    parser.add_argument("--only", nargs="+", choices=[*OURS, *PEERS], default=[*OURS, *PEERS])
    parser.add_argument("--transformer", default="")
    options = parser.parse_args()
    environment = {**os.environ, **THREADS, "TOPICSEG_TRANSFORMER": options.transformer}
    for lang in SOURCES:
        texts = documents(options.data, lang)
        print(f"{lang}: {len(texts)} documents of {sum(map(len, texts)) // len(texts):,} characters on average")
        print(f"{'':18}{'chars/s':>12}{'peak MB':>9}{'first, s':>10}")
        for name in options.only:
            if (name == "transformer tier" and not options.transformer) or (name, lang) == ("TextTiling", "zh"):
                continue  # TextTiling drops everything but Latin letters
            command = [options.peers if name in PEERS else sys.executable, __file__, "--child", name, lang]
            child = subprocess.run(command, input=json.dumps(texts), env=environment, capture_output=True, text=True)
            if child.returncode:
                print(f"{name:18}failed: {child.stderr.strip().splitlines()[-1]}")
            else:
                speed, memory, first = json.loads(child.stdout.splitlines()[-1])
                print(f"{name:18}{speed:12,.0f}{memory:9.0f}{first:10.1f}", flush=True)


if __name__ == "__main__":
    measure(*sys.argv[2:]) if sys.argv[1:2] == ["--child"] else main()
