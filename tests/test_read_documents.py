import sys
import zipfile
import zlib

import pytest

from spacy_topicseg.errors import MissingExtraError, TopicsegError
from spacy_topicseg.readers.files import read

docx = pytest.importorskip("docx")
pytest.importorskip("pypdfium2")


def blocks(document):
    return [(block.kind, block.level, document.text[block.start : block.end]) for block in document.blocks]


def write_pdf(path, pages):
    """Each page is a list of (height, font size, text)."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    objects.append("<</Type/Font/Subtype/Type1/BaseFont/Courier>>")
    for lines in pages:
        content = "\n".join(f"BT /F {size} Tf 72 {height} Td ({text}) Tj ET" for height, size, text in lines)
        resources = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects) + 2} 0 R>>")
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


def test_a_scan_and_a_damaged_pdf_get_a_message(tmp_path):
    with pytest.raises(TopicsegError, match=r"scan\.pdf: .*OCR"):
        read(write_pdf(tmp_path / "scan.pdf", [[], []]))
    (tmp_path / "cut.pdf").write_bytes(b"%PDF-1.7\n1 0 obj")
    with pytest.raises(TopicsegError, match=r"cut\.pdf: .*damaged"):
        read(tmp_path / "cut.pdf")


def test_a_word_file(tmp_path):
    file = docx.Document()
    file.add_heading("蜜蜂", 1)
    paragraph = file.add_paragraph("They are ")
    paragraph.add_run("busy").bold = True
    paragraph.add_run(" hidden").font.hidden = True
    for change, word in (("del", " idle"), ("ins", " now")):
        wrapper = docx.oxml.OxmlElement(f"w:{change}")
        wrapper.append(paragraph.add_run(word)._element)
        paragraph._element.append(wrapper)
    file.add_heading("Honey", 2)
    file.add_paragraph("Sweet", style="List Bullet")
    table = file.add_table(2, 2)
    for index, text in enumerate("abcd"):
        table.cell(*divmod(index, 2)).text = text
    file.save(tmp_path / "bees")
    document = read(tmp_path / "bees")
    assert blocks(document) == [
        ("heading", 1, "蜜蜂"),
        ("paragraph", 0, "They are busy now"),
        ("heading", 2, "Honey"),
        ("item", 0, "Sweet"),
        ("table", 0, "a\tb\nc\td"),
    ]
    assert [document.text[start:end] for start, end in document.bold] == ["busy"]


@pytest.mark.parametrize(
    ("name", "size", "message"),
    [("word/document.xml", 65 * 2**20, "limit of 64 MiB"), ("word/document.xml", 9, "damaged"), ("a", 9, "not a Word")],
)
def test_other_archives_are_refused(tmp_path, name, size, message):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, bytes(size))
    with pytest.raises(TopicsegError, match=message):
        read(tmp_path / "a.docx")


def test_a_pdf_that_unpacks_beyond_the_limit_is_refused(tmp_path):
    stream = b"1 0 obj <</Filter/FlateDecode>>\nstream\n" + zlib.compress(bytes(2**24)) + b"\nendstream endobj\n"
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4\n" + stream * 17)
    with pytest.raises(TopicsegError, match="limit of 256 MiB"):
        read(tmp_path / "a.pdf")


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(MissingExtraError, match=r"a\.pdf: .*\[documents\]"):
        read(write_pdf(tmp_path / "a.pdf", [[]]))
