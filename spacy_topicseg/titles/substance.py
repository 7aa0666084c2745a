"""How much a title says. A lone common word, such as "Term", is often in the heading, but tells a reader little."""

import numpy as np
from numpy.typing import NDArray

from .terms import Indices, Terms

# A word's information rises from 0 to 1 between these two values of `Terms.rarity`, as from "time" to "sourdough".
_RARITIES = 6.5, 13.5
# As a title's information rises between the first two values, the share of its score that it keeps does between the
# second two. They were chosen on the left-out sources.
_LONE_WORD = (0.3, 1.0), (0.5, 0.85)
_SEVERAL_WORDS = (0.0, 0.6), (0.6, 1.0)
_OPENING = (0.6, 1.4), (0.4, 1.0)  # a further share for a clause, since "How about a new topic?" names none
_COMPOUND = 2  # the size of a Chinese word, such as 电动汽车, that counts as several


class Substance:
    """The information in the content words of some prose."""

    def __init__(self, terms: Terms) -> None:
        self._sizes = terms.sizes
        self._before = np.append(0, np.interp(terms.rarity, _RARITIES, (0, 1)).take(terms.forms).cumsum())

    def shares(self, firsts: Indices, lasts: Indices) -> NDArray[np.float64]:
        """Return the share of its score that each title keeps, (titles,).

        A title is made of runs of content words, from `firsts` to `lasts` inclusive, which are (runs, titles).
        """
        information = self._information(firsts, lasts)
        is_lone = (firsts[0] == lasts[-1]) & (self._sizes.take(firsts[0]) < _COMPOUND)
        return np.where(is_lone, np.interp(information, *_LONE_WORD), np.interp(information, *_SEVERAL_WORDS))

    def opening_shares(self, firsts: Indices, lasts: Indices) -> NDArray[np.float64]:
        """Do the same for questions and announcements."""
        return self.shares(firsts, lasts) * np.interp(self._information(firsts, lasts), *_OPENING)

    def _information(self, firsts: Indices, lasts: Indices) -> NDArray[np.float64]:
        return (self._before.take(lasts + 1) - self._before.take(firsts)).sum(axis=0)
