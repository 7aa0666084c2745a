"""What a chunk knows of its surroundings, and what it does not cut."""

import re

import pytest
import spacy
from spacy.tokens import Span

from spacy_topicseg import chunk, read

SECTIONS = (
    "## Ferries\n\nThey leave at six.\n\n### Fares\n\n#### Children\n\nThey pay half.\n\n## Tides\n\nThey turn.\n"
)
ROWS = [f"{number},Pier {number},{number * 7},Calm sea. Left on time" for number in range(30)]


@pytest.mark.parametrize(
    "top",
    ["# Island life\n\n", "---\nauthor: Zebra Quagga\ntitle: Island life\n---\n", '+++\ntitle = "Island life"\n+++\n'],
)
def test_headings_at_every_depth_under_the_title(top):
    chunks = chunk(top + SECTIONS, 500, min_size=0, prefix_titles=True)
    paths = ["Island life > Ferries", "Island life > Ferries > Fares > Children", "Island life > Tides"]
    assert [" > ".join(each.headings) for each in chunks] == paths
    assert [each.text for each in chunks] == [
        f"{p}\n\n{(top + SECTIONS)[c.start : c.end]}" for p, c in zip(paths, chunks, strict=True)
    ]
    assert [(each.index, each.lang) for each in chunks] == [(0, "en"), (1, "en"), (2, "en")]
    assert chunks[0].start == 0


def test_no_title_is_made_from_front_matter(tmp_path):
    (tmp_path / "a.md").write_text("---\nauthor: Zebra Quagga\ntags: zebra, quagga\n---\nThe ferry leaves the pier.\n")
    [only] = chunk(read(tmp_path / "a.md"), 500)
    assert only.headings == []
    assert re.search("ferry|pier", only.titles[0].lower())


def test_without_headings_the_prefix_is_the_best_title_even_if_another_part_has_it():
    text = "A solar panel turns light into power. The solar panels sit on a roof, and last for decades.\n\n" * 3
    doc = spacy.blank("en")(text)
    third = len(doc) // 3
    doc.spans["topics"] = doc.spans["subtopics"] = [
        Span(doc, at, at + third, "TOPIC") for at in range(0, len(doc), third)
    ]
    chunks = chunk(doc, 150, prefix_titles=True)
    assert len({each.titles[0] for each in chunks}) == 3
    assert [each.text for each in chunks] == ["Solar panel\n\n" + text[: len(text) // 3]] * 3


def test_a_prefix_is_in_the_texts_language(chinese):
    for each in chunk(chinese, 300, prefix_titles=True):
        assert (each.headings, each.lang) == ([], "zh")
        assert re.fullmatch(r"[一-鿿]+\n\n", each.text.removesuffix(chinese[each.start : each.end]))


def test_a_title_that_was_given_to_a_topic_is_in_its_chunks_prefix(pipelines, english):
    doc = pipelines["en"].make_doc(english)
    doc._.n_topics = 1
    doc = pipelines["en"](doc)
    assert not any(" > " in each.text for each in chunk(doc, 600, prefix_titles=True))
    doc.spans["topics"][0]._.title = "Mine"
    assert all(each.text.startswith(f"Mine > {each.titles[1]}\n\n") for each in chunk(doc, 600, prefix_titles=True))


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("a.csv", "id,pier,tonnes,remark\n", "{},{},{},{}\n"),
        ("a.tsv", "id\tpier\ttonnes\tremark\r\n", "{}\t{}\t{}\t{}\r\n"),
        ("a.md", "| id | pier | tonnes | remark |\n|---|---|---|---|\n", "| {} | {} | {} | {} |\n"),
        ("a.md", "<table><tr><th>id</th><th>pier</th></tr>", "<tr><td>{} {}</td><td>{} {}</td></tr>"),
    ],
)
def test_a_table_is_cut_between_rows_and_repeats_its_header(tmp_path, name, header, row):
    rows = [row.format(*each.split(",")) for each in ROWS]
    text = header + "".join(rows) + "</table>" * ("<" in header)
    (tmp_path / name).write_bytes(text.encode())
    first, *others = chunk(read(tmp_path / name), 250, repeat_headers=True)
    assert first.text.startswith(header + rows[0])
    assert first.text + "".join(text[each.start : each.end] for each in others) == text
    for each in others:
        assert each.text == header + text[each.start : each.end]
        assert text.startswith(tuple(rows), each.start)
        assert each.size == len(each.text) <= 250
    assert "".join(each.text for each in chunk(read(tmp_path / name), 250)) == text


