"""`topicseg train`, and the kinds of document that it learns from."""

import errno
import json
import re
import shutil
import zipfile
from pathlib import Path
from random import Random

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_topicseg import TopicsegError, segment
from spacy_topicseg.pipeline.corpus import corpus_reader
from spacy_topicseg.pipeline.examples import gold_boundaries
from spacy_topicseg.pipeline.fitting import CONFIG, fitted_to, load_config
from spacy_topicseg.readers.plain import parse_plain
from spacy_topicseg.training.corpora.labelled import read_labelled
from spacy_topicseg.training.corpora.record import Record
from spacy_topicseg.training.corpora.splitting import plan_splits

from .conftest import ROOT
from .test_command import run
from .test_read_pdf import write_pdf

ROW = re.compile(r"^\| (\w[\w, ]*?) +\| ([\d.]+) \(.*?\| ([\d.]+) \(.*?\| ([\d.]+) \(", re.MULTILINE)
CAPTIONS = "".join(
    f"{at + 1}\n00:0{at}:00,000 --> 00:0{at}:50,000\n{words}\n\n"
    for at, words in enumerate(["Bees fly.", "They dance.", "Tea grows.", "It likes rain."])
)


@pytest.fixture(scope="module")
def sentences(english):
    return re.findall(r"[A-Z][^.\n]+\.", english)


def paragraphs(sentences, seed):
    drawn = Random(seed).sample(sentences, 24)
    return [" ".join(drawn[at : at + 3]) for at in range(0, 24, 3)]


def write_rows(path, sentences, count):
    """Every paragraph is a topic, which the bundled model does not expect."""
    rows = ({"id": f"d{seed}", "units": paragraphs(sentences, seed), "starts": [*range(8)]} for seed in range(count))
    path.write_text("\n".join(map(json.dumps, rows)), "utf-8")
    return path


def f1_by_method(report):
    return {name: float(f1) for name, _, _, f1 in ROW.findall(report)}


def labels(path, **settings):
    [record] = read_labelled(path, **settings)
    return [(record.document.text[start:].split()[0], depth, heading) for start, depth, heading in record.boundaries]


def test_the_rule_alone_learns_from_a_handful_and_the_wheel_shows_the_test_figures(sentences, tmp_path):
    data, output = write_rows(tmp_path / "data.jsonl", sentences, 5), tmp_path / "tuned"
    result = run("train", data, "-o", output, "--rule-only", "--package", "--name", "notes", "--version", "1.2")
    assert result.exit_code == 0
    assert "5 documents are few" in result.stderr
    assert "Topics of 5 documents, cross-validated in 4 parts" in result.stdout
    scores = f1_by_method(result.stdout)
    assert list(scores) == ["No cuts", "Bundled", "Bundled, granularity tuned", "Tuned"]
    assert scores["No cuts"] == 0
    assert scores["Bundled"] < min(scores["Bundled, granularity tuned"], scores["Tuned"])
    assert 'Against "Bundled": better' in result.stdout
    assert len(re.findall(r"^- d\d: near", result.stdout, re.MULTILINE)) == 5

    unseen = "\n\n".join(paragraphs(sentences, 99))
    assert len(segment(unseen)) < len(segment(unseen, model=output))
    wheel = zipfile.ZipFile(output / "dist/xx_notes-1.2-py3-none-any.whl")
    assert f1_by_method(description := wheel.read("xx_notes-1.2.dist-info/METADATA").decode()) == scores
    assert "d0" not in description


def test_the_report_agrees_with_evaluate_on_the_test_file(sentences, tmp_path):
    corpus, output = tmp_path / "corpus", tmp_path / "tuned"
    run("convert", write_rows(tmp_path / "data.jsonl", sentences, 15), corpus)
    result = run("train", corpus, "-o", output, "--steps", 2)
    assert "Topics of 3 documents, kept out of training and tuning" in result.stdout
    for method, model in ("Bundled", []), ("Tuned", ["--model", output]):
        measured = json.loads(run("evaluate", corpus / "test.jsonl", "--json", *model).stdout)
        assert f1_by_method(result.stdout)[method] == pytest.approx(100 * measured["f1"], abs=0.051)
    performance = spacy.load(output).meta["performance"]
    assert [performance[f"topics_{name}"] for name in ("near", "f1")] == pytest.approx(
        [measured["near"], measured["f1"]]
    )


