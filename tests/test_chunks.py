import dataclasses
import math
import pickle
import zlib
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_topicseg import Document, TopicsegError, chunk, read, segment
from spacy_topicseg.api import analyze
from spacy_topicseg.core.document import Block, Timing
from spacy_topicseg.outputs.chunks import Limits, cut_chunks
from spacy_topicseg.readers.markdown import parse_markdown

EXAMPLES = Path(__file__).parents[1] / "assets" / "examples"
ENGLISH, CHINESE = ((EXAMPLES / name).read_text(encoding="utf-8") for name in ("en.txt", "zh.txt"))
CODE = "```python\n" + "".join(f"total_{n} = price * {n} + tax\n" for n in range(8)) + "```"
TABLE = "| part | price |\n|---|---|\n" + "\n".join(f"| bolt {n} | {n}.50 |" for n in range(10))

# None counts a single character above 4, so that a maximum of 5 can always be met.
COUNTERS = {
    "characters": len,
    "words": lambda text: len(text.split()),
    "bytes": lambda text: len(text.encode("utf-8", "replace")),
    "rounded down": lambda text: len(text) // 4,
    "with special tokens": lambda text: 2 + math.ceil(len(text) / 3),
    "distinct words": lambda text: len(set(text.split())),
    "faster than the length": lambda text: int(len(text) ** 1.5),
    "erratic": lambda text: zlib.crc32(text.encode("utf-8", "replace")) % (3 * len(text) + 1),
}
FRAGMENTS = [
    *(
        "Bees make honey. ",
        "and then ",
        "蜜蜂采集花蜜。",
        "然后我们",
        "3,141.59 ",
        "https://example.org/a?b=c ",
        "x" * 70,
    ),
    *(
        "\n",
        "\r\n",
        "\n\n",
        " " * 30,
        "\n\n## Hives\n\n",
        "\n- item\n",
        f"\n\n{CODE}\n\n",
        "👩‍👩‍👧",
        "e\u0301",
        "\ud83d",
        "\0",
    ),
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=12), max_size=30).map("".join)


def cuts(chunks):
    return [each.start for each in chunks[1:]]


def first_choices(outline, piece):
    """The best titles of the subtopics that a chunk has text of."""
    inside = (at for at, each in enumerate(outline.subtopics) if each.start < piece.end and each.end > piece.start)
    return [outline.label(1, at).first_choice for at in inside]


