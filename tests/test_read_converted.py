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
        assert [(each.text, each.headings, each.pages) for each in chunk(source, 500)] == [
            ("Island life\n\nFerries\n\nThey leave at six.\n\n", ["Island life", "Ferries"], [1]),
            ("Fares\n\nPier\tIn\tOut\nNorth\t\t8", ["Island life", "Fares"], [3]),
        ]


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
