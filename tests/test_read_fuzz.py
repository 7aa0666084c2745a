"""Whatever a file holds, reading it gives a sound document or a one-line error."""

import re
from itertools import pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from spacy_topicseg.readers.files import read_all
from spacy_topicseg.readers.markdown import parse_markdown
from spacy_topicseg.readers.pdf.layout import join_lines
from spacy_topicseg.readers.pdf.lines import Line

COMMON = "\n¦\n\n¦\r\n¦\r¦ ¦    ¦\t¦word¦蜜蜂。¦1¦\ufeff¦\xa0¦\u3000¦\f¦\0¦é"
PIECES = {
    "mdx": "<A>¦</A>¦<A b={¦}¦/>¦<div>¦# ¦> ¦- ¦```¦!!! a¦:::¦:::a¦[[¦]]¦|¦==¦%%¦import 'a'¦export {¦:   ¦![a](u)¦===",
    "rst": "===¦---¦.. ¦.. note::¦.. code::¦::¦>>> ¦+--+¦== ==¦`¦:a:`¦<u>¦*¦- ¦:b: ",
    "tex": r"\section{¦\title{¦{¦}¦[¦]¦\¦%¦$¦\[¦\item¦\begin{document}¦\end{document}¦\begin{verbatim}¦\end{verbatim}",
    "py": "import a¦import (¦)¦a = 1¦# ¦def a():",
    "md": "# ¦## ¦> ¦- ¦1. ¦```¦~~~¦`¦*¦**¦_¦[¦](u)¦]¦![¦[a]: u¦<p>¦</p>¦<!--¦-->¦---¦===¦a: b¦\\¦<h2>¦</h2>¦|¦|-|-|",
    "html": "<p>¦</p>¦<h1>¦</h1>¦<h2>¦<div>¦</div>¦<b>¦<a href=u>¦</a>¦<br>¦<pre>¦</pre>¦<li>¦<table>¦<tr>¦<td>¦<nav>¦"
    '<title>¦</title>¦<body>¦<article>¦<sup>¦<o:p>¦<x a"=>¦&#1;¦&#xd800;¦<!--¦<frameset>¦<i hidden>',
    "vtt": "\n00:01.000 --> 00:02.000\n¦\n0:00:03,5 --> 0:00:01,0\n¦-->¦>>¦- ¦<v A>¦<c>¦<¦NOTE ¦ANN: ¦&gt;¦&#0;",
    "eml": "From: a\nDate: ¦Subject: ¦To: <¦=?utf-8?q?¦=?x?b?¦=0A¦=FF¦?=¦+99999999999999999999¦\nContent-Type: ¦;¦"
    "text/html¦multipart/alternative; boundary=b\n\n--b\n¦\n--b\n¦message/rfc822¦; charset=¦; name*=x''%¦; name*0=",
    "jsonl": '{"text": "a"}¦{¦}¦[¦]¦"text":¦"id":¦"\\ud800"¦,¦null¦1e999¦"segments":¦{"start":0.5,"end":1,"text":"a"}',
}
# A sound start of each format. Whatever follows, its words must be read.
STARTS = {
    **dict.fromkeys(("mdx", "rst", "tex", "py"), "Honey keeps.\n\n"),
    "md": "Honey keeps.\n\n",
    "html": "<html><body><p>Honey keeps.</p>",
    "vtt": "WEBVTT\n\n00:00.000 --> 00:01.000\nHoney keeps.\n\n",
    "eml": "From: a\nTo: b\n\nHoney keeps.\n",
    "jsonl": '{"text": "Honey keeps."}\n',
}
fuzz = settings(derandomize=True, deadline=None, database=None, max_examples=200)


def soup(suffix):
    return st.lists(st.sampled_from(f"{COMMON}¦{PIECES[suffix]}".split("¦")), max_size=40).map("".join)


def check(document):
    for ranges in (document.blocks, document.links, document.bold, document.italics, document.markup):
        edges = [0, *(edge for found in ranges for edge in found[:2]), len(document.text)]
        assert edges == sorted(edges)
        assert all(found[0] < found[1] for found in ranges)
    assert all(document.text[block.start : block.end].strip() for block in document.blocks)
    assert all(a.start < b.start < len(document.text) for a, b in pairwise(document.times))
    assert all(timing.start_time <= timing.end_time for timing in document.times)


def check_file(path, data, **options):
    path.write_bytes(data)
    errors = []
    documents = list(read_all(path, on_error=errors.append, **options))
    for document in documents:
        check(document)
    assert all(path.name in str(error) and "\n" not in str(error) for error in errors)
    assert not any("unexpected" in str(error) for error in errors)
    assert documents or errors or not re.search(rb"\w", data)  # never nothing, without a word
    return documents


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@pytest.mark.parametrize("suffix", PIECES)
@fuzz
@given(data=st.data())
def test_any_mix_of_a_formats_pieces(folder, suffix, data):
    start = "From: a\nTo: b\n" * (suffix == "eml")
    check_file(folder / f"a.{suffix}", (start + data.draw(soup(suffix))).encode())


@pytest.mark.parametrize("suffix", PIECES)
@fuzz
@given(data=st.data())
def test_a_sound_start_is_read_whatever_follows(folder, suffix, data):
    text = STARTS[suffix] + data.draw(soup(suffix)).replace("\0", "")  # NUL makes it a binary file
    assert "Honey keeps." in check_file(folder / f"a.{suffix}", text.encode(), whole_page=True)[0].text


@fuzz
@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b'{"text": "', b"WEBVTT\n", b"<html>"]), st.binary())
def test_any_bytes(folder, start, data):
    check_file(folder / "bytes", start + data)


@fuzz
@given(soup("md"))
@example("\u3000\n===\n> \f")
def test_every_word_of_markdown_is_in_a_block_or_in_markup(text):
    document = parse_markdown(text)
    check(document)
    covered = {index for found in (*document.blocks, *document.markup) for index in range(*found[:2])}
    assert document.text == text
    assert all(index in covered for index, char in enumerate(text) if char.isalpha())


PLACE = st.integers(0, 60)
LINES = st.builds(Line, st.sampled_from(["a-", "-", "B.", "• c", "7", "蜂"]), PLACE, PLACE, PLACE, PLACE, st.booleans())


@fuzz
@given(st.lists(st.lists(LINES, max_size=6), max_size=4))
def test_any_lines_on_pdf_pages(pages):
    document = join_lines(pages, "")
    check(document)
    assert not document.text or (len(document.pages) == len(pages) and sorted(document.pages) == list(document.pages))
