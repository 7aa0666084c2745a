"""The transformer tier, on a tiny BERT with random weights."""

import string

import pytest
import spacy

from spacy_topicseg import TopicsegError

from .test_training import example_of

pytest.importorskip("spacy_transformers")
transformers = pytest.importorskip("transformers")


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    letters = string.ascii_lowercase
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    transformers.BertTokenizerFast.from_pretrained(folder, model_max_length=512).save_pretrained(folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    return str(folder)


def build(name, **settings):
    nlp = spacy.blank("en")
    model = {"@architectures": "spacy_topicseg.TransformerBlstm.v1", "name": name, **settings}
    return nlp, nlp.add_pipe("topic_segmenter", config={"model": model})


def starts(doc):
    return [(span.start_char, span._.boundary_score) for span in doc.spans["topics"]]


@pytest.mark.parametrize("tuned", [False, True])
def test_it_starts_as_the_bundled_model_trains_and_reloads(encoder, english, tmp_path, tuned):
    nlp, pipe = build(encoder, tuned=tuned)
    example = example_of(nlp, english)
    optimizer = nlp.initialize(lambda: [example])
    assert nlp.evaluate([example])["topics_f1"] < 1
    first = spacy.blank("en")
    pipe.rule = first.add_pipe(
        "topic_segmenter", config={"model": {"@architectures": "spacy_topicseg.CnnBlstm.v1"}}
    ).rule
    assert starts(nlp(english)) == starts(first(english))
    embeddings = pipe.model.layers[0].transformer.get_input_embeddings().weight
    before = embeddings.detach().clone()
    for _ in range(25):
        nlp.update([example], sgd=optimizer)
    assert embeddings.equal(before) != tuned
    assert nlp.evaluate([example])["topics_f1"] == 1
    nlp.to_disk(tmp_path)
    assert starts(spacy.load(tmp_path)(english)) == starts(nlp(english))


def test_the_encoder_reads_all_of_a_long_document_and_of_a_long_unit(encoder, english):
    nlp, pipe = build(encoder)
    nlp.initialize()
    transformer, pieces = pipe.model.layers[0], []

    def count(module, arguments, keywords):
        pieces.append(int(keywords["input_ids"].eq(transformer.tokenizer.convert_tokens_to_ids("z")).sum()))

    transformer.transformer.register_forward_pre_hook(count, with_kwargs=True)
    nlp(f"{english * 8}\n```\n{'z ' * 2000}\n```\n\nThe end is z z z.")
    assert sum(pieces) >= 2003


def test_a_missing_transformer_is_an_error(english, tmp_path):
    nlp, _ = build(str(tmp_path))
    with pytest.raises(TopicsegError, match="train it first"):
        nlp(english)
    with pytest.raises(TopicsegError, match="cannot be loaded"):
        nlp.initialize()
