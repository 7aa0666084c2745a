"""The baselines that read word repetition. Each has `cuts(page, count, **setting)`, where `count` may be None."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise, product
from string import ascii_lowercase
from typing import Any, ClassVar

import numpy as np
from nltk.tokenize import TextTilingTokenizer
from numpy.typing import NDArray
from scipy.special import gammaln
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from .pages import Page
from .scoring import Cuts, above, highest

_CODES = ["".join(letters) for letters in product(ascii_lowercase, repeat=3)]


class Chance:
    """Random cuts if the count is given, and none otherwise."""

    grid: ClassVar[dict[str, Sequence[Any]]] = {}

    def __init__(self, train: Sequence[Page]) -> None:
        self.train = train

    def cuts(self, page: Page, count: int | None, **setting: Any) -> Cuts:
        return highest(np.random.default_rng(len(page.record.document.text)).random(page.length), count or 0)


class TextTiling(Chance):
    """Hearst (1997), by NLTK. Its boundaries go to the nearest paragraph gap."""

    grid: ClassVar = {"width": (10, 20), "block": (6,)}

    def cuts(self, page: Page, count: int | None, **setting: Any) -> Cuts:
        depths, chosen = _text_tiling(page, setting["width"], setting["block"])
        return above(chosen, 0) if count is None else highest(depths, count)


@cache
def _text_tiling(page: Page, width: int, block: int) -> NDArray[Any]:
    # NLTK drops every character outside a to z, so each word is spelt in those.
    codes: dict[str, str] = {}
    text = "\n\n".join(" ".join(codes.setdefault(w, _CODES[len(codes)]) for w in words) for words in page.content)
    result = np.zeros((2, page.length))
    try:
        _, _, depths, chosen = TextTilingTokenizer(width, block, stopwords=[], demo_mode=True).tokenize(text)
    except (ValueError, ZeroDivisionError):  # too short for its windows
        return result
    edges = np.cumsum([len(words) for words in page.content[:-1]])
    for gap, pair in enumerate(zip(depths, chosen, strict=True), 1):
        at = np.abs(edges - gap * width).argmin() + 1
        result[:, at] = np.maximum(result[:, at], pair)
    return result


class C99(Chance):
    """Choi (2000): ranks of similarities within a mask, then divisive clustering."""

    grid: ClassVar = {"mask": (5, 11), "deviations": (0.0, 0.6, 1.2)}

    def cuts(self, page: Page, count: int | None, **setting: Any) -> Cuts:
        order, gains = _c99(page, setting["mask"])
        if count is None:
            kernel = np.array([1, 2, 4, 8, 4, 2, 1])
            smooth = np.convolve(gains, kernel, "same") / np.convolve(np.ones_like(gains), kernel, "same")
            count = int(np.sum(smooth > smooth.mean() + setting["deviations"] * smooth.std()))
        return sorted(order[:count])


@cache
def _c99(page: Page, mask: int) -> tuple[Cuts, NDArray[Any]]:
    """Every gap in the order of cutting, and what each adds to the density inside segments."""
    vectors = normalize(_bags(page))
    similar = vectors @ vectors.T
    around = np.lib.stride_tricks.sliding_window_view(np.pad(similar, mask // 2, constant_values=np.nan), (mask, mask))
    ranks = (around < similar[..., None, None]).sum((2, 3)) / (np.isfinite(around).sum((2, 3)) - 1)
    sums = np.pad(ranks.cumsum(0).cumsum(1), (1, 0))
    inside = (sums.diagonal()[:, None] + sums.diagonal() - sums - sums.T).tolist()

    def density(cuts: Cuts) -> float:
        segments = list(pairwise([0, *sorted(cuts), page.length]))
        return sum(inside[a][b] for a, b in segments) / sum((b - a) ** 2 for a, b in segments)

    order: Cuts = []
    while rest := [gap for gap in range(1, page.length) if gap not in order]:
        order.append(max(rest, key=lambda gap: density([*order, gap])))
    return order, np.diff([density(order[:count]) for count in range(page.length)])


class TopicTiling(Chance):
    """Riedl and Biemann (2012): depths in the similarity of LDA topics, with scikit-learn's LDA."""

    grid: ClassVar = {"window": (1, 2, 4), "deviations": (-0.5, 0.5)}

    def __init__(self, train: Sequence[Page]) -> None:
        self.vectorizer = CountVectorizer(analyzer=list, min_df=3, max_features=10_000)
        bags = self.vectorizer.fit_transform([[word for words in page.content for word in words] for page in train])
        self.lda = LatentDirichletAllocation(50, max_iter=10, max_doc_update_iter=30, random_state=0).fit(bags)
        self.word_given_topic = normalize(self.lda.components_, "l1")
        self.topics = cache(self._topics)

    def _topics(self, page: Page) -> NDArray[Any]:
        """(paragraphs, topics): how many words have each as their likeliest topic."""
        bags = self.vectorizer.transform(page.content)
        used = np.unique(bags.indices)
        mixture = self.lda.transform(np.asarray(bags.sum(axis=0)))
        likeliest = (mixture.T * self.word_given_topic[:, used]).argmax(axis=0)
        return bags[:, used] @ np.eye(len(self.word_given_topic))[likeliest]

    def cuts(self, page: Page, count: int | None, **setting: Any) -> Cuts:
        sums, gaps = np.pad(self.topics(page).cumsum(0), ((1, 0), (0, 0))), np.arange(1, page.length)
        before = sums[gaps] - sums[np.maximum(gaps - setting["window"], 0)]
        after = sums[np.minimum(gaps + setting["window"], page.length)] - sums[gaps]
        similar = (normalize(before) * normalize(after)).sum(axis=1)
        left, right = _peaks(similar), _peaks(similar[::-1])[::-1]
        around = np.pad(similar, 1, constant_values=np.inf)
        minimum = (similar <= around[:-2]) & (similar < around[2:])
        depths = (left + right) / 2 - similar
        if count is not None:
            return highest(np.pad(depths + minimum, (1, 0)), count)
        limit = depths[minimum].mean() + setting["deviations"] * depths[minimum].std()
        return gaps[minimum & (depths >= limit)].tolist()


