"""Distil the table of word vectors from a sentence encoder: `python -m scripts.distil_vectors`."""

import re
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
import typer
from numpy.typing import NDArray
from tqdm import tqdm

from spacy_topicseg.characters import HAN
from spacy_topicseg.errors import import_extra
from spacy_topicseg.features.table import WordTable
from spacy_topicseg.files import write_whole
from spacy_topicseg.languages import is_mostly_han
from spacy_topicseg.text.chinese import jieba_tokenizer
from spacy_topicseg.text.tokens import fold, tokenize
from spacy_topicseg.training.corpora.record import read_records

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_HAN_RUN = re.compile(f"[{HAN}]{{2,}}")
_DOCUMENTS_A_SOURCE = 12_000
_CHINESE_SHARE = 0.22


def distil(corpus: Path, output: Path, rows: int = 100_000, width: int = 128, teacher: str = TEACHER) -> None:
    """Run each common word of CORPUS through the teacher alone, and write the reduced vectors to OUTPUT."""
    words, shares = _choose_words(corpus, rows)
    vectors = reduce(encode(words, teacher), shares, width)
    with write_whole(output, binary=True) as file:
        file.write(WordTable.build(words, vectors, shares).data)


def _choose_words(corpus: Path, rows: int) -> tuple[list[str], NDArray[np.float64]]:
    """The commonest words of each language. A source counts by the root of its size, so that small ones are heard."""
    shares: dict[str, Counter[str]] = {"en": Counter(), "zh": Counter()}
    for file in tqdm(sorted(corpus.glob("*.jsonl")), desc="counting"):
        counts: Counter[str] = Counter()
        languages: Counter[str] = Counter()
        for record in islice(read_records(file), _DOCUMENTS_A_SOURCE):
            counts.update(_words(record.document.text))
            languages["zh" if is_mostly_han(record.document.text) else "en"] += 1
        weight = counts.total() ** -0.5
        shares[languages.most_common(1)[0][0]].update({word: n * weight for word, n in counts.items() if n > 1})  # type: ignore[misc]
    chosen: dict[str, float] = {}
    for lang, limit in ("zh", int(rows * _CHINESE_SHARE)), ("en", rows):
        total = shares[lang].total()
        for word, count in shares[lang].most_common():
            if word in chosen or len(chosen) < limit:
                chosen[word] = max(chosen.get(word, 0), count / total)
    words = sorted(chosen, key=lambda word: (-chosen[word], word))
    return words, np.array([chosen[word] for word in words])


def _words(text: str) -> list[str]:
    text, tokens = fold(text), tokenize(text)
    words = [text[start:end] for start, end in zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)]
    for run in _HAN_RUN.findall(text):
        words += (word for word in jieba_tokenizer().cut_for_search(run) if len(word) == 2)
    return [word for word in words if len(word) <= 24]


def encode(words: list[str], teacher: str) -> NDArray[np.float32]:
    transformers = import_extra("transformers", "transformers")
    tokenizer = transformers.AutoTokenizer.from_pretrained(teacher)
    dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    encoder = transformers.AutoModel.from_pretrained(teacher).to(dtype).eval()
    pieces = tokenizer(words)["input_ids"]
    lengths = np.array([len(each) for each in pieces])
    batches = [
        same[at : at + 256]
        for same in (np.flatnonzero(lengths == length) for length in np.unique(lengths))
        for at in range(0, len(same), 256)
    ]
    vectors = np.zeros((len(words), encoder.config.hidden_size), np.float32)
    with torch.inference_mode():
        for batch in tqdm(batches, desc="encoding"):
            states = encoder(torch.tensor([pieces[index] for index in batch])).last_hidden_state
            vectors[batch] = states.float().mean(dim=1).numpy()
    return vectors


def reduce(vectors: NDArray[Any], shares: NDArray[Any], width: int) -> NDArray[Any]:
    """Centre, keep the main axes, and whiten half way. Common words count most in finding the axes."""
    weights = np.minimum(shares, 1e-4)
    centred = vectors - np.average(vectors, axis=0, weights=weights)
    variances, axes = np.linalg.eigh((centred.T * weights) @ centred / weights.sum())
    reduced = centred @ (axes / np.maximum(variances, 1e-12) ** 0.25)[:, ::-1][:, :width]
    return reduced / np.average(np.linalg.norm(reduced, axis=1), weights=weights)


if __name__ == "__main__":
    typer.run(distil)
