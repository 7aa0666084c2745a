"""The features of terms and parts that the ranker of titles reads, against plain loops."""

from collections import Counter
from math import exp, log, log1p, sqrt
from types import SimpleNamespace

import numpy as np
import pytest

from spacy_topicseg.inference.features.table import bundled_table
from spacy_topicseg.readers.markdown import parse_markdown
from spacy_topicseg.text.alphabet import DIGIT, HAN, STOP, UPPER, WIDE_STOP
from spacy_topicseg.text.lexicon import lexicon
from spacy_topicseg.text.tokens import hash_words
from spacy_topicseg.titles.announcements import ANNOUNCES, find_roles
from spacy_topicseg.titles.cleaning import clean_text
from spacy_topicseg.titles.features import CONTEXT_WORDS, part_features
from spacy_topicseg.titles.prose import find_prose
from spacy_topicseg.titles.tagging import ADJECTIVE, NAME, NOUN, VERB
from spacy_topicseg.titles.terms import CONTEXT_BITS, Terms, number_keys
from spacy_topicseg.titles.words import slots

CONTEXT_ODDS = np.random.default_rng(0).normal(size=(4, 1 << CONTEXT_BITS)).astype(np.float32)
OPENINGS = {
    "en": "Ferries cost 12 euros. Do ferries carry Zqxwv bicycles?\n\nHarbours without a stop\n\n"
    "Which harbour? Let us talk about old ferries.\n\n",
    "zh": "渡轮的票价是12元。电动汽车可以上渡轮吗？\n\n",
    "de": "Die Fähre kostet 12 Euro. Nimmt die Fähre alte Fahrräder mit?\n\nDer Hafen ist klein, und die Fähre alt.",
}


@pytest.fixture(scope="module", params=OPENINGS)
def terms(request, english, chinese):
    lang = request.param
    document = parse_markdown(OPENINGS[lang] + {"en": english[:1500], "zh": chinese[:500], "de": ""}[lang])
    assert document.lang == lang
    return Terms(find_prose(clean_text(document), (0, len(document.text))), CONTEXT_ODDS)


def content_words(prose):
    """Describe each content word, in one pass over all the words and signs."""
    words, found, sentence, block, questions, announcement = prose.words, [], 0, 0, set(), None
    context_slots, roles = slots(words.forms, prose.lang, CONTEXT_BITS), find_roles(words, prose.lang)
    for at, (start, end, kind) in enumerate(zip(words.starts, words.ends, words.kinds, strict=True)):
        text = prose.text[start:end]
        if text in ("?", "？"):
            questions.add(sentence)
        if prose.opens[at] or kind in (STOP, WIDE_STOP):
            sentence, announcement = sentence + 1, None
        block += bool(prose.opens[at])
        if prose.tags[at]:
            around = [min(max(at + offset, 0), len(context_slots) - 1) for offset in (0, -2, -1, 1)]
            own, *context = (CONTEXT_ODDS[row, context_slots[each]] for row, each in enumerate(around))
            word = SimpleNamespace(index=len(found), at=at, start=start, text=text, kind=kind, tag=prose.tags[at])
            word.stem, word.sentence, word.block, word.context = words.stems[at], sentence, block, sum(context)
            word.asked, word.announced = len(questions), 0 if announcement is None else 1 / sqrt(at - announcement)
            is_first = prose.opens[at] or prose.opens[at - 1] or words.kinds[at - 1] in (STOP, WIDE_STOP)
            word.has_capital = kind == UPPER and not is_first and prose.lang != "de"
            found.append(look_up(word, words, own))
        announcement = at if roles[at] == ANNOUNCES else announcement
    for word in found:
        word.in_question = word.sentence in questions
    return found


def look_up(word, words, odds):
    """Add what the table of word vectors and the lexicon know of a word."""
    table, is_han, entry = bundled_table(), word.kind == HAN, words.entries[word.at]
    form, stem, ending = table.find(np.array([words.forms[word.at], word.stem, *hash_words([word.text[-2:]])]))
    share = exp(-lexicon().costs[entry]) if entry else table.shares[form or stem]
    word.rarity, word.weight = -log(share + 1e-6), 3e-4 / (3e-4 + share)
    word.vector = unit(table.vectors(form or stem or (ending if is_han else 0)))
    word.row = [word.rarity, form > 0, is_han, len(word.text) / 2 if is_han else 1, odds]
    return word


def unit(vector):
    return vector / sqrt(vector @ vector + 1e-6)


def test_equal_keys_get_equal_numbers():
    rng = np.random.default_rng(0)
    keys = rng.choice(rng.integers(1 << 64, size=20, dtype=np.uint64), 100)
    numbers, firsts = number_keys(keys)
    assert len(firsts) == len(set(keys))
    assert firsts[numbers].tolist() == [keys.tolist().index(key) for key in keys.tolist()]


def test_the_features_of_forms_equal_plain_loops(terms):
    words = content_words(terms.prose)
    assert terms.count == len({word.stem for word in words})
    np.testing.assert_allclose(terms.rows[terms.forms], [word.row for word in words], atol=1e-4)
    np.testing.assert_allclose(terms.vectors[terms.forms], [word.vector for word in words], atol=1e-4)
    np.testing.assert_allclose(terms.weights[terms.forms], [word.weight for word in words], atol=1e-5)