def _peaks(values: NDArray[Any]) -> NDArray[Any]:
    """The height reached from each place by climbing to the left."""
    peaks = values.copy()
    for at in range(1, len(values)):
        if values[at - 1] >= values[at]:
            peaks[at] = peaks[at - 1]
    return peaks


class BayesSeg(Chance):
    """Eisenstein and Barzilay (2008), without cue phrases. A price for each cut finds the count."""

    grid: ClassVar = {"prior": (0.1, 0.3, 1.0), "price": (-6, -3, 0, 3)}

    def cuts(self, page: Page, count: int | None, **setting: Any) -> Cuts:
        totals, paths = _bayes_seg(page, setting["prior"])
        return paths[int(np.argmax(totals - setting["price"] * np.arange(page.length))) if count is None else count]


@cache
def _bayes_seg(page: Page, prior: float) -> tuple[NDArray[Any], list[Cuts]]:
    """For each number of cuts, the best log likelihood and the cuts that give it."""
    sums = np.pad(_bags(page).cumsum(0), ((1, 0), (0, 0)))
    mass, of_count = prior * sums.shape[1], gammaln(np.arange(sums.max() + 1) + prior) - gammaln(prior)
    likelihood = np.full((page.length + 1,) * 2, -np.inf)
    for start in range(page.length):
        bags = sums[start + 1 :] - sums[start]
        likelihood[start, start + 1 :] = of_count[bags].sum(1) + gammaln(mass) - gammaln(mass + bags.sum(1))
    best, ending = likelihood[0], [list[int]() for _ in sums]
    totals, paths = [best[-1]], [ending[-1]]
    for _ in range(1, page.length):
        options = best[:, None] + likelihood
        best, ending = options.max(0), [[*ending[start], start] for start in options.argmax(0).tolist()]
        totals.append(best[-1])
        paths.append(ending[-1])
    return np.array(totals), paths


def _bags(page: Page) -> NDArray[np.intp]:
    columns = {word: at for at, word in enumerate(dict.fromkeys(word for words in page.content for word in words))}
    rows = [np.array([columns[word] for word in words], np.intp) for words in page.content]
    return np.array([np.bincount(each, minlength=len(columns) or 1) for each in rows])
