"""The recipe of the bundled model, at a tiny size."""

import json
import lzma
import re
from random import Random

import pytest
import spacy
import torch

from bundling.scripts import average, choose_rule, pretrain
from bundling.scripts.corpora.build import build_corpora
from bundling.scripts.dev_sets import LEFT_OUT
from bundling.scripts.muon import Muon
from spacy_topicseg.core.weights import BUNDLED, unpack
from spacy_topicseg.inference.decoding.counting import CountingRule
from spacy_topicseg.training.augment.mixing import Mixture
from spacy_topicseg.training.corpora.labelling import Passage, record_from_passages
from spacy_topicseg.training.corpora.record import read_records

from .conftest import ROOT


@pytest.fixture
def corpus(tmp_path, english):
    first, *rest = english.strip().split("\n\n")
    blocks = [[0, first], *([level, text] for each in rest for level, text in ((2, "Part"), (0, each)))]
    for name in "spoken/syntaxfm", "written/en_blog":
        (tmp_path / name).parent.mkdir()
        rows = (json.dumps({"id": f"{number}", "lang": "en", "blocks": blocks}) + "\n" for number in range(3))
        (tmp_path / f"{name}.jsonl.xz").write_bytes(lzma.compress("".join(rows).encode()))
    list(build_corpora(tmp_path, tmp_path / "corpus", ["syntaxfm", "en_blog"]))
    return tmp_path / "corpus/train"


def test_rows_of_blocks_become_records(corpus):
    written, *_, spoken = read_records(corpus)
    assert (spoken.spoken, written.spoken, written.source) == (True, False, "en_blog")
    assert [each[1:] for each in written.boundaries] == [(1, "Part")] * 7


def test_training_leaves_sources_out_and_goes_on_after_a_stop(corpus, tmp_path, monkeypatch):
    config = (ROOT / "bundling/configs/multilingual_bundled.toml").read_text("utf-8")
    (tmp_path / "tiny.toml").write_text(re.sub(r"\b(steps|batch_size) = \d+", r"\1 = 4", config))
    monkeypatch.setattr("bundling.scripts.batches._BUFFER", 4)
    monkeypatch.setattr(pretrain, "_CHECKPOINT_SECONDS", -1)
    sources, steps, mixture, loss = [], [], pretrain.Mixture, pretrain._loss

    def noting_sources(records, *settings):
        sources.append({record.source for record in records})
        return mixture(records, *settings)

    def stopping_once(*arguments):
        steps.append(1)
        if len(steps) == 3:
            raise KeyboardInterrupt
        return loss(*arguments)

    monkeypatch.setattr(pretrain, "Mixture", noting_sources)
    monkeypatch.setattr(pretrain, "_loss", stopping_once)
    trained, start = tmp_path / "trained.safetensors", BUNDLED / "multilingual_segmenter.safetensors"
    with pytest.raises(KeyboardInterrupt):
        pretrain.main(tmp_path / "tiny.toml", trained, [corpus], workers=0, start=start)
    pretrain.main(tmp_path / "tiny.toml", trained, [corpus], workers=0, start=start)
    assert sources == [{"en_blog"}, {"en_blog"}]
    assert len(steps) == 4 + 1

    pretrain.main(tmp_path / "tiny.toml", tmp_path / "other", [corpus], workers=0, start=start, variant="regularised")
    average.main(tmp_path / "mean", [trained, tmp_path / "other"])
    (own, _), (other, sizes), (mean, _) = (
        unpack(path.read_bytes()) for path in (trained, tmp_path / "other", tmp_path / "mean")
    )
    assert sizes["rate"] == 0.25
    assert mean["mix.weight"] == pytest.approx((own["mix.weight"] + other["mix.weight"]) / 2, abs=5e-4)
    assert (mean["mix.weight"] != own["mix.weight"]).any()

    choose_rule.main(trained, [corpus / "syntaxfm.jsonl"], tmp_path)
    arrays, settings = unpack((tmp_path / "multilingual_segmenter.safetensors").read_bytes())
    assert (arrays["mix.weight"] == unpack(trained.read_bytes())[0]["mix.weight"]).all()
    assert 0 < abs(arrays["mix.weight"] - unpack(start.read_bytes())[0]["mix.weight"]).max() < 0.01
    assert CountingRule.from_dict(settings["rule"]).shifts != CountingRule().shifts


def test_muon_moves_a_matrix_as_torchs_own_does():
    ours, theirs = (torch.ones(24, 8, requires_grad=True) for _ in range(2))
    optimizers = Muon([ours], 0.1), torch.optim.Muon([theirs], ns_steps=4, adjust_lr_fn="match_rms_adamw")
    for gradient in torch.randn(5, 24, 8, generator=torch.Generator().manual_seed(0)):
        ours.grad, theirs.grad = gradient, gradient.clone()
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = 0.1
            optimizer.step()
    assert (ours - 1).abs().max() > 0.1
    assert torch.allclose(ours, theirs, atol=0.01)


def test_the_coherence_network_draws_nothing_from_the_sources_that_its_rule_is_chosen_on():
    config = spacy.util.load_config(ROOT / "bundling/configs/multilingual_coherence.cfg")
    records = [record_from_passages([Passage("Some words.")], name, name) for name in [*LEFT_OUT, "en_magazine"]]
    mixture, rng = Mixture(records, config["corpora"]["train"]["weights"], 0.5), Random(0)
    assert {mixture.draw(rng, False).source for _ in range(500)} == {"en_magazine"}
