"""Train the ranker of titles: `python -m scripts.titles.ranker CORPUS...`.

The networks are trained in turn, since the later ones read the predictions of the earlier ones.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
import typer
from numpy.typing import NDArray
from torch import nn

from spacy_topicseg.core.weights import BUNDLED, Arrays, pack
from spacy_topicseg.inference.features.table import BUNDLED_WIDTH
from spacy_topicseg.titles.cleaning import clean_text
from spacy_topicseg.titles.phrases import ENDING_BITS, ending_slots
from spacy_topicseg.titles.prose import find_prose
from spacy_topicseg.titles.ranking import CONTEXT_ODDS, AnalyzedProse, Ranker, Ranking, heading_language
from spacy_topicseg.titles.tagging import tag_words
from spacy_topicseg.titles.terms import CONTEXT_BITS, CONTEXT_OFFSETS
from spacy_topicseg.titles.words import find_words

from .sections import Sections, common_headings, is_left_out, read_sections, reward, stems_of
from .variation import vary

_FACTORS = {"pairs": 0.95, "openings": 1.7, "headings": 0.9}  # chosen on the left-out sources
_KEPT_NEGATIVES = 0.12  # the share that is sampled of the terms that are not in their heading
_PRIOR = 5  # uses that are added to both sides of a ratio, so that rare words and endings get log odds near 0
_FEWEST_EXPECTED = _PRIOR / 4  # hits; a context word with no more gets log odds of 0
_TEXT_SAMPLE = 2000  # characters of a document in which endings are counted
_STATISTICS_SAMPLE, _LEAST_SPREAD = 100_000, 0.02  # for standardizing the features: rows, and an added deviation
_LEARNING_RATE, _WEIGHT_DECAY = 0.005, 0.05
_BATCH = 1024

Examples = tuple[NDArray[Any], ...]  # rows, targets and weights


def main(
    corpora: list[Path], output: Path = BUNDLED / "title_ranker.safetensors", most: int = 600, leave_out: bool = False
) -> None:
    """Train on `--most` headings of each source. `--leave-out` holds out the sources that settings are chosen on."""
    ranker = train([each for each in read_sections(corpora, most) if not (leave_out and is_left_out(each.source))])
    settings = {name: value for name, value in ranker._asdict().items() if name != "arrays"}
    output.write_bytes(pack({name: array.astype(np.float16) for name, array in ranker.arrays.items()}, settings))


def train(found: list[Sections]) -> Ranker:
    torch.manual_seed(0)
    common, rng = common_headings(found), Random(0)
    bounds = pairwise(accumulate(map(len, common.values()), initial=0))
    ranker = Ranker(
        {"endings": _ending_odds(found), CONTEXT_ODDS: np.zeros((len(CONTEXT_OFFSETS), 1 << CONTEXT_BITS), np.float32)},
        [heading for each in common.values() for heading in each],
        dict(zip(common, map(list, bounds), strict=True)),
        _FACTORS,
    )
    found, folds = [vary(each, rng) for each in found], _folds(found)
    counts = np.array(
        [_context_counts([each for each in found[::2] if folds[each.source] == at], ranker) for at in (0, 1)]
    )
    # The networks learn how far to trust these odds on a new source, so each source gets those of the other fold.
    odds = [_context_odds(*each) for each in counts]
    gather = partial(_gather, ranker, {source: odds[1 - fold] for source, fold in folds.items()})
    words, parts = gather(found, partial(_word_examples, rng=np.random.default_rng(0)), _heading_examples)
    ranker.arrays.update(_fit("words", words, width=48, epochs=6))
    ranker.arrays.update(_fit("headings", parts, width=96, epochs=12, dropout=0.3))
    del words, parts
    phrases, openings = gather(found[::3], partial(_examples, "phrases"), partial(_examples, "openings"))
    ranker.arrays.update(_fit("phrases", phrases, width=32, epochs=6))
    pairs, more = gather(found[1::3], partial(_examples, "pairs"), partial(_examples, "openings"))
    openings = tuple(map(np.concatenate, zip(openings, more, strict=True)))
    ranker.arrays.update(_fit("pairs", pairs, width=16, epochs=8))
    ranker.arrays.update(_fit("openings", openings, width=8, epochs=200))
    ranker.arrays[CONTEXT_ODDS] = _context_odds(*counts.sum(axis=0))
    return ranker


def _folds(found: list[Sections]) -> dict[str, int]:
    """Deal the spoken and the written sources of each language into two folds."""
    groups = defaultdict(set)
    for each in found:
        groups[each.lang, each.spoken].add(each.source)
    return {source: at % 2 for sources in groups.values() for at, source in enumerate(sorted(sources))}


def _ending_odds(found: list[Sections]) -> NDArray[np.float32]:
    """Return the log odds, (2, slots), of each ending in a heading's first and last word, against running text."""
    odds = np.zeros((2, 1 << ENDING_BITS), np.float32)
    for lang in sorted({each.lang for each in found} - {"zh", "ja", "ko"}):
        counts = np.zeros((3, 1 << ENDING_BITS))
        for each in (each for each in found if each.lang == lang):
            text = " ¶ ".join([*each.headings, each.document.text[:_TEXT_SAMPLE].replace("¶", " ")])
            words = find_words(text, lang)
            at = tag_words(words, lang).nonzero()[0]
            places, lines = ending_slots(words, at, lang), (words.forms == ord("¶")).cumsum()[at]
            is_text = lines == len(each.headings)
            for row, chosen in enumerate(
                [np.diff(lines, prepend=-1) > 0, np.diff(lines, append=len(each.headings)) > 0]
            ):
                np.add.at(counts[row], places[chosen & ~is_text], 1)
            np.add.at(counts[2], places[is_text], 1)
        expected = counts[2] * counts[:2].sum(axis=1, keepdims=True) / max(counts[2].sum(), 1)
        odds += np.log((counts[:2] + _PRIOR) / (expected + _PRIOR))
    return odds