@settings(derandomize=True, max_examples=250, deadline=None)
@given(TEXTS, st.integers(5, 150), st.sampled_from(sorted(COUNTERS)), st.booleans(), st.booleans(), st.data())
def test_the_maximum_holds_and_nothing_is_lost(text, maximum, counter, markdown, prefixed, data):
    count = COUNTERS[counter]
    minimum = data.draw(st.just(0) | st.integers(0, maximum))
    overlap = data.draw(st.just(0) | st.integers(0, maximum - 3))
    source = parse_markdown(text) if markdown else text
    chunks = chunk(source, maximum, min_size=minimum, overlap=overlap, tokenizer=count, prefix_titles=prefixed)

    if not segment(source):
        assert chunks == []
        return
    assert (chunks[0].start, chunks[-1].end) == (0, len(text))
    outline = analyze(source).outline()
    for each in chunks:
        assert each.size == count(each.text) <= maximum
        paths = [" > ".join(each.headings)] if each.headings else first_choices(outline, each)
        prefixes = {"", *(f"{path}\n\n" for path in paths if prefixed)}
        assert each.text in {prefix + text[each.start : each.end] for prefix in prefixes}
    for before, after in pairwise(chunks):
        assert before.start < after.start <= before.end < after.end
        assert count(text[after.start : before.end]) - count("") <= overlap
    if not overlap and not prefixed:
        assert "".join(each.text for each in chunks) == text


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.sampled_from([ENGLISH, CHINESE]),
    st.integers(60, 400),
    st.sampled_from(["characters", "bytes", "rounded down", "with special tokens"]),
    st.integers(0, 15),
    st.booleans(),
)
def test_a_minimum_of_up_to_half_the_maximum_is_met(text, maximum, counter, overlap, prefixed):
    chunks = chunk(
        text, maximum, min_size=maximum // 2, overlap=overlap, tokenizer=COUNTERS[counter], prefix_titles=prefixed
    )
    assert all(maximum // 2 <= each.size <= maximum for each in chunks)


@pytest.mark.parametrize("text", [ENGLISH, CHINESE], ids=["en", "zh"])
@pytest.mark.parametrize("granularity", [0.2, 0.9])
def test_chunks_are_the_subtopics_when_these_fit(text, granularity):
    topics = segment(text, granularity=granularity)
    expected = [
        (sub.start, sub.end, list(dict.fromkeys([topic.title, sub.title])))
        for topic in topics
        for sub in topic.subtopics
    ]
    assert [
        (each.start, each.end, each.titles) for each in chunk(text, 10**6, min_size=0, granularity=granularity)
    ] == expected
    assert {start for start, _, _ in expected} <= {
        each.start for each in chunk(text, 300, min_size=0, granularity=granularity)
    }


@pytest.mark.parametrize("seed", range(5))
def test_a_stretch_without_a_boundary_is_cut_at_its_likeliest_places(seed):
    sentence = "The river runs on. "
    chances = np.random.default_rng(seed).uniform(0.001, 0.03, 12)
    analysis = dataclasses.replace(analyze(sentence * 12), probabilities=np.stack([chances, chances], axis=1))
    assert len(analysis.topics()[0].subtopics) == len(analysis.topics()) == 1

    feasible = [
        places for n in range(12) for places in combinations(range(1, 12), n) if max(np.diff([0, *places, 12])) <= 4
    ]
    likeliest = max(feasible, key=lambda places: chances[list(places)].prod())
    assert cuts(cut_chunks(analysis, Limits(4 * len(sentence), 0, 0), len)) == [at * len(sentence) for at in likeliest]


def test_an_early_likely_cut_is_passed_over_when_the_whole_gains():
    chances = np.array([1, 1e-3, 0.03, 0.02, 1e-3, 1e-3])
    analysis = dataclasses.replace(analyze("The river runs on. " * 6), probabilities=np.stack([chances] * 2, axis=1))
    assert cuts(cut_chunks(analysis, Limits(57, 0, 0), len)) == [57]


@pytest.mark.parametrize("block", [CODE, TABLE], ids=["code", "table"])
@pytest.mark.parametrize("options", [{}, {"min_size": 150}, {"overlap": 60}])
@pytest.mark.parametrize("spare", [0, 1, 40])
def test_a_block_that_fits_stays_whole(block, options, spare):
    text = f"Prices change often. Here is a list.\n\n{block}\n\nThat is all for now. Ask us for more.\n"
    chunks = chunk(parse_markdown(text), len(block) + spare, **options)
    inside = range(text.index(block) + 1, text.index(block) + len(block))
    assert any(block in each.text for each in chunks)
    assert not any(each.start in inside or each.end in inside for each in chunks)


def test_a_block_that_does_not_fit_is_cut_at_lines():
    text = "```\n" + "def f(x):\n    return x + 1 + 2 + 3\n" * 30 + "```\n"
    chunks = chunk(parse_markdown(text), 100)
    assert len(chunks) > 10
    assert all(each.text.endswith("\n") for each in chunks)


@pytest.mark.parametrize("maximum", [40, 60, 130, 400])
@pytest.mark.parametrize("options", [{}, {"min_size": 30}, {"overlap": 10}])
def test_a_heading_stays_with_its_text(maximum, options):
    body = "Bees fly from flower to flower and bring back all the nectar that they are able to carry. " * 2
    text = f"# Bees\n\n## Foraging\n\n{body}\n\n## Winter\n\n{body}\n"
    chunks = chunk(parse_markdown(text), maximum, **options)
    assert chunks[0].text.startswith("# Bees\n\n## Foraging\n\nBees")
    assert any(each.text.startswith("## Winter\n\nBees") and each.titles[-1] == "Winter" for each in chunks)


@pytest.mark.parametrize("maximum", [26, 27, 45])
def test_words_numbers_and_urls_that_fit_stay_whole(maximum):
    text = "see https://example.org/a?b=cd or pay 1,234,567.89 to the well-known shop " * 20
    assert all(text[at - 1].isspace() or text[at].isspace() for at in cuts(chunk(text, maximum)))


@pytest.mark.parametrize("words", ["图书馆博物馆电影院", "圖書館博物館電影院"])
def test_chinese_is_cut_between_words(words):
    chunks = chunk(words * 20, 10)
    assert all(at % 3 == 0 for at in cuts(chunks))
    assert len(chunks) >= 20


@pytest.mark.parametrize("grapheme", ["👩‍👩‍👧", "🇳🇿", "e\u0301", "👍🏽", "각"])
def test_graphemes_stay_whole(grapheme):
    chunks = chunk(grapheme * 300, 11)
    assert {piece for each in chunks for piece in regex.findall(r"\X", each.text)} == {grapheme}


def test_characters_are_the_last_resort():
    assert [each.text for each in chunk("👩‍👩‍👧", 1)] == list("👩‍👩‍👧")


@pytest.mark.parametrize("text", ["Bees fly far. " * 15, "word " * 42, "x" * 210])
def test_a_short_last_chunk_is_rebalanced(text):
    assert all(60 <= each.size <= 100 for each in chunk(text, 100, min_size=60))


def test_the_maximum_wins_over_the_minimum():
    assert [each.size for each in chunk("Short.", 100, min_size=90)] == [6]
    sizes = sorted(each.size for each in chunk("word " * 30, 100, min_size=90))
    assert len(sizes) == 2
    assert sizes[0] < 90 <= sizes[1] <= 100


def test_overlap_repeats_whole_words():
    for before, after in pairwise(chunk(ENGLISH, 400, overlap=60)):
        assert 15 <= before.end - after.start <= 60
        assert ENGLISH[after.start - 1].isspace()


def test_an_overlap_below_one_is_a_share():
    assert chunk(ENGLISH, 400, overlap=0.15) == chunk(ENGLISH, 400, overlap=60)
    assert chunk(ENGLISH, 400, overlap=0.001) == chunk(ENGLISH, 400)


def test_titles_in_front_are_counted_and_give_way_to_the_text():
    text = "# Bees\n\n## Life in the hive\n\nWorkers build the comb.\n\n# Wasps\n\nThey hunt.\n"
    document = parse_markdown(text)
    first, second = chunk(document, 200, min_size=0, prefix_titles=True)
    assert first.text == "Bees > Life in the hive\n\n" + text[: first.end]
    assert second.text == "Wasps\n\n# Wasps\n\nThey hunt.\n"
    assert chunk(document, 44, prefix_titles=True)[0].text.startswith("Bees\n\n# Bees")
    assert chunk(document, 8, prefix_titles=True)[0].text.startswith("# Bees")


def test_titles_cost_nothing_until_used(monkeypatch):
    monkeypatch.setattr("spacy_topicseg.topics.outline.label_topics", lambda *_: 1 / 0)
    first = chunk(ENGLISH, 300)[0]
    with pytest.raises(ZeroDivisionError):
        _ = first.titles


def test_pages_and_times():
    text = "Bees make honey. Wasps do not. "
    document = Document(text, blocks=(Block(0, 30),), pages=(0, 17), times=(Timing(0, 1, 2), Timing(17, 5, 8)))
    rows = [each.to_dict() for each in chunk(document, 20)]
    assert [(row["pages"], row["start_time"], row["end_time"]) for row in rows] == [([1], 1, 2), ([2], 5, 8)]
    assert list(chunk(text, 20)[0].to_dict()) == [
        "start",
        "end",
        "text",
        "size",
        "titles",
        "headings",
        "index",
        "lang",
        "topic_start",
        "topic_end",
        "chunk_id",
    ]


def test_chunks_can_be_pickled():
    chunks = chunk(read(EXAMPLES / "guide.md"), 300)
    assert [each.to_dict() for each in pickle.loads(pickle.dumps(chunks))] == [each.to_dict() for each in chunks]


@pytest.mark.parametrize(
    "text", [ENGLISH, "word " * 900, "x" * 5000, "a\n" * 2000], ids=["prose", "words", "x", "lines"]
)
def test_the_counter_reads_the_text_only_a_few_times(text):
    lengths = []
    chunk(text * 5, 200, min_size=50, tokenizer=lambda piece: lengths.append(len(piece)) or len(piece) // 2)
    assert sum(lengths) <= 5 * len(text * 5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_size": 0}, "maximum size must be a whole number of at least 1"),
        ({"max_size": "512"}, "maximum size must be a whole number"),
        ({"max_size": 10, "min_size": 11}, r"minimum size \(11\) is above"),
        ({"max_size": 10, "min_size": -1}, "minimum size must be"),
        ({"max_size": 10, "overlap": 10}, r"overlap \(10\) must be below"),
        ({"max_size": 10, "overlap": 1.5}, "overlap must be a whole number"),
        ({"max_size": 10, "granularity": 2}, "granularity"),
        ({"max_size": 2, "tokenizer": COUNTERS["with special tokens"]}, "leaves no room for text"),
        ({"max_size": 2, "tokenizer": COUNTERS["bytes"]}, "'蜂' at offset 5 alone counts 3"),
        ({"max_size": 10, "tokenizer": str.split}, "must return a count"),
        ({"max_size": 10, "tokenizer": 7}, "not int"),
    ],
)
def test_impossible_settings(options, message):
    with pytest.raises(TopicsegError, match=message):
        chunk("Bees 蜂", **options)
