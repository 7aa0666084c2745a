"""The parts of the replication that its figures rest on."""

from random import Random

from benchmarks.replication.blstm import judge_blstm
from benchmarks.replication.pages import Page, Split, with_headings
from benchmarks.replication.scoring import scores
from spacy_topicseg.training.corpora.labelling import Passage, record_from_passages


def page(rng):
    """Nothing but its headings tells where a topic starts."""
    heading, text = Passage("A part", "heading", 1), Passage("The same words. Once more.")
    passages = [each for _ in range(3) for each in (heading, *[text] * rng.randint(1, 3))]
    return record_from_passages([text, *passages], "", "")


def short_run(make_record):
    """Train a small BLSTM on generated pages, and judge it on five more."""
    rng = Random(0)
    train, dev, test = ([Page(make_record(rng)) for _ in range(count)] for count in (16, 4, 5))
    overrides = {"training.max_steps": 100, "training.eval_frequency": 50, "training.optimizer.eps": 1e-4}
    return judge_blstm(Split(train, dev, {"test": test}), [], {"without": ["words", "cues"]}, overrides)


def test_a_heading_stays_as_a_bold_paragraph_that_starts_its_topic():
    record = with_headings(page(Random(0)))
    text = record.document.text
    assert [text[start:end] for start, end in record.document.bold] == ["A part"] * 3
    assert [each.start for each in record.boundaries] == [start for start, _ in record.document.bold]
    assert {block.kind for block in record.document.blocks} == {"paragraph"}


def test_a_title_line_is_a_paragraph_of_its_own():
    body = Passage("Bees fly far from home. They dance, and they make honey from nectar.")
    passages = [body, Passage("The Life of Bees", "heading", 1), body]
    assert len(Page(with_headings(record_from_passages(passages, "", ""))).paragraphs) == 3


def test_a_run_goes_through_spacy_train_and_is_judged_on_the_test_pages():
    result = short_run(lambda rng: with_headings(page(rng)))
    assert [step for step, _ in result["curve"]] == [0, 50, 100]
    assert len(result["test"]["found"]) == 5
    assert scores(result["test"]["found"])["f1"] == 1


def test_the_tuned_rule_is_judged_as_users_run_it_with_no_cut_under_a_title_line():
    def cut_under_its_titles(rng):
        body = Passage("Bees fly far from home. They dance. " * 3)
        passages = [body]
        for number in 1, 2, 3:
            passages += Passage(f"Chapter {number}"), Passage("", "heading", 1), *[body] * rng.randint(1, 3)
        return record_from_passages(passages, "", "")

    result = short_run(cut_under_its_titles)
    assert scores(result["test"]["found"])["recall"] == 1
    assert scores(result["test"]["tuned"])["recall"] == 0
