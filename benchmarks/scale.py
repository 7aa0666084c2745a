"""How time and memory grow with a text's length, what two processes gain, and what the plugin costs at start.

usage: python benchmarks/scale.py DEV_FOLDER [lengths] [jobs] [start]
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = 200_000, 2_000_000, 20_000_000
LAYOUTS = {
    "paragraphs": ("enwiki2014", lambda text: text),
    "no line breaks": ("enwiki2014", lambda text: text.replace("\n", " ")),
    "no punctuation": ("enwiki2014", lambda text: re.sub(r"\W+", " ", text.lower())),
    "tiny lines": ("enwiki2014", lambda text: re.sub(r"(\S+ \S+ \S+) ", "\\1\n", text)),
    "Chinese": ("taiwan_md", lambda text: text),
}
MEMORY = "int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) // 1024"
ONE_TEXT = f"""
import sys, time, spacy
from spacy_topicseg import segment
text = open(sys.argv[1], encoding="utf-8").read()
run = segment
if sys.argv[2] == "pipe":
    run = spacy.blank("en")
    run.add_pipe("topic_segmenter")
run(text[-50_000:][::-1])
began = time.perf_counter()
run(text)
print(time.perf_counter() - began, {MEMORY})
"""
START = """
import time, spacy
began = time.perf_counter()
import spacy_topicseg.pipes.factories
imported = time.perf_counter() - began
nlp = spacy.blank("en")
began = time.perf_counter()
nlp.add_pipe("topic_segmenter")
nlp("Bees fly far. They make honey. Tea grows on hills.")
print(imported, time.perf_counter() - began)
"""


def python(*arguments):
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    began = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True, check=True)
    return done.stdout, time.perf_counter() - began


def texts(folder, source):
    with (folder / f"{source}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def lengths(folder, scratch):
    def run(text, size, way):
        (scratch / "text").write_text((text * (size // len(text) + 1))[:size], "utf-8")
        seconds, memory = python("-c", ONE_TEXT, scratch / "text", way)[0].split()
        return f"{float(seconds):8.2f} s{memory:>6} MB"

    print(f"{'segment()':16}", *(f"{size:19,}" for size in SIZES))
    for name, (source, change) in LAYOUTS.items():
        text = change("\n\n".join(texts(folder, source)))
        print(f"{name:16}", *(run(text, size, "segment") for size in SIZES), flush=True)
    print("nlp(), a million characters:", run("\n\n".join(texts(folder, "enwiki2014")), 1_000_000, "pipe"))


def jobs(folder, scratch):
    (scratch / "files").mkdir()
    found = [text for source in ("enwiki2015", "enwiki_vital") for text in texts(folder, source)]
    for number, text in enumerate(found):
        (scratch / "files" / f"{number}.txt").write_text(text, "utf-8")
    runs = [python("-m", "spacy_topicseg", "segment", "--json", "--jobs", count, scratch / "files") for count in "12"]
    (one, slow), (two, fast) = runs
    print(
        f"{len(found)} files: one process {slow:.1f} s, two {fast:.1f} s: {slow / fast:.2f} times; same: {one == two}"
    )


def start(folder, scratch):
    imported, first = map(min, zip(*(map(float, python("-c", START)[0].split()) for _ in range(3)), strict=True))
    seconds = min(python("-m", "spacy_topicseg", "--help")[1] for _ in range(3))
    print(
        f"added to spacy.blank(): {imported * 1000:.0f} ms; to the first result: {first:.2f} s; --help: {seconds:.2f} s"
    )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for part in lengths, jobs, start:
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(sys.argv[1]), Path(scratch))
