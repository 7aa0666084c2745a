import sys
import zlib

import pytest

from spacy_topicseg.core.errors import MissingExtraError, TopicsegError
from spacy_topicseg.readers.files import read, read_all

pytest.importorskip("pypdfium2")


def blocks(document):
    return [(block.kind, block.level, document.text[block.start : block.end]) for block in document.blocks]


def draw(height, size, text, left=72):
    return f"BT /F {size} Tf {left} {height} Td ({text}) Tj ET"


def write_pdf(path, pages, settings="", font="/BaseFont/Courier"):
    """Each page is a list of arguments for `draw`, or of operators."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    objects.append(f"<</Type/Font/Subtype/Type1{font}>>")
    for lines in pages:
        content = "\n".join(line if isinstance(line, str) else draw(*line) for line in lines)
        resources = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}{settings}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    path.write_bytes(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode())
    return path


def test_a_pdf_has_paragraphs_headings_and_pages(tmp_path):
    first = [
        (700, 20, "Bees"),
        (670, 10, "Bees gather nectar from the flow-"),
        (658, 10, "ers of the field and carry it to"),
    ]
    second = [(700, 10, "the hive."), (670, 14, "Honey"), (650, 10, "It keeps."), (626, 10, "It is sweet.")]
    pages = [
        [(760, 9, "The bee book"), *lines, (40, 9, str(number))]
        for number, lines in enumerate([first, second, [], [(700, 10, "The end.")]], 1)
    ]
    document = read(write_pdf(tmp_path / "book", pages))
    assert blocks(document) == [
        ("heading", 1, "Bees"),
        ("paragraph", 0, "Bees gather nectar from the flowers of the field and carry it to the hive."),
        ("heading", 2, "Honey"),
        ("paragraph", 0, "It keeps."),
        ("paragraph", 0, "It is sweet."),
        ("paragraph", 0, "The end."),
    ]
    assert [document.text[start : start + 7] for start in document.pages] == ["Bees\n\nB", "the hiv", *["The end"] * 2]


LINES = [
    "The ferry leaves the quay at six and",
    "calls at each of the islands in turn",
    "before it comes back with the post and",
    "the milk, unless the wind is too high",
    "for the small pier on the last island",
    "and the crew has to wait for the tide.",
]
PARAGRAPH = " ".join(LINES)


def column(lines=LINES, top=680, left=72):
    return [(top - 12 * number, 10, line, left) for number, line in enumerate(lines)]


@pytest.mark.parametrize(
    ("drawn", "settings"),
    [
        ([*column()[:3], "BT /F 60 Tf 0.7 0.7 -0.7 0.7 100 450 Tm (SPECIMEN) Tj ET", *column()[3:]], ""),
        ([each for n, line in enumerate(column(), 1) for each in [(line[0], 10, str(n), 40), line]], ""),
        ([*column(), *column(["Not on this page."], left=420)], "/CropBox[0 0 400 792]"),
        ([(656, 38, "T"), *column([LINES[0][1:], *LINES[1:3]], left=96), *column()[3:]], ""),
    ],
    ids=["watermark", "line numbers", "crop box", "drop cap"],
)
def test_only_the_text_that_a_reader_would_read(tmp_path, drawn, settings):
    document = read(write_pdf(tmp_path / "a.pdf", [[(720, 16, "Ferries"), *drawn]], settings))
    assert blocks(document) == [("heading", 1, "Ferries"), ("paragraph", 0, PARAGRAPH)]


@pytest.mark.parametrize(
    ("angle", "turn"), [(90, "0 1 -1 0 760 0"), (180, "-1 0 0 -1 612 792"), (270, "0 -1 1 0 -150 792")]
)
def test_a_turned_page(tmp_path, angle, turn):
    page = [f"{turn} cm", (720, 16, "Ferries"), *column()]
    document = read(write_pdf(tmp_path / "a.pdf", [page], f"/Rotate {angle}"))
    assert blocks(document) == [("heading", 1, "Ferries"), ("paragraph", 0, PARAGRAPH)]


def test_columns_that_are_drawn_row_by_row(tmp_path):
    other = [line.replace("the", "our") for line in LINES]
    rows = [each for pair in zip(column(), column(other, left=330), strict=True) for each in pair]
    assert read(write_pdf(tmp_path / "a.pdf", [rows])).text.split() == " ".join(LINES + other).split()


def test_a_cover_does_not_outrank_the_chapters(tmp_path):
    cover = [(600, 30, "Island life"), (500, 22, "Collected notes"), (200, 20, "Harbour Books")]
    chapters = [[(720, 16, name), *column(), *column(top=590)] for name in ("Ferries", "Tides", "Piers")]
    found = blocks(read(write_pdf(tmp_path / "a.pdf", [cover, *chapters])))
    assert [each[1:] for each in found if each[1]] == [(1, "Island life"), (2, "Ferries"), (2, "Tides"), (2, "Piers")]


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        (r"[(A pi\304) 600 (nata at the f\303) 600 (ete.)] TJ", "A piñata at the fête."),
        ("(It holds 10) Tj /F 6 Tf 4 Ts (6) Tj /F 10 Tf 0 Ts ( cells.) Tj", "It holds 10⁶ cells."),
    ],
)
def test_accents_and_powers_join_their_letters(tmp_path, drawn, text):
    assert read(write_pdf(tmp_path / "a.pdf", [[f"BT /F 10 Tf 72 700 Td {drawn} ET"]])).text == text


@pytest.mark.parametrize(
    ("stroke", "settings", "text"),
    [
        ("96 703 m 108 703 l S", "", "Pay 50 now."),
        (
            "",
            "/Annots[<</Subtype/StrikeOut/Rect[96 698 108 708]/QuadPoints[96 708 108 708 96 698 108 698]>>]",
            "Pay 50 now.",
        ),
        ("96 698 m 108 698 l S", "", "Pay 7050 now."),
        ("60 703 m 400 703 l S", "", "Pay 7050 now."),
    ],
    ids=["drawn", "marked", "underline", "rule"],
)
def test_what_is_struck_out_is_left_out(tmp_path, stroke, settings, text):
    assert read(write_pdf(tmp_path / "a.pdf", [[(700, 10, "Pay 7050 now."), f"0.5 w {stroke}"]], settings)).text == text


PICTURE = ["q 600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"]


def test_scanned_pages_among_others_are_named(tmp_path):
    with pytest.raises(TopicsegError, match=r"2 of this PDF's 3 pages have no text.*OCR"):
        read(write_pdf(tmp_path / "a.pdf", [column(), PICTURE, PICTURE]))
    with pytest.warns(UserWarning, match=r"pages \[2\] .*OCR"):
        assert read(write_pdf(tmp_path / "a.pdf", [column(), PICTURE])).text == PARAGRAPH


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory")
def test_a_pdf_that_is_packed_twice_is_refused_and_the_others_are_read(tmp_path):
    packer = zlib.compressobj(1)
    stream = zlib.compress(b"".join([*(packer.compress(b" " * 2**24) for _ in range(36)), packer.flush()]))
    plain = write_pdf(tmp_path / "b.pdf", [column()]).read_bytes()
    packed = b"<</Length %d/Filter[/FlateDecode/FlateDecode]>>\nstream\n%b\n" % (len(stream), stream)
    (tmp_path / "a.pdf").write_bytes(plain[: plain.index(b"<</Length")] + packed + plain[plain.index(b"endstream") :])
    errors = []
    assert [each.text for each in read_all(tmp_path, on_error=errors.append)] == [PARAGRAPH]
    assert "a.pdf: this PDF stopped its reader" in str(errors[0])


def test_radicals_become_the_characters_that_they_look_like(tmp_path):
    font = "/BaseFont/Courier/Encoding<</Differences[65/uni2F24/uni2F54]>>"
    assert read(write_pdf(tmp_path / "a.pdf", [[(700, 10, "AB")]], font=font)).text == "大水"


def test_a_scan_and_a_damaged_pdf_get_a_message(tmp_path):
    with pytest.raises(TopicsegError, match=r"scan\.pdf: .*OCR"):
        read(write_pdf(tmp_path / "scan.pdf", [[], []]))
    (tmp_path / "cut.pdf").write_bytes(b"%PDF-1.7\n1 0 obj")
    with pytest.raises(TopicsegError, match=r"cut\.pdf: .*damaged"):
        read(tmp_path / "cut.pdf")


@pytest.mark.parametrize("entries", [b"", b"/Resources<</ProcSet[/PDF/Text/ImageB/ImageC]>>"])
def test_a_pdf_that_unpacks_beyond_the_limit_is_refused(tmp_path, entries):
    stream = (
        b"1 0 obj <</Filter/FlateDecode"
        + entries
        + b">>\nstream\n"
        + zlib.compress(bytes(2**24))
        + b"\nendstream endobj\n"
    )
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4\n" + stream * 17)
    with pytest.raises(TopicsegError, match="limit of 256 MiB"):
        read(tmp_path / "a.pdf")


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(MissingExtraError, match=r"a\.pdf: .*\[documents\]"):
        read(write_pdf(tmp_path / "a.pdf", [[]]))


def write_right_aligned(path, lines):
    """Each line is its glyphs from left to right. A glyph of two letters is a ligature."""
    codes = {glyph: code for code, glyph in enumerate(sorted({glyph for line in lines for glyph in line}), 65)}
    pairs = "".join(f"<{code:02x}><{glyph.encode('utf-16-be').hex()}>" for glyph, code in codes.items())
    mapping = f"begincmap {len(codes)} beginbfchar {pairs} endbfchar endcmap"
    drawn = [
        f"BT /F 10 Tf {500 - 6 * len(line)} {700 - 12 * row} Td <{bytes(map(codes.get, line)).hex()}> Tj ET"
        for row, line in enumerate(lines)
    ]
    write_pdf(path, [drawn], font=f"/BaseFont/Courier/FirstChar 65/Widths[{'600 ' * len(codes)}]/ToUnicode 9 0 R")
    stream = f"9 0 obj\n<</Length {len(mapping)}>>\nstream\n{mapping}\nendstream\nendobj\ntrailer"
    path.write_bytes(path.read_bytes().replace(b"trailer", stream.encode()))
    return path


@pytest.mark.parametrize("ligature", ["لا", "\ufefb"])
def test_lam_alef_is_not_reversed(tmp_path, ligature):
    line = [*"للط", ligature, *"ب و للطالب"][::-1]
    assert read(write_right_aligned(tmp_path / "a.pdf", [line])).text == "للطلاب و للطالب"


def test_lines_from_the_right_make_paragraphs(tmp_path):
    lines = [
        "הבאר נחפרה בשנת 4202 ליד",
        "הרפת עם orP pmuP ועוד כלי",
        "(ישן) אחד.",
        "המים בה קרים וטובים מאוד",
        "כל השנה.",
    ]
    document = read(write_right_aligned(tmp_path / "a.pdf", [line[::-1] for line in lines]))
    assert document.text == (
        "הבאר נחפרה בשנת 2024 ליד הרפת עם Pump Pro ועוד כלי (ישן) אחד.\n\nהמים בה קרים וטובים מאוד כל השנה."
    )
