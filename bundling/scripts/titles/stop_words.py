"""Bundle the stop words of titles: `python -m scripts.titles.stop_words`.

Each language has those in assets/stop_words. A further language also has spaCy's. For the ten main languages, the
tagger's file holds spaCy's, less those that it has seen as nouns.
"""

from pathlib import Path

import numpy as np
import spacy
import typer

from spacy_topicseg.core.languages import LANGUAGES
from spacy_topicseg.core.weights import BUNDLED, pack
from spacy_topicseg.inference.features.table import bundled_table
from spacy_topicseg.text.tokens import hash_words
from spacy_topicseg.titles.tagging import stop_keys

_RELATIVES = {"gl": ("es", "pt")}  # for a language that spaCy lacks
_OWN_LIST_ONLY = ("vi",)  # spaCy's list has many syllables that are also halves of nouns
_QUOTING_ENGLISH = ("ru", "zh", "ja", "ko", "ar", "bn", "el", "fa", "he", "hi", "uk")  # in other scripts


def main(folder: Path = Path("assets/stop_words"), output: Path = BUNDLED / "title_stop_words.safetensors") -> None:
    keys = [stop_keys(hash_words(_stop_words(folder, lang)), lang) for lang in bundled_table().languages]
    output.write_bytes(pack({"stop_words": np.unique(np.concatenate(keys))}, {}))


def spacy_stop_words(lang: str) -> list[str]:
    """Return spaCy's stop words of a language, or else those of its relatives."""
    lists = (spacy.util.get_lang_class(each).Defaults.stop_words for each in _RELATIVES.get(lang, (lang,)))
    return sorted(word for each in lists for word in each if word)


def _stop_words(folder: Path, lang: str) -> list[str]:
    files = [folder / f"{each}.txt" for each in (lang, *["en"] * (lang in _QUOTING_ENGLISH))]
    words = [word for file in files if file.exists() for word in file.read_text("utf-8").split()]
    return words if lang in (*LANGUAGES, *_OWN_LIST_ONLY) else words + spacy_stop_words(lang)


if __name__ == "__main__":
    typer.run(main)
