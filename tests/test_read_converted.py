import pytest
import spacy
from spacy.tokens import DocBin

from spacy_topicseg import TopicsegError, chunk, read, segment

docling = pytest.importorskip("docling_core.types.doc")


def on_page(number):
    return docling.ProvenanceItem(page_no=number, bbox=docling.BoundingBox(l=0, t=9, r=9, b=0), charspan=(0, 1))


@pytest.fixture
def converted():
    document = docling.DoclingDocument(name="scan")
    document.add_title("Island life", prov=on_page(1))
    document.add_heading("Ferries", prov=on_page(1))
    document.add_text("text", "They leave at six.", prov=on_page(1))
    document.add_text("page_footer", "Harbour Books", prov=on_page(1))
    document.add_heading("Fares", prov=on_page(3))
    data = docling.TableData(num_cols=3)
    data.add_rows([["Pier", "In", "Out"], ["North", "", "8"]])
    document.add_table(data, prov=on_page(3))
    return document


def test_a_docling_document_keeps_its_headings_and_pages(converted, tmp_path):
    converted.save_as_json(tmp_path / "a.json")
    for source in converted, read(tmp_path / "a.json"):
        assert [(each.text, each.headings, each.pages) for each in chunk(source, 500, min_size=0)] == [
            ("Island life\n\nFerries\n\nThey leave at six.\n\n", ["Island life", "Ferries"], [1]),
            ("Fares\n\nPier\tIn\tOut\nNorth\t\t8", ["Island life", "Fares"], [3]),
        ]


def text_of(document):
    return "".join(topic.text for topic in segment(document))


def test_the_json_of_pydantic_is_read_too(converted, tmp_path):
    (tmp_path / "a.json").write_text(converted.model_dump_json())
    assert read(tmp_path / "a.json").text == text_of(converted)


def test_the_text_under_a_picture_is_read():
    document = docling.DoclingDocument(name="scan")
    scan, chart = document.add_picture(), document.add_picture()
    with pytest.raises(TopicsegError, match="OCR"):
        segment(document)
    document.add_heading("Ferries", parent=scan)
    document.add_text("text", "They leave at six.", parent=scan)
    for label in "May", "June":
        document.add_text("text", label, parent=chart)
    assert text_of(document) == "Ferries\n\nThey leave at six.\n\nMay June"


def test_rich_cells_forms_and_formatting_are_read():
    document = docling.DoclingDocument(name="form")
    table = document.add_table(docling.TableData(num_rows=1, num_cols=2))
    inner = document.add_text("text", "North pier", parent=table)
    for column, cell in enumerate([{"text": "From"}, {"text": "", "ref": inner.get_ref()}]):
        place = {"start_row_offset_idx": 0, "end_row_offset_idx": 1}
        place |= {"start_col_offset_idx": column, "end_col_offset_idx": column + 1}
        document.add_table_cell(table, (docling.RichTableCell if column else docling.TableCell)(**place, **cell))
    texts = [("key", "Boat"), ("value", "Tern"), ("value", "Paid")]
    cells = [docling.GraphCell(label=a, cell_id=at, text=b, orig=b) for at, (a, b) in enumerate(texts)]
    link = docling.GraphLink(label="to_value", source_cell_id=0, target_cell_id=1)
    document.add_form(docling.GraphData(cells=cells, links=[link]))
    line = document.add_inline_group()
    for text, look in ("12", {"strikethrough": True}), ("10", {}), ("3", {"script": "super"}), ("tons", {}):
        document.add_text("text", text, parent=line, formatting=docling.Formatting(**look))
    assert text_of(document) == "From\tNorth pier\n\nBoat: Tern\nPaid\n\n10³ tons"


def test_a_damaged_docling_document_is_refused(converted):
    with pytest.raises(TopicsegError, match="Docling document is damaged"):
        segment(converted.export_to_dict() | {"texts": []})


def test_a_doc_of_spacy_layout_keeps_its_headings(pipelines):
    doc = spacy.blank("en")("Ferries\n\nThey leave at six.\n\nFares\n\nChildren pay half.")
    places = [(0, 1, "section_header"), (2, 7, "text"), (8, 9, "section_header"), (10, 14, "text")]
    doc.spans["layout"] = [spacy.tokens.Span(doc, *each) for each in places]
    assert [topic.title for topic in segment(doc)] == ["Ferries", "Fares"]
    [stored] = DocBin(docs=[pipelines["en"](doc)]).get_docs(doc.vocab)
    assert [span._.title for span in stored.spans["topics"]] == ["Ferries", "Fares"]