@pytest.mark.parametrize(("name", "sign"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
@pytest.mark.parametrize("top", ["", "Harbour log\n\n", "Harbour log,,,\nMade on,3 May,,\n,,,\n", "sep=,\n"])
@pytest.mark.parametrize("header", ["id,pier,tonnes,remark\n", ",pier,tonnes,remark\n"])
def test_the_rows_above_a_header_are_not_repeated(tmp_path, name, sign, top, header):
    (tmp_path / name).write_text(text := (top + header + "\n".join(ROWS)).replace(",", sign))
    _, *others = chunk(read(tmp_path / name), 250, repeat_headers=True)
    assert {each.text.removesuffix(text[each.start : each.end]) for each in others} == {header.replace(",", sign)}


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("title,genres,year", "Film,Drama|Crime,1999"),
        ("name;address", "Ann;1 High St, Leeds, UK"),
        ("id,name,,", "1,a,b,c"),
    ],
)
def test_a_header_with_fewer_signs_than_its_rows_is_no_title(tmp_path, header, row):
    (tmp_path / "a.csv").write_text(f"{header}\n" + f"{row}\n" * 30)
    chunks = chunk(read(tmp_path / "a.csv"), 150, repeat_headers=True)
    assert {each.text.partition("\n")[0] for each in chunks} == {header}
    assert sum(each.text.count(row) for each in chunks) == 30


@pytest.mark.parametrize("picture", ["![A map of the piers](map.png)", "![](map.png)", '<img src="map.png">'])
def test_a_section_that_is_only_a_picture_stands_under_its_own_heading(picture):
    sections = [f"## Map\n\n{picture}\n\n", "## Tides\n\nThey turn.\n\n", f"## Chart\n\n{picture}\n"]
    chunks = chunk(f"# Island life\n\n{picture}\n\n## Boats\n\nThey float.\n\n" + "".join(sections), 500, min_size=0)
    assert [each.headings[-1] for each in chunks] == ["Boats", "Map", "Tides", "Chart"]
    assert [each.text for each in chunks[1:]] == sections


@pytest.mark.parametrize(
    "lines",
    [
        ROWS,
        [f"drwxr-xr-x 2 crew crew 4096 Mar {day} 09:15 logs. Old/pier_{day}" for day in range(1, 30)],
        [f"2026-03-01 09:{minute}:00 INFO Boat left. All well on board" for minute in range(10, 40)],
    ],
    ids=["rows", "listing", "log"],
)
def test_a_listing_in_plain_text_is_cut_at_line_ends(lines):
    chunks = chunk("\n".join(lines) + "\n", 200)
    assert len(chunks) > 5
    assert [each.text for each in chunks if not each.text.endswith("\n")] == []


@pytest.mark.parametrize("whole", ["time-\ntable", r"$$t = \frac{d!}{v! \, w}. A + B$$", r"$a + b. C = d$"])
def test_a_formula_or_a_divided_word_that_fits_stays_whole(whole):
    text = f"The crew looks at the {whole} and then at the {whole} before the boat may leave"
    for size in range(36, 70):
        assert sum(each.text.count(whole) for each in chunk(text, size)) == 2


def test_an_abbreviation_before_a_number_ends_no_chunk():
    text = "A boat must carry the lights that are named in Reg. 14 of the code. " * 6
    assert {each.text[-6:] for size in (80, 125, 200) for each in chunk(text, size)} == {"code. "}
