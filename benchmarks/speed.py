"""Speed, and the time and memory to a first result, beside other chunkers: same texts, one thread, one run.

usage: python benchmarks/speed.py DEV_FOLDER [--peers PYTHON] [--only NAME ...] [--transformer PIPELINE] [--rounds N]
PYTHON is the interpreter of an environment with benchmarks/peers.txt. Needs Linux.
Each figure comes from a new process that sees each text once. Contenders take turns, and the median round counts.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from operator import attrgetter, methodcaller
from pathlib import Path
from random import Random
from statistics import median

from peers import PEERS

ENGLISH, CHINESE = ("enwiki2015", "enwiki_vital", "elife", "blog_18f", "openstax"), ("lctt", "taiwan_md", "mdn_zh")
# name: language, sources, characters of a text, texts
WORKLOADS = {
    "English articles": ("en", ENGLISH, 30_000, 100),
    "Chinese pages": ("zh", CHINESE, 2_500, 200),
    "Short English": ("en", (*ENGLISH, "enwiki2014"), 1_000, 4_000),
    "Short Chinese": ("zh", CHINESE, 400, 800),
}
SLOW = {*PEERS, "transformer tier"}
SECONDS = 10  # a slow contender stops after this long
THREADS = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")


def plugin_segment(lang, model=None):
    from spacy_topicseg import segment

    return lambda texts: (segment(text, model=model) for text in texts)


def plugin_segment_all(lang):
    from spacy_topicseg import segment_all

    return segment_all


def plugin_titles(lang, read=attrgetter("title", "keywords")):
    from spacy_topicseg import segment

    return lambda texts: (list(map(read, segment(text))) for text in texts)


def plugin_pipe(lang, factory="topic_segmenter"):
    import spacy

    nlp = spacy.blank(lang)
    nlp.add_pipe(factory)
    return lambda texts: nlp.pipe(texts, batch_size=64)


OURS = {
    "segment": plugin_segment,
    "segment_all": plugin_segment_all,
    "with titles": plugin_titles,
    "subtopics' too": lambda lang: plugin_titles(lang, methodcaller("to_dict")),
    "nlp.pipe": plugin_pipe,
    "coherence_scorer": lambda lang: plugin_pipe(lang, "coherence_scorer"),
    "transformer tier": lambda lang: plugin_segment(lang, os.environ["TOPICSEG_TRANSFORMER"]),
}


def documents(folder, sources, size, count):
    """The starts of documents, up to the last sentence that fits."""
    texts = []
    for source in sources:
        with (folder / f"{source}.jsonl").open(encoding="utf-8") as lines:
            texts += [text[:size] for line in lines if len(text := json.loads(line)["text"]) > size]
    Random(0).shuffle(texts)
    return [text[: max(text.rfind(". "), text.rfind("。"), size * 3 // 4) + 1] for text in texts[:count]]


def measure(name, lang, task):
    """Runs in the child process, with the texts on standard input."""
    first, *texts = json.load(sys.stdin)
    run = {**OURS, **PEERS}[name](lang)
    list(run([first]))
    if task == "first":
        print(int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024, flush=True)
        return
    characters, began = 0, time.perf_counter()
    for text, _ in zip(texts, run(texts), strict=True):
        characters += len(text)
        if name in SLOW and time.perf_counter() - began > SECONDS:
            break
    print(characters / (time.perf_counter() - began))


def child(options, name, lang, task, texts):
    """The number that it prints, and the seconds from its start until then."""
    environment = {**os.environ, **THREADS, "TOPICSEG_TRANSFORMER": options.transformer}
    command = [options.peers if name in PEERS else sys.executable, __file__, "--child", name, lang, task]
    data, began = json.dumps(texts), time.perf_counter()
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, text=True
    ) as process:
        process.stdin.write(data)
        process.stdin.close()
        return float(process.stdout.readline()), time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", default=sys.executable)
    parser.add_argument("--only", nargs="+", choices=[*OURS, *PEERS], default=[*list(OURS)[:5], "WordLlama"])
    parser.add_argument("--transformer", default="")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    for workload, (lang, *rest) in WORKLOADS.items():
        texts = documents(options.data, *rest)
        names = [name for name in options.only if (name, lang) != ("TextTiling", "zh")]  # it reads Latin letters only
        rounds = {name: [] for name in names}
        for name in names * options.rounds:
            speed, _ = child(options, name, lang, "speed", texts)
            rounds[name].append((speed, *child(options, name, lang, "first", texts[:1])))
        rows = {name: list(map(median, zip(*found, strict=True))) for name, found in rounds.items()}
        print(f"\n{workload}: {len(texts)} of {sum(map(len, texts)) // len(texts):,} characters on average")
        print(f"{'':18}{'chars/s':>12}{'first, MB':>11}{'first, s':>10}   as ratios to WordLlama")
        for name, row in rows.items():
            ratios = "".join(
                f"{ours / theirs:7.2f}" for ours, theirs in zip(row, rows.get("WordLlama", ()), strict=False)
            )
            print(f"{name:18}{row[0]:12,.0f}{row[1]:11.0f}{row[2]:10.2f}{ratios}", flush=True)


if __name__ == "__main__":
    measure(*sys.argv[2:]) if sys.argv[1:2] == ["--child"] else main()