def context(parts, number):
    """Return the words of a part's context: those before it, and those after it."""
    before, after = ([word for part in side for word in part] for side in (parts[:number], parts[number + 1 :]))
    return before[-CONTEXT_WORDS:], after[:CONTEXT_WORDS]


def by_stem(words):
    return {word.stem: [each for each in words if each.stem == word.stem] for word in words}


def slow_layout(prose, edges, number, parts):
    words, length = prose.words, len(parts[number])
    own = [at for at, start in enumerate(words.starts) if edges[number] <= start < edges[number + 1]]
    numerals = sum(words.kinds[at] == DIGIT for at in own)
    questions = sum(prose.text[words.starts[at]] in "?？" for at in own)
    shares = [each / (len(own) + 1) for each in (length, numerals, questions)]
    return [log1p(length), log1p(sum(map(len, context(parts, number)))), 0 < number == len(parts) - 1, *shares]


def slow_frequencies(parts, number):
    """Return the features of each stem in one part that count its uses."""
    part, sides, found = parts[number], context(parts, number), {}
    length = len(part) + sum(map(len, sides))
    for stem, uses in by_stem(part).items():
        before, after = (sum(word.stem == stem for word in side) for side in sides)
        count, elsewhere = len(uses), before + after
        salience = log1p(count) * uses[0].rarity * count / (count + elsewhere / 2)
        shares = [count / (count + elsewhere), log(count / len(part)), log((elsewhere + 0.5) / length)]
        found[stem] = [log(count), *shares, salience, log1p(before), log1p(after)]
    highest = max((row[4] for row in found.values()), default=1)
    return {stem: [*row[:4], row[4] / highest, *row[5:]] for stem, row in found.items()}


def slow_cell(words, parts, number, uses):
    """Return the features of one stem in one part, from its positions up to the cosines."""
    part, previous, places = parts[number], context(parts, number)[0], {word.at for word in words}
    start, first, last = part[0], uses[0], uses[-1]
    opening = [word for word in uses if word.index - start.index < 30]
    return [
        log1p(first.index - start.index),
        (first.index - start.index) / len(part),
        (last.index - start.index) / len(part),
        np.mean([word.index - start.index for word in uses]) / len(part),
        log1p(first.sentence - start.sentence),
        log1p(first.block - start.block),
        log1p(last.block - first.block),
        log1p(sum(word.sentence == first.sentence for word in words[: first.index])),
        log1p(len(opening)),
        log1p(sum(word.stem == first.stem for word in previous[-15:])),
        log1p(first.asked - start.asked),
        log1p(sum(word.in_question and word.asked == start.asked for word in uses)),
        first.in_question,
        log1p(sum(word.in_question for word in opening)),
        sqrt(sum(word.announced for word in opening)),
        sqrt(sum(word.announced for word in uses)),
        first.context,
        sum(word.context for word in uses) / sqrt(len(uses)),
        *(np.mean([word.at + step in places for word in uses]) for step in (-1, 1)),
        *(np.mean([word.tag == tag for word in uses]) for tag in (NOUN, NAME, ADJECTIVE, VERB)),
        np.mean([word.has_capital for word in uses]),
    ]


@pytest.mark.parametrize(
    "cuts", [[], [0.5], [0.2, 0.2, 0.4, 0.6, 0.8]], ids=["one part", "two parts", "an empty part and far ones"]
)
def test_the_features_of_parts_equal_plain_loops(terms, cuts):
    edges = (np.array([0, *cuts, 1]) * len(terms.prose.text)).astype(np.int32)
    words, numbers = content_words(terms.prose), range(len(edges) - 1)
    parts = [[word for word in words if edges[at] <= word.start < edges[at + 1]] for at in numbers]
    meanings = np.zeros((len(parts), terms.vectors.shape[1]))
    for number, part in enumerate(parts):
        for uses in by_stem(part).values():
            meanings[number] += sqrt(len(uses)) * uses[0].weight * uses[0].vector
        meanings[number] = unit(meanings[number])
    part_rows, firsts, cell_rows = [], [], []
    for number, (part, meaning) in enumerate(zip(parts, meanings, strict=True)):
        outside, (before, after) = np.zeros_like(meaning), context(parts, number)
        for form, count in Counter(terms.forms[word.index] for word in before + after).items():
            outside += sqrt(count) * terms.weights[form] * terms.vectors[form]
        layout, around = slow_layout(terms.prose, edges, number, parts), unit(meaning + unit(outside))
        distinctive = unit(meaning - (meaning @ around) * around) * (len(parts) > 1)
        part_rows.append([*layout, *meaning, *distinctive])
        frequencies = slow_frequencies(parts, number)
        for uses in sorted(by_stem(part).values(), key=lambda uses: terms.of_word[uses[0].index]):
            first = uses[0]
            cosines = [first.vector @ each for each in (meaning, distinctive, around)]
            firsts.append(first.index)
            cell_rows.append(
                [*frequencies[first.stem], *slow_cell(words, parts, number, uses), *cosines, *layout, *first.row]
            )

    found = part_features(terms, edges)
    assert found.parts.tolist() == [number for number in numbers for _ in parts[number]]
    assert found.cell_firsts.tolist() == firsts
    np.testing.assert_allclose(found.part_rows, part_rows, atol=1e-4)
    np.testing.assert_allclose(found.cell_rows, cell_rows, atol=1e-4)
