"""Other chunkers at their defaults. Each takes a language, and gives a function from texts to their pieces.

They need an environment of their own, with benchmarks/peers.txt, whose requirements clash with ours.
"""

from pathlib import Path

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def wordllama(lang):
    import wordllama

    model = wordllama.WordLlama.load(cache_dir=Path(wordllama.__file__).parent, disable_download=True)
    return lambda texts: map(model.split, texts)


def chonkie(lang):
    from chonkie import SemanticChunker, SentenceTransformerEmbeddings

    chunker = SemanticChunker(embedding_model=SentenceTransformerEmbeddings(MINILM))
    return lambda texts: map(chunker.chunk, texts)


def langchain(lang):
    from langchain_experimental.text_splitter import SemanticChunker
    from langchain_huggingface import HuggingFaceEmbeddings

    stops = {"sentence_split_regex": "(?<=[。！？])"} if lang == "zh" else {}  # its default finds no Chinese sentence
    chunker = SemanticChunker(HuggingFaceEmbeddings(model_name=MINILM), **stops)
    return lambda texts: map(chunker.split_text, texts)


def texttiling(lang):
    from nltk.tokenize import TextTilingTokenizer
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    tiler = TextTilingTokenizer(stopwords=ENGLISH_STOP_WORDS)
    return lambda texts: map(tiler.tokenize, texts)


PEERS = {"WordLlama": wordllama, "chonkie": chonkie, "LangChain": langchain, "TextTiling": texttiling}