def test_a_corpus_of_two_documents_trains_without_a_report(sentences, tmp_path):
    corpus, output = tmp_path / "corpus", tmp_path / "tuned"
    run("convert", write_rows(tmp_path / "data.jsonl", sentences, 2), corpus)
    result = run("train", corpus, "-o", output, "--steps", 1)
    assert (result.exit_code, f1_by_method(result.stdout)) == (0, {})
    assert "there is no report" in result.stderr
    assert spacy.load(output).meta["performance"] == {}


@pytest.mark.parametrize("count", [3, 7, 49, 60])
def test_no_document_is_tested_by_a_model_that_saw_it(sentences, tmp_path, count):
    records = list(read_labelled(write_rows(tmp_path / "data.jsonl", sentences, count)))
    final, folds = plan_splits(records, print, needs_dev=True)
    for split in final, *folds:
        assert split.train
        assert split.dev
        assert sorted(map(id, split.seen + split.test)) == sorted(map(id, records))
    tested = [id(record) for split in (final, *folds) for record in split.test]
    assert len(tested) == len(set(tested)) == (count if count < 50 else 12)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--rule-only", "--steps", 5], "trains no network"),
        (["--name", "my model"], "letters, digits"),
        (["--version", "new"], "a version looks like"),
        (["--heading-pattern", "("], "no regular expression"),
        (["--config", ROOT / "README.md"], "not a config"),
        (["-o", ROOT / "docs"], "new or empty folder"),
        ([], "three different documents"),
    ],
)
def test_what_cannot_work_is_refused_before_training(sentences, tmp_path, options, cause):
    result = run("train", write_rows(tmp_path / "data.jsonl", sentences, 2), "-o", tmp_path / "tuned", *options)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert not (tmp_path / "tuned").exists()


def contents(folder):
    return {file.relative_to(folder): file.is_file() and file.read_bytes() for file in folder.rglob("*")}


@pytest.mark.parametrize(("option", "inner"), [("-o", ""), ("--checkpoints", "model-best")])
def test_another_pipeline_is_not_replaced(sentences, tmp_path, option, inner):
    (theirs := tmp_path / "theirs" / inner).mkdir(parents=True)
    spacy.blank("en").to_disk(theirs)
    (theirs / "README.md").write_text("Mine")
    before = contents(theirs)
    result = run(
        "train", write_rows(tmp_path / "a.jsonl", sentences, 5), "-o", tmp_path / "b", option, tmp_path / "theirs"
    )
    assert (result.exit_code, str(theirs) in result.stderr, contents(theirs)) == (1, True, before)


def test_an_earlier_result_is_replaced_whole_or_not_at_all(sentences, tmp_path, monkeypatch):
    command = [
        "train",
        write_rows(tmp_path / "a.jsonl", sentences, 3),
        "-o",
        output := tmp_path / "tuned",
        "--rule-only",
    ]
    run(*command)
    (output / "notes.txt").write_text("Mine")
    before, copy, rename = contents(output), shutil.copyfile, Path.rename

    def copy_until_full(source, target, **options):
        if Path(target).name == "model" and output in Path(target).parents:
            raise OSError(errno.ENOSPC, "No space left on device")
        return copy(source, target, **options)

    def rename_until_stopped(source, target):
        if source.parts[-2:] == ("new", "meta.json"):
            raise KeyboardInterrupt
        return rename(source, target)

    for fault in (shutil, "copyfile", copy_until_full), (Path, "rename", rename_until_stopped):
        with monkeypatch.context() as patch:
            patch.setattr(*fault)
            assert run(*command, "--version", "2").exit_code in (1, 130)
        assert contents(output) == before
    assert run(*command, "--version", "2").exit_code == 0
    assert (spacy.load(output).meta["version"], contents(output).keys()) == ("2", before.keys())
    (nlp := spacy.load(output)).add_pipe("sentencizer")
    nlp.to_disk(output)
    assert "an earlier result of this command, unchanged" in run(*command).stderr