def _context_counts(found: list[Sections], ranker: Ranker) -> NDArray[np.float64]:
    """Count how often a word with each neighbour is in its heading, and how often by chance, (2, offsets, slots)."""
    counts = np.zeros((2, *ranker.arrays[CONTEXT_ODDS].shape))
    for ranking, each in _rankings(found, lambda _: ranker):
        parts, cells = ranking.features.parts, ranking.features.cells
        shares = 1 / np.bincount(cells)[cells]
        in_heading = _word_targets(ranking, each)[cells] * shares
        means = np.bincount(parts, in_heading)[parts] / np.bincount(parts, shares)[parts]
        for row, places in enumerate(ranking.analyzed.terms.context_slots):
            np.add.at(counts[0, row], places, in_heading)
            np.add.at(counts[1, row], places, means * shares)
    return counts


def _context_odds(hits: NDArray[Any], expected: NDArray[Any]) -> NDArray[np.float32]:
    """Return the log odds, (offsets, slots), that a word with each neighbour is in its part's heading."""
    return np.log((hits + _PRIOR) / (expected + _PRIOR), dtype=np.float32) * (expected > _FEWEST_EXPECTED)


def _gather(
    ranker: Ranker, odds: Arrays, found: list[Sections], *makers: Callable[[Ranking, Sections], Examples]
) -> list[Examples]:
    """Run each maker of examples on every document, with the context `odds` for its source, and join the results."""
    made = []
    for ranking, each in _rankings(
        found, lambda source: ranker._replace(arrays=ranker.arrays | {CONTEXT_ODDS: odds[source]})
    ):
        made.append([[array.astype(np.float16) for array in make(ranking, each)] for make in makers])
    return [tuple(map(np.concatenate, zip(*examples, strict=True))) for examples in zip(*made, strict=True)]


def _rankings(found: list[Sections], ranker_for: Callable[[str], Ranker]) -> Iterator[tuple[Ranking, Sections]]:
    """Yield a ranking for each document that has a noun phrase, by the ranker for its source."""
    for each in found:
        edges = np.append(np.array(each.spans)[:, 0], each.spans[-1][1])
        prose = find_prose(clean_text(each.document), (edges[0], edges[-1]))
        if prose.lang == each.lang and prose.tags.any():
            analyzed = AnalyzedProse(prose, ranker_for(each.source), heading_language(each.lang, each.document.text))
            if len(analyzed.uses.keys):
                yield Ranking(analyzed, edges - edges[0]), each


def _word_targets(ranking: Ranking, each: Sections) -> NDArray[np.float64]:
    """Return the share of each cell's term that is in its part's heading, (cells,)."""
    terms, prose, firsts = ranking.analyzed.terms, ranking.analyzed.terms.prose, ranking.features.cell_firsts
    _, uses, forms = np.unique(terms.forms[firsts], return_index=True, return_inverse=True)
    at = terms.places[firsts[uses]]
    spans = zip(prose.words.starts[at].tolist(), prose.words.ends[at].tolist(), strict=True)
    own = [stems_of(prose.text[start:end], each.lang) for start, end in spans]
    wanted = [stems_of(heading, each.lang) for heading in each.headings]
    anywhere, targets = set().union(*wanted), np.zeros(len(firsts))
    for cell in np.array([not anywhere.isdisjoint(stems) for stems in own])[forms].nonzero()[0]:
        targets[cell] = len(own[forms[cell]] & wanted[ranking.features.parts[firsts[cell]]]) / len(own[forms[cell]])
    return targets


