from collections import Counter
from itertools import combinations

import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from spacy_topicseg import TopicsegError
from spacy_topicseg.cli.mine_cues import mine_cues
from spacy_topicseg.papers.cues import apriori, mining
from spacy_topicseg.papers.cues.file import Cue, format_cues, parse_cues, read_cues
from spacy_topicseg.papers.cues.matching import CueMatcher
from spacy_topicseg.training.corpora.labelling import Passage, record_from_passages
from spacy_topicseg.training.corpora.record import write_records

HEADER = "# spacy-topicseg cues, format 1\n"


def record(*paragraphs):
    """A paragraph that begins with # starts a topic."""
    passages = []
    for text in paragraphs:
        passages += [Passage("", "heading", 1)] * text.startswith("#") + [Passage(text.lstrip("#"))]
    return record_from_passages(passages, "", "")


def brute_force(documents, minsup, maxlen):
    counts = Counter()
    for words in documents:
        counts.update({each for length in range(1, maxlen + 1) for each in combinations(words, length)})
    return {phrases: count for phrases, count in counts.items() if count >= minsup}


def mine(records, *settings):
    return mining.mine([(each.document, [mark.start for mark in each.boundaries]) for each in records], *settings)


paragraphs = st.tuples(st.sampled_from("abcd"), st.sampled_from("abc"))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.lists(paragraphs, min_size=2, max_size=7), min_size=1, max_size=7), st.integers(1, 4), st.integers(1, 5)
)
def test_miner_agrees_with_brute_force(documents, minsup, maxlen):
    records = [record(*(f"#{first} and {last}." for first, last in document)) for document in documents]
    cues = mine(records, minsup, maxlen)
    for at, side in enumerate(("prefix", "suffix")):
        wanted = brute_force([[pair[at] for pair in document] for document in documents], minsup, maxlen)
        assert sorted((cue.phrases, cue.support) for cue in cues if cue.side == side) == sorted(wanted.items())
    assert parse_cues(format_cues(cues), "") == cues


def test_only_pairs_that_share_enough_documents_are_candidates():
    level = dict(apriori.frequent_sequences(apriori.index_places(["ab", "ab", "cb", "c"]), 2, 1))
    assert {first + second for first, second in apriori.candidates(level, 2)} == set(
        map(tuple, ["aa", "ab", "ba", "bb", "cc"])
    )


def test_a_title_line_is_a_paragraph_of_its_own_as_it_is_to_the_network():
    body = "Bees fly far from home. They dance, and they make honey from nectar."
    cues = mine([record(body, "#Further Reading", body)] * 3, 3, 1)
    assert Cue("suffix", 3, 1.0, ("reading",)) in cues


def test_finds_ordered_chinese_cues_and_their_start_rates():
    records = [
        record(
            lead,
            "#一、准备材料的介绍",
            "首先，洗干净。",
            "#（二）做法介绍。",
            "其次，切好。",
            "最后，下锅。",
            "#三、保存",
        )
        for lead in ("本文讲做菜。", "一个人也能做。", "今天做鱼。")
    ]
    cues = {(cue.side, " ".join(cue.phrases)): cue[1:3] for cue in mine(records)}
    assert cues["prefix", "一 二 三"] == cues["suffix", "介绍 介绍"] == (3, 1.0)
    assert cues["prefix", "首先 其次 最后"] == (3, 0.0)
    assert cues["prefix", "一 首先"] == (3, 0.5)
    assert ("prefix", "二 一") not in cues
    assert mine(records)[0].start_rate == 1


@pytest.mark.parametrize(
    ("line", "texts", "marked"),
    [
        ("prefix 3 1 1. > 2.", ["2. b", "1. a", "x", "2) b", "1. a", "2. b", "1. a"], [1, 3, 4, 5]),
        ("prefix 3 1 first > second", ["Second, b", "First, a"], None),
        ("prefix 3 1 In conclusion", ["In short", "“In conclusion, no.”", "In conclusions"], [1]),
        ("suffix 3 1 as follows", ["It follows.", "It is as follows:"], [1]),
        ("prefix 3 1 注意事项", ["注意安全", "注意事项：别烫着"], [1]),
        ("prefix 3 1 一", ["一个人", "一、开始", "……"], [1]),
    ],
)
def test_matching(line, texts, marked):
    matcher = CueMatcher(parse_cues(HEADER + line, ""))
    assert [found for _, found in matcher.find(texts)] == ([marked] if marked else [])
    assert matcher.features(texts).any(axis=1).nonzero()[0].tolist() == (marked or [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reads_a_file_as_an_editor_saves_it(tmp_path, encoding):
    text = HEADER + "\n# mine\n  prefix  12  0.5  首先>其次 \n"
    (tmp_path / "cues").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_cues(tmp_path / "cues") == [Cue("prefix", 12, 0.5, ("首先", "其次"))]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("prefix 3 1 a", "not a cue file"),
        (HEADER.replace("1", "2"), "newer"),
        (HEADER + "prefix a > b", "line 2: expected"),
        (HEADER + "middle 3 1 a", "prefix or suffix"),
        (HEADER + "prefix 3 nan a", "from 0 to 1"),
        (HEADER + "prefix 3 1 a > > b", "1 to 4 words"),
        (HEADER + "prefix 3 1 a b c d e", "1 to 4 words"),
    ],
)
def test_bad_files(text, message):
    with pytest.raises(TopicsegError, match=message):
        parse_cues(text, "cues.tsv")


def test_refusals(monkeypatch):
    with pytest.raises(TopicsegError, match="no document has a topic boundary"):
        mine([record("a", "b"), record()])
    monkeypatch.setattr(apriori, "MOST_SEQUENCES", 20)
    with pytest.raises(TopicsegError, match="raise minsup"):
        mine([record("a", "#b", *"cdefgh")], 1, 5)


def test_command_mines_training_documents_only(tmp_path):
    app = typer.Typer()
    app.command()(mine_cues)
    arguments = [str(tmp_path), str(tmp_path / "cues.tsv"), "--minsup", "2", "--maxlen", "1"]
    write_records(tmp_path / "dev.jsonl", [record("Held", "#Out")] * 2)
    assert "training documents only" in str(CliRunner().invoke(app, arguments).exception)
    write_records(tmp_path / "train.jsonl", [record("First", "#Second")] * 2)
    assert CliRunner().invoke(app, arguments).exit_code == 0
    assert {cue.phrases for cue in read_cues(tmp_path / "cues.tsv")} == {("first",), ("second",)}