def test_convert_replaces_only_its_own_files(sentences, tmp_path):
    data, corpus = write_rows(tmp_path / "a.jsonl", sentences, 5), tmp_path / "corpus"
    assert [run("convert", data, corpus).exit_code for _ in range(2)] == [0, 0]
    with (corpus / "test.jsonl").open("a") as file:
        file.write('{"segments": ["Bees fly.", "Tea grows."]}')
    before = contents(corpus)
    assert "test.jsonl: this holds rows that convert did not write" in run("convert", data, corpus).stderr
    assert contents(corpus) == before


def test_a_tuned_pipeline_holds_none_of_its_documents(sentences, tmp_path):
    secrets = [f"Zanzibar knows that {sentence}" for sentence in sentences]
    run("convert", write_rows(tmp_path / "data.jsonl", secrets, 2), tmp_path / "corpus")
    run("train", tmp_path / "corpus", "-o", tmp_path / "tuned", "--steps", 1, "--checkpoints", tmp_path / "kept")
    assert spacy.load(tmp_path / "tuned").pipe_names == ["topic_segmenter"]
    assert [name for name, data in contents(tmp_path / "tuned").items() if data and b"Zanzibar" in data] == []
    assert "Zanzibar knows" not in (tmp_path / "kept/model-best/vocab/strings.json").read_text("utf-8")


@pytest.mark.parametrize(("steps", "interval"), [(None, 50), (1, 1), (45, 45), (120, 60), (397, 397), (1000, 50)])
def test_the_last_of_the_given_steps_is_evaluated(steps, interval):
    assert load_config(CONFIG, steps, False)["training"]["eval_frequency"] == interval


def test_a_short_run_keeps_what_it_learnt(sentences, tmp_path):
    run("convert", write_rows(tmp_path / "data.jsonl", sentences, 10), corpus := tmp_path / "corpus")
    run("train", corpus, "-o", tmp_path / "tuned", "--steps", 7, "--checkpoints", tmp_path / "kept")
    saved, last = (tmp_path / each / "topic_segmenter/model" for each in ("tuned", "kept/model-last"))
    assert saved.read_bytes() == last.read_bytes()


def test_a_replaced_models_wheel_and_scores_are_withdrawn(sentences, tmp_path):
    run("convert", write_rows(tmp_path / "data.jsonl", sentences, 10), corpus := tmp_path / "corpus")
    command = ["train", corpus, "-o", output := tmp_path / "tuned", "--rule-only"]
    run(*command)
    (output / "dist").mkdir()
    for number, replacing in enumerate([command, ["tune", output, corpus]]):
        (output / f"dist/{number}.whl").write_text("The former model")
        assert run(*replacing).exit_code == 0
        assert list(output.glob("dist/*.whl")) == []
        assert (output / f"dist/earlier/{number}.whl").read_text() == "The former model"
    assert spacy.load(output).meta["performance"] == {}
    assert "no longer hold" in (output / "README.md").read_text("utf-8")
    assert run(*command).exit_code == 0


def test_only_the_test_part_of_a_converted_folder_is_scored(sentences, tmp_path):
    run("convert", write_rows(tmp_path / "data.jsonl", sentences, 15), corpus := tmp_path / "corpus", "--spacy", "en")
    whole, part = (run("evaluate", path, "--json") for path in (corpus, corpus / "test.jsonl"))
    assert (whole.exit_code, whole.stdout) == (0, part.stdout)
    assert json.loads(whole.stdout)["documents"] == 3


