import io
import sys
import zipfile

import pytest

from spacy_topicseg import TopicsegError, chunk, read

from .test_read_pdf import blocks

docx = pytest.importorskip("docx")
pytest.importorskip("anydoc")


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


def write_zip(path, parts):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def word_parts(body):
    docx.Document().save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist() if not name.endswith(".jpeg")}
    parts["word/document.xml"] = parts["word/document.xml"].replace("<w:body>", f"<w:body>{body}")
    return parts


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def par(*runs, style=""):
    return f"<w:p><w:pPr>{style}</w:pPr>{''.join(each if '<' in each else run(each) for each in runs)}</w:p>"


def cell(text, style=""):
    return f"<w:tc><w:tcPr>{style}</w:tcPr>{par(text)}</w:tc>"


def table(*rows):
    return f"<w:tbl><w:tblGrid>{'<w:gridCol/>' * 3}</w:tblGrid>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"


UP, DOWN = (f'<w:vertAlign w:val="{name}"/>' for name in ("superscript", "subscript"))
HEAD, DELETED = cell("Pier") + cell("In") + cell("Out"), '<w:del w:id="1" w:author="A"/>'
BOX = f"<w:txbxContent>{par('Mind the gap.')}</w:txbxContent>"
FRACTION = "<m:oMath><m:f><m:num><m:r><m:t>2</m:t></m:r></m:num><m:den><m:r><m:t>5</m:t></m:r></m:den></m:f></m:oMath>"
WORD = {
    "powers": (par("10", run("-4", UP), " g of CO", run("2", DOWN)), "10⁻⁴ g of CO₂"),
    "symbols": (
        par("7 ", '<w:r><w:sym w:font="Symbol" w:char="F057"/></w:r>', run("b", '<w:rFonts w:ascii="Symbol"/>')),
        "7 Ωβ",
    ),
    "equation": (par("Take ", FRACTION), r"Take $\frac{2}{5}$"),
    "empty cell": (table(HEAD, cell("North") + cell("") + cell("8")), "Pier\tIn\tOut\nNorth\t\t8"),
    "wide cell": (table(HEAD, cell("Sum", '<w:gridSpan w:val="2"/>') + cell("8")), "Pier\tIn\tOut\nSum\t\t8"),
    "late row": (table(HEAD, '<w:trPr><w:gridBefore w:val="2"/></w:trPr>' + cell("8")), "Pier\tIn\tOut\n\t\t8"),
    "deleted row": (table(HEAD, f"<w:trPr>{DELETED}</w:trPr>{HEAD}", cell("a") * 3), "Pier\tIn\tOut\na\ta\ta"),
    "deleted break": (par("Boats leave ", style=f"<w:rPr>{DELETED}</w:rPr>") + par("at six."), "Boats leave at six."),
    "text box": (
        par(
            f'<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing>{BOX}</w:drawing></mc:Choice>'
            f"<mc:Fallback><w:pict>{BOX}</w:pict></mc:Fallback></mc:AlternateContent></w:r>"
        ),
        "Mind the gap.",
    ),
}


@pytest.mark.parametrize(("body", "text"), WORD.values(), ids=WORD)
def test_word_reads_as_it_shows(tmp_path, body, text):
    assert read(write_zip(tmp_path / "a.docx", word_parts(body))).text == text


def test_word_keeps_its_numbers_and_the_depths_of_its_headings(tmp_path):
    file = docx.Document()
    for level, text in enumerate(["Island life", "Ferries", "Fares"]):
        file.add_heading(text, level)
    for text in ("Queue.", "Pay."):
        file.add_paragraph(text, style="List Number")
    file.save(tmp_path / "a.docx")
    [only] = chunk(read(tmp_path / "a.docx"), 500)
    assert only.text == "Island life\n\nFerries\n\nFares\n\n1. Queue.\n\n2. Pay."
    assert only.headings == ["Island life", "Ferries", "Fares"]


