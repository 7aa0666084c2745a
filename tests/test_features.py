"""Each input of the segmenter's network, against a slow and obvious version in plain loops."""

import math
from collections import Counter
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from spacy_topicseg.inference.features import inputs
from spacy_topicseg.inference.features.bags import Bags
from spacy_topicseg.inference.features.table import bundled_table
from spacy_topicseg.inference.features.words import WordCache
from spacy_topicseg.readers.strings import as_document
from spacy_topicseg.text.alphabet import KINDS
from spacy_topicseg.text.tokens import BASE
from spacy_topicseg.text.units import ITEM, SENTENCE, VERBATIM, split_units

NEVER = 8


def cosine(one, other):
    return one @ other / math.sqrt((one @ one) * (other @ other) + 1e-6)


def bucket(distance):
    return NEVER if distance is None else sum(distance >= start for start in (1, 2, 3, 5, 9, 17, 33))


class Slow:
    """One window, with its tokens' stems, weights, units and distances."""

    def __init__(self, units, hashed_stems):
        self.hashed_stems = hashed_stems
        table = bundled_table()
        rows = table.rows(units.tokens)
        self.units, self.stems, self.weights = units, units.tokens.word_stems().tolist(), table.weights[rows].tolist()
        self.tokens = [range(start, stop) for start, stop in pairwise(units.token_starts.tolist())]
        unit_of = [unit for unit, tokens in enumerate(self.tokens) for _ in tokens]
        self.back, self.ahead = [], []
        for token, stem in enumerate(self.stems):
            same = [other for other, each in enumerate(self.stems) if each == stem]
            self.back.append(
                bucket(min((unit_of[token] - unit_of[each] for each in same if each < token), default=None))
            )
            self.ahead.append(
                bucket(min((unit_of[each] - unit_of[token] for each in same if each > token), default=None))
            )
        self.uses = Counter(self.stems)
        self.sizes = np.array([sum(self.weights[token] for token in tokens) for tokens in self.tokens])
        self.sums = np.array(
            [sum(self.weights[at] * table.vectors(rows[at]).astype(float) for at in tokens) for tokens in self.tokens]
        )
        self.mean_word = self.sums.sum(axis=0) / self.sizes.sum()
        self.directions = np.array([each / math.sqrt(each @ each + 0.1) for each in self.sums])

    def frequency(self, token):
        count = len(self.units)
        return sum(self.uses[self.stems[token]] > limit for limit in (1, 2 + count // 25, 3 + count // 6))

    def shares(self, column_of, width):
        found = np.zeros((len(self.units), width))
        for unit, tokens in enumerate(self.tokens):
            for token in tokens:
                found[unit, column_of(token)] += self.weights[token] / (self.sizes[unit] + 1)
        return found

    def repeats(self):
        return 3 * np.hstack([self.shares(self.back.__getitem__, 9), self.shares(self.ahead.__getitem__, 9)])

    def novelty(self):
        coarse = [0, 1, 1, 2, 2, 2, 3, 3, 4]
        return 4 * self.shares(lambda token: 5 * coarse[self.back[token]] + coarse[self.ahead[token]], 25)

    def layout(self):
        kinds, count = self.units.opens.tolist(), len(self.units)
        return [
            [
                2 * (kinds[unit] != SENTENCE),
                unit == count - 1 or kinds[unit + 1] != SENTENCE,
                any(kind != SENTENCE for kind in kinds[1:]),
                kinds[unit] == ITEM,
                kinds[unit] == VERBATIM,
                math.log(1 + len(self.tokens[unit])) - 3,
                math.log(1 + self.sizes[unit]) - 2,
                math.log(count) / 2 - 2,
                2 * self.directions[unit] @ self.mean_word / np.linalg.norm(self.mean_word),
            ]
            for unit in range(count)
        ]

    def neighbour_cosines(self):
        centred, count = 32**0.5 * (self.directions - self.directions.mean(axis=0)), len(self.units)
        steps = [*range(-1, -7, -1), *range(1, 7)]
        return [
            [3 * cosine(centred[unit], centred[unit + step]) if 0 <= unit + step < count else 0 for step in steps]
            for unit in range(count)
        ]

    def overlap(self):
        kept_bits = 64 - len(self.stems).bit_length()  # stems are numbered in the order of these
        repeated = sorted((stem for stem, uses in self.uses.items() if uses > 1), key=lambda stem: stem % 2**kept_bits)
        found = np.zeros_like(self.sums)
        for unit, tokens in enumerate(self.tokens):
            for token in tokens:
                if self.stems[token] in repeated:
                    hashed = self.stems[token] * BASE % 2**64 >> 56
                    lap, column = divmod(hashed if self.hashed_stems else repeated.index(self.stems[token]) + 1, 128)
                    found[unit, column] += (-1) ** lap * [0, 1, 0.7, 0.35][self.frequency(token)] * self.weights[token]
        return found

    def contrasts(self):
        count = len(self.units)
        paragraphs = [unit for unit in range(count) if not unit or self.units.opens[unit] != SENTENCE]
        spans = [(list(range(count)), size) for size in (1, 2, 4, 8, 16, 32)] + [(paragraphs, 1), (paragraphs, 2)]
        found = np.zeros((count, 2, len(spans), 3))
        for space, vectors in enumerate([self.sums, self.sums - np.outer(self.sizes, self.mean_word), self.overlap()]):
            for column, (starts, size) in enumerate(spans):
                pieces = [vectors[start:stop].sum(axis=0) for start, stop in pairwise([*starts, count])]
                cosines = [
                    cosine(sum(pieces[max(gap - size, 0) : gap]), sum(pieces[gap : gap + size]))
                    for gap in range(1, len(pieces))
                ]
                for unit, value in zip(starts[1:], cosines, strict=True):
                    found[unit, :, column, space] = (
                        2 * value,
                        (value - np.mean(cosines)) / math.sqrt(np.var(cosines) + 1e-3),
                    )
        return found.reshape(count, -1)

    def roles(self):
        return [
            (self.back[at] * 4 + self.frequency(at)) * KINDS + kind
            for at, kind in enumerate(self.units.tokens.kinds.tolist())
        ]


@pytest.fixture(scope="module")
def windows(english, chinese):
    rng, words = Random(0), sorted({word for word in english.split() if word.isalpha()})
    made = "".join(
        " ".join(rng.choices(words, k=rng.randint(3, 25))).capitalize() + rng.choice([". ", ". ", ".\n\n", ".\n\n- "])
        for _ in range(70)
    )
    texts = [
        english,
        made + "End.\n\n```\nx = 1\n```\n",
        "Bees fly. Bees sting. Tea grows.",
        chinese[:500],
        "One two.\n\nThree.",
    ]
    return [split_units(as_document(text, markdown=True)) for text in texts]


@pytest.fixture(scope="module", params=[True, False], ids=["hashed stems", "stems in order"])
def both(windows, request):
    assert {ITEM, VERBATIM} <= set(windows[1].opens.tolist())
    return inputs.unit_inputs(windows, WordCache(bundled_table()), request.param), [
        Slow(w, request.param) for w in windows
    ]


@pytest.mark.parametrize("name", ["contrasts", "repeats", "layout", "novelty", "neighbour_cosines"])
def test_features(name, both):
    fast, slow = both
    expected = np.concatenate([getattr(window, name)() for window in slow])
    np.testing.assert_allclose(fast.features[:, getattr(inputs, name.upper())], expected, atol=2e-3)


def test_meanings_and_roles(both):
    fast, slow = both
    np.testing.assert_allclose(fast.meanings, 32**0.5 * np.concatenate([each.directions for each in slow]), atol=1e-4)
    assert fast.roles.tolist() == [role for window in slow for role in window.roles()]


@pytest.mark.parametrize("longest", [1, 8, 9, 200])
def test_bags(longest):
    rng = np.random.default_rng(longest)
    rows, lengths = (
        np.pad(rng.normal(size=(30, 4)), ((0, 1), (0, 0))).astype(np.float32),
        rng.integers(0, longest + 1, 20),
    )
    places = rng.integers(0, 30, lengths.sum())
    expected = [rows[each].sum(axis=0) for each in np.split(places, lengths.cumsum()[:-1])]
    np.testing.assert_allclose(Bags(places, lengths).sum(rows), expected, atol=1e-4)
