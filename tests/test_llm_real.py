"""A real language model on a real server: SmolLM2 under llama.cpp. It is far too small to cut well."""

import json
import shutil
import socket
import subprocess
import time
from pathlib import Path

import gguf
import pytest
from huggingface_hub import snapshot_download
from safetensors.torch import load_file

from spacy_topicseg import ChatServer, LanguageModel, TopicsegError, segment

MODEL, CONTEXT = "HuggingFaceTB/SmolLM2-135M-Instruct", 2048
TEXT = (
    "Bees make honey from the nectar of flowers. They store it in combs of wax, and live on it all through the winter."
)


def write_gguf(folder, path):
    """Convert the model to llama.cpp's format, since its builds come without their converter."""
    config, vocabulary = (json.loads((folder / name).read_text("utf-8")) for name in ("config.json", "vocab.json"))
    writer, layers = gguf.GGUFWriter(path, "llama"), config["num_hidden_layers"]
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if "<|" in token else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    for name, tensor in load_file(folder / "model.safetensors").items():
        array = tensor.float().numpy()
        if count := heads.get(name.split(".")[-2]):  # llama.cpp pairs other dimensions for its rotations
            array = array.reshape(count, 2, -1, array.shape[1]).swapaxes(1, 2).reshape(array.shape)
        writer.add_tensor(names.get_name(name, [".weight"]), array)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    if not shutil.which("llama-server"):
        pytest.skip("needs llama-server on PATH")
    folder = tmp_path_factory.mktemp("llama")
    write_gguf(
        Path(snapshot_download(MODEL, allow_patterns=["*.json", "merges.txt", "model.safetensors"])), folder / "m"
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = f"llama-server -m m --host 127.0.0.1 --port {port} -c {CONTEXT} -np 1 -t 1".split()
    with (folder / "log").open("w") as log, subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server:
        try:
            while "listening on" not in (folder / "log").read_text():
                assert server.poll() is None, (folder / "log").read_text()
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()
    (folder / "m").unlink()


def test_its_reply_gives_topics_with_titles_and_summaries(url):
    server = ChatServer("smollm2", url, options={"temperature": 0, "max_tokens": 600})
    topics = segment(TEXT, llm=LanguageModel(server, context_size=CONTEXT))
    assert "".join(topic.text for topic in topics) == TEXT
    assert all(topic.title and topic.summary for topic in topics)
    assert server.tokens_read > 100
    assert server.tokens_written > 10


def test_its_cut_off_reply_is_an_error(url):
    with pytest.raises(TopicsegError, match="cut off at the server's limit"):
        segment(TEXT, llm=ChatServer("smollm2", url, options={"max_tokens": 5}))


def test_its_refusal_of_a_prompt_beyond_its_context_is_passed_on(url, english):
    with pytest.raises(TopicsegError, match=r"HTTP 400.*context"):
        segment(english * 4, llm=LanguageModel(ChatServer("smollm2", url), context_size=100_000))