@pytest.mark.parametrize(
    "changes",
    [
        {"openxmlformats-officedocument.wordprocessingml.document.main": "ms-word.document.macroEnabled.main"},
        {
            "http://schemas.openxmlformats.org/wordprocessingml/2006/main": "http://purl.oclc.org/ooxml/wordprocessingml/main"
        },
        {'Target="fontTable.xml"': 'Target="media/gone.png"'},
    ],
    ids=["macros", "strict", "missing part"],
)
def test_other_kinds_of_word_file(tmp_path, changes):
    [(old, new)], parts = changes.items(), word_parts(par("5 m", run("2", UP)))
    changed = {name: content.replace(old, new) for name, content in parts.items()}
    assert changed != parts
    assert read(write_zip(tmp_path / "a.docx", changed)).text == "5 m²"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (par("Start") + '<w:altChunk r:id="x"/>', "embeds text"),
        ("<w:sdt>" * 3000 + "</w:sdt>" * 3000, "nested too deeply"),
    ],
    ids=["embedded", "deep"],
)
def test_what_cannot_be_read_whole_is_refused(tmp_path, body, message):
    with pytest.raises(TopicsegError, match=message):
        read(write_zip(tmp_path / "a.docx", word_parts(body)))


def test_slides(tmp_path):
    deck = pytest.importorskip("pptx").Presentation()
    for title, text in ("Ferries", "Deck of 90 m"), ("Tides", "Range in m"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, text
    power = slide.placeholders[1].text_frame.paragraphs[0].add_run()
    power.text = "3"
    power.font._element.set("baseline", "30000")
    slide.notes_slide.notes_text_frame.text = "Speak up."
    deck.save(tmp_path / "a.pptx")
    found = [(kind == "heading", text) for kind, _, text in blocks(read(tmp_path / "a.pptx"))]
    assert found == [
        (True, "Ferries"),
        (False, "Deck of 90 m"),
        (True, "Tides"),
        (False, "Range in m³"),
        (False, "Speak up."),
    ]


def test_sheets(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.title = "Fares"
    for row in ["Pier", "In", "Share"], ["North", None, 0.25]:
        book.active.append(row)
    book.active["C2"].number_format = "0%"
    book.create_sheet("Crew").append(["Mate", 2])
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx").text == "Fares\n\nPier\tIn\tShare\nNorth\t\t25%\n\nCrew\n\nMate\t2"


OPEN_DOCUMENT = {
    "mimetype": "application/vnd.oasis.opendocument.text",
    "content.xml": "<office:document-content "
    + " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text", "style")
    )
    + '><office:automatic-styles><style:style style:name="T" style:family="text"><style:text-properties '
    'style:text-position="super 58%"/></style:style></office:automatic-styles><office:body><office:text>'
    '<text:h text:outline-level="1">Ferries</text:h><text:p>90 m<text:span text:style-name="T">2</text:span></text:p>'
    "</office:text></office:body></office:document-content>",
}
BOOK = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
    '<rootfile full-path="a.opf"/></rootfiles></container>',
    "a.opf": '<package xmlns="http://www.idpf.org/2007/opf"><manifest><item id="a" href="a.xhtml" '
    'media-type="application/xhtml+xml"/></manifest><spine><itemref idref="a"/></spine></package>',
    "a.xhtml": '<html xmlns="http://www.w3.org/1999/xhtml"><body><h1>Ferries</h1><p>90 m<sup>2</sup></p></body></html>',
}


@pytest.mark.parametrize("parts", [OPEN_DOCUMENT, BOOK], ids=["odt", "epub"])
def test_open_documents_and_books(tmp_path, parts):
    assert blocks(read(write_zip(tmp_path / "a", parts))) == [("heading", 1, "Ferries"), ("paragraph", 0, "90 m²")]


def test_rich_text(tmp_path):
    (tmp_path / "a.doc").write_text(r"{\rtf1\ansi\ansicpg1252 A caf\'e9 of 90 m{\super 2}\par}")
    assert read(tmp_path / "a.doc").text == "A café of 90 m²"


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "anydoc", None)
    with pytest.raises(TopicsegError, match=r"\[documents\]"):
        read(write_zip(tmp_path / "a.epub", BOOK))
