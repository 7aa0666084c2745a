"""Model-written questions for choosing chunk settings, in the form that `retrieval.py` reads.

    python benchmarks/questions.py OUTPUT CORPUS.jsonl...

Each corpus file gives one plain text, without headings. A small language model asks about sentences drawn from it.
"""

import csv
import json
import re
import sys
from pathlib import Path
from random import Random

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from spacy_topicseg.training.corpora.record import read_records

WRITER = "google/flan-t5-base"
CHARACTERS, LONGEST_DOCUMENT, QUESTIONS = 150_000, 40_000, 240  # of each corpus
SENTENCE = re.compile(r"(?<![^\n ])[A-Z][^\n.?!]{80,300}[.?!](?: [A-Z][^\n.?!]{30,200}[.?!])?")


def plain_text(path: Path) -> str:
    text = ""
    for record in read_records(path):
        part = record.document.text
        text += part[: part.rfind("\n", 0, LONGEST_DOCUMENT) if len(part) > LONGEST_DOCUMENT else None] + "\n\n"
        if len(text) > CHARACTERS:
            break
    return text


def main(output: Path, paths: list[Path]) -> None:
    tokenizer, model = AutoTokenizer.from_pretrained(WRITER), AutoModelForSeq2SeqLM.from_pretrained(WRITER)
    (output / "corpora").mkdir(parents=True, exist_ok=True)
    with (output / "questions_df.csv").open("w", encoding="utf-8", newline="") as file, torch.inference_mode():
        rows = csv.writer(file)
        rows.writerow(["question", "references", "corpus_id"])
        for path in paths:
            (output / "corpora" / f"{path.stem}.md").write_bytes((text := plain_text(path)).encode())
            passages = list(SENTENCE.finditer(text))
            passages = sorted(Random(0).sample(passages, min(QUESTIONS, len(passages))), key=lambda each: len(each[0]))
            for batch in (passages[at : at + 40] for at in range(0, len(passages), 40)):
                prompts = [f"{each[0]}\n\nAsk a question about this article." for each in batch]
                written = model.generate(**tokenizer(prompts, padding=True, return_tensors="pt"), max_new_tokens=24)
                for question, each in zip(
                    tokenizer.batch_decode(written, skip_special_tokens=True), batch, strict=True
                ):
                    answer = {"start_index": each.start(), "end_index": each.end()}
                    rows.writerow([question, json.dumps([answer]), path.stem])


if __name__ == "__main__":
    main(Path(sys.argv[1]), list(map(Path, sys.argv[2:])))
