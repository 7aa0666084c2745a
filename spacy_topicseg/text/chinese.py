"""One jieba tokenizer for the whole package, loaded on first use."""

import warnings
from functools import cache
from typing import Any


@cache
def jieba_tokenizer() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # jieba has old escapes in its patterns, and asks for pkg_resources
        import jieba

    tokenizer = jieba.Tokenizer()
    # Its own `initialize` logs, and unmarshals a cache from the shared temporary folder, which is no faster.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer
