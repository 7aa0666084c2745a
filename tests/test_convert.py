import gzip
import json
import random

import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from spacy_topicseg.cli.convert import convert
from spacy_topicseg.core.errors import TopicsegError
from spacy_topicseg.readers.markdown import parse_markdown
from spacy_topicseg.training.corpora.labelled import read_labelled
from spacy_topicseg.training.corpora.labelling import record_from_headings
from spacy_topicseg.training.corpora.record import read_records, write_records

GUIDE = """---
author: nobody
---
# Tea

Tea is a **drink** made
from [leaves](https://example.org/leaves), served in a café.

## Growing

### Soil

- It likes *acid* soil.
- It needs rain.

### Picking

```sh
# not a heading
pick --all
```

## Empty

## Brewing

> Use hot water.
"""
CHINESE = "# 茶\n\n茶是一种常见的饮料，\n人们每天都喝。\n\n## 种植\n\n茶树喜欢温暖的气候和充足的雨水。\n"
WIKI_727K = """========,1,preface.
One is first.
Two is ***formula*** next.
========,2,History.
========,3,Early days.
Three.
***LIST***.
========,3,Later.
Four.
"""
CHOI = "==========\nOne . \nTwo . \n==========\nThree . \n==========\n"


def sections(record):
    """The depth, heading and first word of each section after the lead."""
    return [(depth, heading, record.document.text[start:].split()[0]) for start, depth, heading in record.boundaries]


def read_one(tmp_path, content, name="data", encoding=None):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (record,) = read_labelled(tmp_path / name, encoding=encoding)
    return record


def run(*arguments):
    app = typer.Typer()
    app.command()(convert)
    return CliRunner().invoke(app, list(map(str, arguments)))


def article(seed):
    words = ["tea", "rain", "stone", "river", "salt", "wind", "bread", "iron"]
    choose = random.Random(seed).choices
    parts = [" ".join(" ".join(choose(words, k=8)).capitalize() + "." for _ in range(8)) for _ in range(3)]
    return "# Title\n\n{}\n\n## First\n\n{}\n\n## Second\n\n{}\n".format(*parts)


def folder(path, count):
    path.mkdir()
    for number in range(count):
        (path / f"{number}.md").write_text(article(number))
    return path


def ids(corpus):
    return {
        name: {record.document.id for record in read_records(corpus / f"{name}.jsonl")}
        for name in ("train", "dev", "test")
    }


def test_markdown_becomes_clean_prose_with_its_headings_as_labels(tmp_path):
    record = read_one(tmp_path, GUIDE, "tea.md")
    document = record.document
    assert [(block.kind, document.text[block.start : block.end]) for block in document.blocks] == [
        ("paragraph", "Tea is a drink made from leaves, served in a café."),
        ("item", "It likes acid soil."),
        ("item", "It needs rain."),
        ("code", "# not a heading\npick --all"),
        ("paragraph", "Use hot water."),
    ]
    assert sections(record) == [(1, "Growing", "It"), (2, "Picking", "#"), (1, "Brewing", "Use")]
    marked = [document.text[start:end] for start, end in (*document.bold, *document.links, *document.italics)]
    assert marked == ["drink", "leaves", "acid"]


@pytest.mark.parametrize(
    ("markdown", "depths"),
    [
        ("a\n### x\nb\n#### y\nc\n### z\nd", [1, 2, 1]),
        ("# x\na\n# y\nb\n## z\nc", [1, 2]),
        ("a\n## x\nb", [1]),
        ("a\n## x\nb\n### y\nc", [1, 2]),
        ("## title\na\n### x\nb\n### y\nc", [1, 1]),
        ("# title\na", []),
    ],
)
def test_depth_is_ranked_within_the_document(markdown, depths):
    assert [boundary.depth for boundary in record_from_headings(parse_markdown(markdown)).boundaries] == depths


def test_a_notebook_is_labelled_by_its_headings(tmp_path):
    cells = [{"cell_type": "markdown", "source": f"# {name}\n\nThey fly all day."} for name in ("Bees", "Wasps")]
    (tmp_path / "a.ipynb").write_text(json.dumps({"nbformat": 4, "cells": cells}))
    [record] = read_labelled(tmp_path)
    assert [each.heading for each in record.boundaries] == ["Wasps"]


def test_html(tmp_path):
    page = "<html><body><h1>Tea</h1><p>Lead.</p><h2>A</h2><p>One.</p><h3>B</h3><p>Two.</p></body></html>"
    assert sections(read_one(tmp_path, page)) == [(1, "A", "One."), (2, "B", "Two.")]


def test_wiki_727k_and_choi(tmp_path):
    wiki, choi = read_one(tmp_path, WIKI_727K), read_one(tmp_path, CHOI)
    assert wiki.document.text == "One is first.\nTwo is next.\nThree.\nFour."
    assert sections(wiki) == [(1, "History", "Three."), (2, "Later", "Four.")]
    assert choi.document.text == "One .\nTwo .\nThree ."
    assert sections(choi) == [(1, "", "Three")]


TEXT = "One. Two. Three."
SUBTOPICS = [{"start": 5, "end": 10}, {"start": 10, "end": 16}]


@pytest.mark.parametrize(
    ("row", "text", "depths"),
    [
        ({"text": "One.\n## A\nTwo.\n### B\nThree."}, "One.\n\nTwo.\n\nThree.", [1, 2]),
        ({"text": TEXT, "boundaries": [0, 10, 4, 5, 16]}, TEXT, [1, 1]),
        ({"text": TEXT, "boundaries": [[5, 1], [10, 2]]}, TEXT, [1, 2]),
        ({"text": TEXT, "topics": [{"start": 0, "subtopics": []}, {"start": 5, "subtopics": SUBTOPICS}]}, TEXT, [1, 2]),
        ({"segments": ["One.", "Two. ", "", "Three."]}, TEXT, [1, 1]),
        ({"segments": ["One.\n\nMore.", "Two.", "Three."]}, "One.\n\nMore.\n\nTwo.\n\nThree.", [1, 1]),
        ({"units": TEXT.split(), "starts": [0, 1], "substarts": [0, 1, 2]}, "One.\n\nTwo.\n\nThree.", [1, 2]),
        ({"units": TEXT.split(), "starts": [1, 2], "unit": "sentence"}, "One.\nTwo.\nThree.", [1, 1]),
    ],
)
def test_each_form_of_row(tmp_path, row, text, depths):
    record = read_one(tmp_path, json.dumps(row))
    assert record.document.text == text
    assert [(depth, word) for depth, _, word in sections(record)] == list(zip(depths, ["Two.", "Three."], strict=True))
    assert read_one(tmp_path, json.dumps([row], indent=2)) == record
    assert read_one(tmp_path, gzip.compress(json.dumps(row).encode())) == record


def test_a_corpus_file_is_read_as_it_was_written(tmp_path):
    turns = read_one(tmp_path, json.dumps({"units": ["hi", "so"], "starts": [1], "unit": "turn"}))
    records = [read_one(tmp_path, GUIDE, "tea.md"), turns]
    write_records(tmp_path / "corpus.jsonl", records)
    assert list(read_labelled(tmp_path / "corpus.jsonl")) == records
    assert turns.spoken


