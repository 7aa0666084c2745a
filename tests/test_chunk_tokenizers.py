"""Real tokenizers, built here so that nothing is downloaded. Runs under tokenizers 0.x and 1.x."""

import json
import string
from collections import Counter
from pathlib import Path

import pytest

from spacy_topicseg import TopicsegError, chunk

tokenizers = pytest.importorskip("tokenizers")

TEXT = (Path(__file__).parents[1] / "assets" / "examples" / "en.txt").read_text(encoding="utf-8") + " a[SEP]b 蜜蜂"
COMMON = [word for word, _ in Counter(word for word in TEXT.lower().split() if word.isalpha()).most_common(150)]
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
PIECES = list(dict.fromkeys([*SPECIAL, *COMMON, *string.ascii_lowercase, *(f"##{c}" for c in string.ascii_lowercase)]))
FLAGS = {"single_word": False, "lstrip": False, "rstrip": False, "normalized": False, "special": True}
PLAIN = {
    "version": "1.0",
    "added_tokens": [{"id": at, "content": token, **FLAGS} for at, token in enumerate(SPECIAL)],
    "normalizer": {"type": "Lowercase"},
    "pre_tokenizer": {"type": "BertPreTokenizer"},
    "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
    "model": {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
        "vocab": {piece: at for at, piece in enumerate(PIECES)},
    },
}
PADDED = PLAIN | {
    "truncation": {"max_length": 16, "strategy": "LongestFirst", "stride": 0, "direction": "Right"},
    "padding": {"strategy": {"Fixed": 16}, "direction": "Right", "pad_id": 0, "pad_type_id": 0, "pad_token": "[PAD]"},
}


def load(description):
    return tokenizers.Tokenizer.from_str(json.dumps(description))


def ready(tokenizer):
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def assert_counts_with(tokenizer, encode):
    chunks = chunk(TEXT, 64, min_size=20, overlap=8, tokenizer=tokenizer)
    assert chunks[-1].end == len(TEXT)
    assert all(20 <= each.size == len(encode(each.text)) <= 64 for each in chunks)


@pytest.mark.parametrize("description", [PLAIN, PADDED], ids=["plain", "padded"])
def test_padding_and_truncation_are_ignored_and_kept(description):
    tokenizer = load(description)
    before = tokenizer.to_str()
    assert_counts_with(tokenizer, ready(load(PLAIN)).encode)
    assert_counts_with(ready(tokenizer), ready(load(PLAIN)).encode)
    assert tokenizer.to_str() == before


def test_a_transformers_tokenizer():
    transformers = pytest.importorskip("transformers", exc_type=ImportError)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=load(PADDED))
    before = tokenizer.backend_tokenizer.to_str()
    assert_counts_with(tokenizer, ready(load(PLAIN)).encode)
    assert tokenizer.backend_tokenizer.to_str() == before

    written_in_python = transformers.ByT5Tokenizer()
    assert_counts_with(written_in_python, written_in_python.encode)


def test_a_path_to_a_file_or_its_folder(tmp_path):
    file = tmp_path / "tokenizer.json"
    file.write_text(json.dumps(PADDED))
    for path in (file, str(file), tmp_path):
        assert_counts_with(path, ready(load(PLAIN)).encode)


def test_half_a_surrogate_pair_is_counted_as_one_unknown_character():
    assert [each.size for each in chunk("a \ud83d b", 10, tokenizer=load(PLAIN))] == [5]


def test_a_tiktoken_encoding_and_its_name(monkeypatch):
    tiktoken = pytest.importorskip("tiktoken")
    merged = [f" {word}"[:end].encode() for word in COMMON for end in range(2, len(word) + 2)]
    ranks = {piece: at for at, piece in enumerate(dict.fromkeys([*(bytes([n]) for n in range(256)), *merged]))}
    encoding = tiktoken.Encoding(
        "small", pat_str=r" ?\w+| ?[^\s\w]+|\s+", mergeable_ranks=ranks, special_tokens={"[SEP]": len(ranks)}
    )
    monkeypatch.setitem(tiktoken.registry.ENCODINGS, "small", encoding)
    assert_counts_with(encoding, encoding.encode_ordinary)
    assert_counts_with("tiktoken:small", encoding.encode_ordinary)
    with pytest.raises(TopicsegError, match="tiktoken:nothing: cannot load this tokenizer"):
        chunk(TEXT, 64, tokenizer="tiktoken:nothing")


def test_a_missing_or_damaged_file_is_named_and_never_looked_for_online(tmp_path):
    for name in ("missing.json", "models/missing.json", "./missing", tmp_path):
        with pytest.raises(TopicsegError, match="no such tokenizer file"):
            chunk(TEXT, 64, tokenizer=name)
    (tmp_path / "tokenizer.json").write_text("{")
    with pytest.raises(TopicsegError, match=r"tokenizer\.json: cannot load this tokenizer"):
        chunk(TEXT, 64, tokenizer=tmp_path)