def _word_examples(ranking: Ranking, each: Sections, rng: np.random.Generator) -> Examples:
    """Make examples for "words". Negative ones are sampled, and weighted to make up for that."""
    targets, firsts = _word_targets(ranking, each), ranking.features.cell_firsts
    kept = np.array(list(map(bool, each.headings)))[ranking.features.parts[firsts]]
    kept &= (targets > 0) | (rng.random(len(firsts)) < _KEPT_NEGATIVES)
    return (
        ranking.features.cell_rows[kept],
        targets[kept, None],
        np.where(targets[kept, None] > 0, 1, 1 / _KEPT_NEGATIVES),
    )


def _heading_examples(ranking: Ranking, each: Sections) -> Examples:
    """Make examples for "headings". Only the common headings of the document's language have any weight."""
    common, known = ranking.analyzed.ranker.headings, [at for at, heading in enumerate(each.headings) if heading]
    targets, weights = np.zeros((2, len(known), len(common)), np.float16)
    weights[:, ranking.analyzed.headings] = 1
    for row, at in enumerate(known):
        stems = stems_of(each.headings[at], each.lang)
        for column in ranking.analyzed.headings:
            if not stems.isdisjoint(stems_of(common[column], each.lang)):
                targets[row, column] = reward(common[column], each.headings[at], each.lang)
    return ranking.features.part_rows[known], targets, weights


def _examples(kind: str, ranking: Ranking, each: Sections) -> Examples:
    """Make examples of the candidates whose part has a known heading, with their `reward` as the target."""
    parts, _, rows = ranking.shortlist[1] if kind == "phrases" else getattr(ranking, kind)
    titles = {at: ranking.spell(kind, at) for at, part in enumerate(parts.tolist()) if each.headings[part]}
    known = [at for at, title in titles.items() if title]
    targets = np.array([reward(titles[at], each.headings[parts[at]], each.lang) for at in known])[:, None]
    return rows[known], targets, np.ones_like(targets)


def _fit(name: str, examples: Examples, width: int, epochs: int, dropout: float = 0.0) -> Arrays:
    """Train a network with one hidden layer, and return its arrays, with the features' standardization folded in.

    Dropout applies only to the word vectors, from which a network would otherwise learn each source's vocabulary.
    """
    rows, targets, weights = map(torch.from_numpy, examples)
    sample = rows[torch.randperm(len(rows))[:_STATISTICS_SAMPLE]].float()
    mean, spread = sample.mean(0), sample.std(0) + _LEAST_SPREAD
    rates = dropout * (torch.arange(rows.shape[1]) >= rows.shape[1] % BUNDLED_WIDTH)  # the vectors come last
    network = nn.Sequential(nn.Linear(rows.shape[1], width), nn.ReLU(), nn.Linear(width, targets.shape[1]))
    hidden, hidden_bias, output, bias = network.parameters()
    bias.data = ((targets * weights).sum(0, dtype=torch.float32) / weights.sum(0, dtype=torch.float32)).logit(1e-5)
    optimizer = torch.optim.AdamW([hidden, output], weight_decay=_WEIGHT_DECAY)
    optimizer.add_param_group({"params": [hidden_bias, bias], "weight_decay": 0})
    batches = [each for _ in range(epochs) for each in torch.randperm(len(rows)).split(_BATCH)]
    for step, at in enumerate(batches):
        inputs = (rows[at].float() - mean) / spread
        inputs = inputs * (torch.rand(inputs.shape) >= rates) / (1 - rates) if dropout else inputs
        nn.functional.binary_cross_entropy_with_logits(
            network(inputs), targets[at].float(), weights[at].float(), reduction="sum"
        ).backward()
        for group in optimizer.param_groups:
            group["lr"] = _LEARNING_RATE * (1 - step / len(batches))
        optimizer.step()
        optimizer.zero_grad()
    print(f"{name}: learnt from {len(rows):,} rows", flush=True)
    arrays = {
        "hidden": (hidden / spread).T,
        "hidden_bias": hidden_bias - hidden @ (mean / spread),
        "output": output.T,
        "output_bias": bias,
    }
    return {f"{name}.{key}": array.detach().numpy() for key, array in arrays.items()}


if __name__ == "__main__":
    typer.run(main)