def test_a_document_labelled_as_one_topic_is_read_but_one_without_headings_is_not(tmp_path):
    rows = [{"id": "one", "text": TEXT, "boundaries": []}, {"id": "plain", "text": TEXT, "topics": ["a tag"]}]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert [record.document.id for record in read_labelled(tmp_path)] == ["one"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "text", "legacy"),
    [
        ("a.md", GUIDE, "cp1252"),
        ("a.md", CHINESE, "gbk"),
        ("a.html", "<h1>T</h1>\n<p>A café\nhere.</p>\n<h2>A</h2>\n<pre>a\nb</pre>\n", "cp1252"),
        ("a.jsonl", json.dumps({"text": CHINESE}, ensure_ascii=False) + "\n", "gb18030"),
        ("a", WIKI_727K.replace("One", "Café"), "cp1252"),
        ("a.ref", CHOI, "ascii"),
    ],
)
def test_line_ends_and_encodings_do_not_change_a_record(tmp_path, name, text, legacy, line_end):
    expected = read_one(tmp_path, text, name)
    for encoding in ("utf-8", "utf-8-sig", "utf-16", legacy):
        given = encoding if encoding in ("cp1252", "gb18030") else None  # one accent tells nothing, and JSON is UTF-8
        assert read_one(tmp_path, text.replace("\n", line_end).encode(encoding), name, given) == expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": ', "bad JSON"),
        ("[" * 100_000, "the JSON is nested too deeply"),
        ("3", "expected a JSON object"),
        ('{"body": "a"}', "its fields are ['body']"),
        ('{"text": "abc", "boundaries": [9]}', "boundary 9 is outside"),
        ('{"text": "abc", "boundaries": [true]}', "whole numbers"),
        ('{"text": "abc", "boundaries": "1"}', "must be a list"),
        ('{"segments": [1]}', "list of strings"),
        ('{"units": ["a"], "starts": [3]}', "start 3 is outside"),
        ('{"units": ["A.", "B."], "starts": [1], "unit": "sentences"}', '"unit" must be one of'),
        ('{"format": 99, "layout": {}, "boundaries": []}', "newer than this release"),
        ('{"format": 1, "text": "a", "layout": 3, "boundaries": []}', "damaged"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_row_is_named_and_the_others_are_read(tmp_path, line, cause):
    good = json.dumps({"segments": ["One.", "Two."]})
    (tmp_path / "rows.jsonl").write_text(f"{good}\n{line}\n{good}\n")
    skipped = []
    assert len(list(read_labelled(tmp_path, skipped.append))) == 2
    (message,) = map(str, skipped)
    assert message.startswith("rows.jsonl, line 2: ") and cause in message
    with pytest.raises(TopicsegError):
        list(read_labelled(tmp_path))


PIECES = [
    "# ",
    "### ",
    "\n",
    "\n\n",
    "\r\n",
    "word ",
    "茶",
    "**",
    "*",
    "- ",
    "> ",
    "```",
    "[a](b)",
    "    ",
    "===",
    "<b>",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_markdown_gives_a_well_formed_record(markdown):
    record = record_from_headings(parse_markdown(markdown))
    document = record.document
    texts = [document.text[block.start : block.end] for block in document.blocks]
    assert "\n\n".join(texts) == document.text
    assert all(text and text == text.strip() for text in texts)
    starts = [boundary.start for boundary in record.boundaries]
    assert starts == sorted(set(starts) & {block.start for block in document.blocks[1:]})
    assert all(0 <= a < b <= len(document.text) for a, b in (*document.links, *document.bold, *document.italics))


@pytest.mark.parametrize(("count", "sizes"), [(2, [1, 1, 0]), (3, [1, 1, 1]), (30, [21, 3, 6])])
def test_the_split_has_the_shares_asked_for_and_a_dev_set(tmp_path, count, sizes):
    assert run(folder(tmp_path / "docs", count), tmp_path / "corpus").exit_code == 0
    parts = ids(tmp_path / "corpus").values()
    assert list(map(len, parts)) == sizes
    assert len(set().union(*parts)) == count


def test_converting_again_gives_the_same_files_even_inside_the_source(tmp_path):
    docs = folder(tmp_path / "docs", 10)
    run(docs, tmp_path / "first")
    run(docs, docs / "corpus")
    assert "skipped" not in run(docs, docs / "corpus").output
    assert all(file.read_bytes() == (docs / "corpus" / file.name).read_bytes() for file in tmp_path.glob("first/*"))


def test_copies_are_dropped_and_versions_stay_together(tmp_path):
    docs = folder(tmp_path / "docs", 10)
    for number in range(10):
        (docs / f"{number}-edited.md").write_text(article(number) + "\nOne more sentence.\n")
    (docs / "copy.md").write_text(article(0).upper())
    assert "skipped copy.md: the same text as 0.md" in run(docs, tmp_path / "corpus").stderr
    for part in ids(tmp_path / "corpus").values():
        assert len(part) == 2 * len({id[0] for id in part}) > 0


def test_skips_are_reported_and_only_damage_fails_the_command(tmp_path):
    docs = folder(tmp_path / "docs", 4)
    (docs / "flat.md").write_text("No headings here.")
    (docs / "logo.png").write_bytes(b"\x89PNG")
    result = run(docs, tmp_path / "corpus")
    assert result.exit_code == 0
    assert "flat.md: no heading" in result.stderr and "logo.png: not a document" in result.stderr
    (docs / "broken.md").write_bytes(bytes(range(256)) * 4)
    (docs / "cut.jsonl.gz").write_bytes(gzip.compress(b'{"text": "a"}')[:-9])
    result = run(docs, tmp_path / "again")
    assert "2 of the inputs could not be read" in str(result.exception)
    assert "broken.md: " in result.stderr and "cut.jsonl.gz: " in result.stderr
    assert ids(tmp_path / "again") == ids(tmp_path / "corpus")


def test_documents_without_boundaries_need_the_flag(tmp_path):
    (tmp_path / "rows.jsonl").write_text("".join(f'{{"text": "Note {number}."}}\n' for number in range(10)))
    assert "no boundaries" in str(run(tmp_path / "rows.jsonl", tmp_path / "corpus").exception)
    assert not (tmp_path / "corpus").exists()
    assert run(tmp_path / "rows.jsonl", tmp_path / "corpus", "--unlabelled").exit_code == 0
    assert [len(part) for part in ids(tmp_path / "corpus").values()] == [7, 1, 2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["docs/0.md", "out"], "dev set would be empty"),
        (["docs", "out", "--dev", "0"], "dev set would be empty"),
        (["docs", "out", "--test", "20"], "are shares"),
        (["docs", "out", "--encoding", "nonsense"], "unknown encoding"),
        (["missing", "out"], "no such file"),
        (["docs", "docs"], "overwrite its source"),
        (["docs", "docs/0.md"], "must be a folder"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    folder(tmp_path / "docs", 3)
    error = run(*arguments).exception
    assert isinstance(error, TopicsegError) and cause in str(error)
    assert not list(tmp_path.rglob("*.jsonl"))
