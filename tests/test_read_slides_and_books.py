import pytest

from spacy_topicseg import read

from .test_read_office import BOOK, word_parts, write_zip

pptx = pytest.importorskip("pptx")


def outline(path, **options):
    document = read(path, **options)
    return [("#" * block.level + " " + document.text[block.start : block.end]).strip() for block in document.blocks]


def add_box(shapes, text, top, left=0, size=18):
    box = shapes.add_textbox(*(pptx.util.Pt(each) for each in (left, top, 200, 30)))
    box.text_frame.text = text
    box.text_frame.paragraphs[0].runs[0].font.size = pptx.util.Pt(size)


def test_a_slide_is_read_from_its_title_down(tmp_path):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Wells"
    group = slide.shapes.add_group_shape()
    add_box(group.shapes, "Fourth.", 400)
    add_box(group.shapes, "Third.", 300)
    add_box(slide.shapes, "Second.", 198, left=300)
    add_box(slide.shapes, "First.", 200)
    slide.shapes._spTree.append(slide.shapes.title._element)
    deck.save(tmp_path / "a.pptx")
    assert outline(tmp_path / "a.pptx") == ["## Wells", "First.", "Second.", "Third.", "Fourth."]


def test_no_slide_lies_under_anothers_title(tmp_path):
    deck = pptx.Presentation()
    slides = [deck.slides.add_slide(deck.slide_layouts[6]) for _ in range(6)]
    for number, text in (0, "Welcome."), (1, "Dig."), (3, "Drink."), (4, "Rest."):
        add_box(slides[number].shapes, text, 10)
    add_box(slides[1].shapes, "Wells", 50, size=40)
    slides[2].notes_slide.notes_text_frame.text = "Pause."
    deck.save(path := tmp_path / "a.pptx")
    assert outline(path) == ["Welcome.", "## Wells", "Dig.", "## Untitled slide", "Drink.", "Rest."]
    assert outline(path, notes=True)[2:5] == ["Dig.", "## Untitled slide", "Pause."]


def test_open_document_slides(tmp_path):
    def frame(text, top, role="outline"):
        box = f"<draw:text-box><text:p>{text}</text:p></draw:text-box>"
        return f'<draw:frame presentation:class="{role}" svg:x="1cm" svg:y="{top}">{box}</draw:frame>'

    names = {
        "office": "office",
        "text": "text",
        "draw": "drawing",
        "presentation": "presentation",
        "svg": "svg-compatible",
    }
    spaces = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in names.items())
    pages = frame("Second.", "2in") + frame("First.", "3cm") + frame("Wells", "9cm", "title"), frame("Drink.", "1cm")
    body = "".join(f"<draw:page>{page}</draw:page>" for page in pages)
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.presentation",
        "content.xml": f"<office:document-content {spaces}><office:body><office:presentation>{body}"
        "</office:presentation></office:body></office:document-content>",
    }
    assert outline(write_zip(tmp_path / "a", parts)) == ["## Wells", "First.", "Second.", "## Untitled slide", "Drink."]


def page(body):
    return f'<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"><body>{body}</body></html>'


CONTENTS = {
    "nav/toc.xhtml": page(
        '<nav epub:type="toc"><ol><li><a href="../a.xhtml">1. Wells</a><ol><li><a href="../a.xhtml#c">Clay</a></li>'
        '</ol></li><li><a href="../b%20b.xhtml">No Water</a></li></ol></nav>'
        '<nav epub:type="page-list"><ol><li><a href="../a.xhtml">7</a></li></ol></nav>'
    ),
    "toc.ncx": '<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/"><navMap><navPoint><navLabel><text>1. Wells</text>'
    '</navLabel><content src="a.xhtml"/><navPoint><navLabel><text>Clay</text></navLabel><content src="a.xhtml#c"/>'
    '</navPoint></navPoint><navPoint><navLabel><text>No Water</text></navLabel><content src="b%20b.xhtml"/></navPoint>'
    "</navMap></ncx>",
}


@pytest.mark.parametrize("contents", CONTENTS)
def test_a_books_chapters_follow_its_contents(tmp_path, contents):
    item = '<item id="b" href="b%20b.xhtml" media-type="application/xhtml+xml"/>'
    parts = BOOK | {
        "a.opf": BOOK["a.opf"]
        .replace("</manifest>", f"{item}</manifest>")
        .replace("</spine>", '<itemref idref="b"/></spine>'),
        "a.xhtml": page('<p>1</p><div>WELLS</div><p>Dig.</p><p><a id="c"/>It is <b>wet</b>.</p>'),
        "b b.xhtml": page("<p>No.</p><h1>A note</h1><p>Dry.</p>"),
        contents: CONTENTS[contents],
    }
    expected = ["## 1. Wells", "Dig.", "### Clay", "It is wet.", "## No Water", "No.", "### A note", "Dry."]
    assert outline(write_zip(tmp_path / "a.epub", parts)) == expected


RUBY = {
    "epub": BOOK | {"a.xhtml": page("<p><ruby>井戸<rp>(</rp><rt>いど</rt><rp>)</rp></ruby>を掘る</p>")},
    "docx": word_parts(
        "<w:p><w:r><w:ruby><w:rt><w:r><w:t>いど</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>井戸</w:t></w:r></w:rubyBase>"
        "</w:ruby></w:r><w:r><w:t>を掘る</w:t></w:r></w:p>"
    ),
}


@pytest.mark.parametrize("parts", RUBY.values(), ids=RUBY)
def test_ruby_readings_are_left_out(tmp_path, parts):
    assert read(write_zip(tmp_path / "a", parts)).text == "井戸を掘る"
