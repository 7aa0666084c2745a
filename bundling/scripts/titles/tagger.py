"""Train the tagger of titles: `python -m scripts.titles.tagger LABELS`, on what `scripts.titles.label` wrote."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import srsly
import torch
import typer
from torch import nn

from spacy_topicseg.core.languages import LANGUAGES
from spacy_topicseg.core.weights import BUNDLED, pack
from spacy_topicseg.text.alphabet import LOWER
from spacy_topicseg.text.tokens import hash_words
from spacy_topicseg.titles.tagging import BITS, NOUN, REACH, TAGGED, TAGS, stop_keys, tagger_rows
from spacy_topicseg.titles.words import find_words

from .stop_words import spacy_stop_words

_WIDTH, _HIDDEN, _EPOCHS, _BATCH = 12, 32, 3, 2048
_RUN = 32  # consecutive words that are trained on together
_TABLE_RATE, _LAYERS_RATE = 0.1, 0.005  # learning rates
_DROPOUT = 0.15
_DROPOUT_FACTORS = torch.tensor([1, 0.3, 0, 0])[:, None, None]  # for the four rows of `tagger_rows`
_CAPTION_SHARE = 1 / 6  # of the passages lose their capitals and punctuation, like automatic captions
_IGNORED = -100  # the target that torch's cross entropy skips
_LARGEST_CODE = 31  # of a quantized embedding, so that a sum of four fits a signed byte
_STOP_WORD_PASSAGES = 5000
_USES_A_NOUN_USE = 9  # the fewest other uses of a stop word for each use as a noun
_HELD_OUT = 200  # passages of each language
_FEWEST_USES = 2  # a row of the table with fewer stays zero, like that of an unseen word
_PUNCTUATION = re.compile(r"[.,;:!?](?= |$)")


def main(labels: Path, output: Path = BUNDLED / "title_tagger.safetensors") -> None:
    """Train the tagger, print its accuracy on held-out passages, and write it together with spaCy's stop words."""
    torch.manual_seed(0)
    passages = {lang: list(srsly.read_jsonl(labels / f"{lang}.jsonl")) for lang in TAGGED}
    for each in passages.values():
        Random(0).shuffle(each)
    rows, tags = _examples([row for each in passages.values() for row in each[_HELD_OUT:]])
    known = torch.from_numpy(np.bincount(rows.numpy().ravel(), minlength=1 << BITS) >= _FEWEST_USES)
    table = nn.Embedding(1 << BITS, _WIDTH, sparse=True, _weight=torch.zeros(1 << BITS, _WIDTH))
    layers = nn.Sequential(nn.Linear((2 * REACH + 1) * _WIDTH, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, len(TAGS)))

    def scores(rows: torch.Tensor, at: torch.Tensor, dropout: float) -> torch.Tensor:
        """Return the logits, (runs, tags, _RUN), of the runs that start at `at`. A run looks each word up once."""
        around = rows[:, at[:, None] + torch.arange(_RUN + 2 * REACH)]
        kept = known[around] & (torch.rand(around.shape) >= dropout * _DROPOUT_FACTORS)
        return layers((table(around) * kept[..., None]).sum(0).unfold(1, 2 * REACH + 1, 1).mT.flatten(2)).mT

    optimizers = [
        torch.optim.Adagrad(table.parameters(), _TABLE_RATE, initial_accumulator_value=1e-7),
        torch.optim.Adam(layers.parameters(), _LAYERS_RATE),
    ]
    runs = torch.arange(0, len(tags) - _RUN - 2 * REACH, _RUN)
    batches = [each for _ in range(_EPOCHS) for each in runs[torch.randperm(len(runs))].split(_BATCH // _RUN)]
    for step, at in enumerate(batches):
        wanted = tags[at[:, None] + REACH + torch.arange(_RUN)]
        nn.functional.cross_entropy(scores(rows, at, _DROPOUT), wanted).backward()
        optimizers[1].param_groups[0]["lr"] = _LAYERS_RATE * (1 - step / len(batches))
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
    for lang, each in passages.items():
        rows, tags = _examples(each[:_HELD_OUT])
        at = torch.arange(0, len(tags) - _RUN - 2 * REACH, _RUN)
        wanted = tags[at[:, None] + REACH + torch.arange(_RUN)]
        accuracy = (scores(rows, at, 0).argmax(1) == wanted)[wanted >= 0].float().mean()
        print(f"{lang}: {accuracy:.1%} agreement with the labels")

    vectors = table.weight.detach().numpy()
    hidden, hidden_bias, last, bias = (each.detach().numpy() for each in layers.parameters())
    step = np.abs(vectors).max() / _LARGEST_CODE
    arrays = {
        "tags.hidden": hidden.T * step,
        "tags.hidden_bias": hidden_bias,
        "tags.output": last.T,
        "tags.output_bias": bias,
    }
    stops = np.unique(
        np.concatenate([stop_keys(hash_words(_stop_words(lang, passages.get(lang, []))), lang) for lang in LANGUAGES])
    )
    output.write_bytes(pack({**arrays, "table": np.rint(vectors / step).astype(np.int8), "stop_words": stops}, {}))


def _examples(passages: list[dict[str, Any]]) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the embedding rows, (4, words), and the tags, (words,), of the shuffled passages. Signs are `_IGNORED`."""
    rng, rows, tags = Random(0), [], []
    for passage in rng.sample(passages, len(passages)):
        text, lang = passage["text"], passage["lang"]
        words = find_words(text, lang)
        by_start = dict(zip(words.starts.tolist(), passage["tags"], strict=True))
        if rng.random() < _CAPTION_SHARE and len(text.lower()) == len(text):
            words = find_words(_PUNCTUATION.sub(" ", text.lower()), lang)
        rows.append(tagger_rows(words, lang)[:, REACH:-REACH].astype(np.int32))
        tags.append(
            np.where(words.kinds >= LOWER, [by_start.get(start, _IGNORED) for start in words.starts.tolist()], _IGNORED)
        )
    return torch.from_numpy(np.concatenate(rows, axis=1)), torch.from_numpy(np.concatenate(tags).astype(np.int64))


def _stop_words(lang: str, passages: list[dict[str, Any]]) -> list[str]:
    """List those of spaCy's stop words that are seldom nouns. Languages in other scripts add the English."""
    uses = Counter(_tagged(passages[:_STOP_WORD_PASSAGES]))
    listed = [word for word in spacy_stop_words(lang) if _USES_A_NOUN_USE * uses[word, True] <= uses[word, False]]
    english = _stop_words("en", []) if lang in ("ru", "zh", "ja", "ko") else []
    return listed + english


def _tagged(passages: list[dict[str, Any]]) -> Iterator[tuple[str, bool]]:
    """Yield each word in lower case, and whether it is a noun."""
    for passage in passages:
        words = find_words(passage["text"], passage["lang"])
        for start, end, tag in zip(words.starts.tolist(), words.ends.tolist(), passage["tags"], strict=True):
            yield passage["text"][start:end].lower(), tag == NOUN


if __name__ == "__main__":
    typer.run(main)