def test_spacys_corpora_hold_the_same_documents_and_serve_every_command(tmp_path):
    run("convert", ROOT / "assets/sample", corpus := tmp_path / "corpus", "--spacy", "xx")
    nlp, parts = spacy.blank("xx"), [corpus / "train.jsonl", corpus / "train.spacy"]
    texts, binary = (
        [(each.predicted.text, gold_boundaries(each.reference, "topics")) for each in corpus_reader(str(part))(nlp)]
        for part in parts
    )
    assert texts == binary
    scores = run("evaluate", parts[0], "--json").stdout
    assert run("evaluate", parts[1], "--json").stdout == scores
    for file in corpus.glob("*.jsonl"):
        file.unlink()
    assert "of 5 documents, kept out" in run("train", corpus, "-o", tmp_path / "tuned", "--rule-only").stdout
    assert "Tuned on 17 documents" in run("tune", tmp_path / "tuned", parts[1]).stdout


def test_a_doc_without_topics_and_a_damaged_corpus_are_named(tmp_path):
    DocBin(docs=[spacy.blank("en")("Bees fly.")]).to_disk(tmp_path / "a.spacy")
    (tmp_path / "b.spacy").write_bytes((tmp_path / "a.spacy").read_bytes()[:-9])
    messages = run("evaluate", tmp_path).stderr
    assert 'a.spacy:1: no doc.spans["topics"]' in messages
    assert "b.spacy: not a corpus of spaCy's, or a damaged one" in messages


@pytest.mark.parametrize(("sentences", "steps"), [(10, 12), (3000, 96), (20_000, 400)])
def test_the_steps_are_fitted_to_the_data(sentences, steps):
    records = [Record(parse_plain("Bees fly far from home. " * sentences), ())]
    training = fitted_to(load_config(CONFIG, None, False), records).interpolate()["training"]
    assert training["max_steps"] == training["optimizer"]["learn_rate"]["total_steps"] == steps
    assert steps % training["eval_frequency"] == 0  # or the last steps would be thrown away
    assert 0 < training["optimizer"]["learn_rate"]["warmup_steps"] < training["eval_frequency"] < training["patience"]


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n"])
def test_lines_that_fit_the_pattern_are_headings(tmp_path, gap):
    lines = ["We agree.", "1. DEFINITIONS", "Words mean this.", "1.1 GOODS", "Things are sold.", "2. PRICE", "Pay now."]
    (file := tmp_path / "terms.txt").write_bytes(gap.join(lines).encode())
    assert labels(file, heading_pattern=r"[\d.]+ [A-Z]+$") == [
        ("Words", 1, "1. DEFINITIONS"),
        ("Things", 2, "1.1 GOODS"),
        ("Pay", 1, "2. PRICE"),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "We agree.\n\n**1. Goods**\n\nThings are **2 of** a kind.\n\n**Note**\n\n**2. Price**\n\nPay now."),
        ("a.html", "<html><p>We agree.<p><b>1. Goods</b><p>Things are sold.<p>2. <b>Price</b><p>Pay now."),
    ],
)
def test_bold_numbered_lines_are_headings(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert labels(tmp_path / name) == [("Things", 1, "1. Goods"), ("Pay", 1, "2. Price")]


def test_a_pdf_s_headings_are_labels(tmp_path):
    pages = [
        [(700, 18, name), (660, 10, f"{name} are common in the garden, and are seen there all year.")]
        for name in ("Bees", "Wasps", "Moths")
    ]
    write_pdf(tmp_path / "a.pdf", pages)
    assert labels(tmp_path / "a.pdf") == [("Wasps", 1, "Wasps"), ("Moths", 1, "Moths")]


@pytest.mark.parametrize("given", ["", "talk.en.srt"])
def test_captions_take_their_labels_from_the_chapters_beside_them(tmp_path, given):
    (tmp_path / "talk.en.srt").write_text(CAPTIONS)
    (tmp_path / "talk.chapters.txt").write_text("00:00 Bees\n01:58 Tea\n")
    assert labels(tmp_path / given) == [("Tea", 1, "Tea")]
    (tmp_path / "talk.chapters.txt").write_text("00:00 Bees\nTea\n")
    with pytest.raises(TopicsegError, match="'Tea' has no time"):
        list(read_labelled(tmp_path / given))
