"""Generated texts, and real files saved in many ways: no lost character, no wrong offset, no traceback.

usage: python benchmarks/robustness.py SAMPLES_FOLDER [COUNT]
"""

import sys
import tempfile
from pathlib import Path
from random import Random

import spacy

from spacy_topicseg import chunk, read, segment
from spacy_topicseg.readers.encoding import decode

PARTS = [
    *(
        "The bees fly",
        "Prices fell",
        "茶叶生长在山上",
        "這是繁體字",
        "um",
        "Dr.",
        "3.14",
        "https://example.org/a.b?c",
        "👩‍👩‍👧",
    ),
    *(
        "word " * 130,
        "经济发展" * 50,
        "x" * 300,
        "e\u0301",
        "\0",
        "\x1b[31m",
        "\ufeff",
        "<script>",
        "=SUM(A1)",
        "\u200d",
    ),
    *(
        "\n\n## Title\n\n",
        "\n# T\n",
        "\n```\n",
        "\n- ",
        "\n> ",
        "**",
        "[a](b)",
        "![](c)",
        "---\n",
        "\n|a|b|\n|-|-|\n",
        "\n    ",
    ),
    *(". ", "。", "! ", "？", " ", ", ", "\n", "\n\n", "\r\n", "\r", "\t", "\u3000", "\xa0", "\f", ".” ", "\u2028") * 3,
]
VARIANTS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a BOM": lambda text: text.encode("utf-16-le"),
    "GB18030": lambda text: text.encode("gb18030" if sum(c > "\u3400" for c in text) > 200 else "utf-8"),
    "blank lines": lambda text: (text.replace("\n\n", "\n\n\n") + "\n\n").encode(),
    "trailing spaces": lambda text: "".join(f"{line} \n" if line else "\n" for line in text.split("\n")).encode(),
}


def check_tiling(parts, text):
    assert "".join(part.text for part in parts) == text or (not parts and not text.replace("\ufeff", "").strip())
    assert all(part.text == text[part.start : part.end] for part in parts)


def check(source, text, rng):
    topics = segment(source, granularity=rng.random(), n_topics=rng.choice((None, None, 3, 1000)))
    check_tiling(topics, text)
    check_tiling([subtopic for topic in topics for subtopic in topic.subtopics], text)
    assert all(topic.text.strip() and topic.title for topic in topics)
    limit, count = rng.randint(8, 400), rng.choice((len, lambda part: len(part.encode())))
    chunks = chunk(source, limit, min_size=rng.randint(0, limit // 2), tokenizer=None if count is len else count)
    check_tiling(chunks, text)
    assert all(count(each.text) <= limit for each in chunks)


def generated(count):
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence_scorer", config={"spans_key": "coherent"})
    nlp.add_pipe("topic_segmenter")
    for seed in range(count):
        rng = Random(seed)
        parts = [
            rng.choice(PARTS) if rng.random() < 0.95 else chr(rng.randrange(0xD800)) for _ in range(rng.randrange(60))
        ]
        try:
            check(text := "".join(parts), text, rng)
            doc = nlp(text)
            assert [span.text_with_ws for span in doc.spans["topics"]] == [topic.text for topic in segment(text)]
            assert "".join(span.text_with_ws for span in doc.spans["coherent"]) in (text, "")
        except Exception as error:
            yield f"seed {seed}: {error!r}"


def resaved(files, scratch):
    def cuts(path):
        document = read(path)
        check(document, document.text, Random(0))
        return ["".join(topic.text.replace("\ufeff", "").split()) for topic in segment(document)]

    for file in files:
        expected, text = cuts(file), decode(file.read_bytes()).replace("\r\n", "\n").lstrip("\ufeff")
        for number, (name, save) in enumerate(VARIANTS.items()):
            path = scratch / f"我的 file{(file.suffix, file.suffix.upper(), '')[number % 3]}"
            path.write_bytes(save(text))
            try:
                assert cuts(path) == expected, "other cuts"
            except Exception as error:
                yield f"{file.name}, {name}: {error!r}"


def main(samples, count="10000"):
    files = sorted(path for path in Path(samples).rglob("*") if path.is_file())
    with tempfile.TemporaryDirectory() as scratch:
        failures = [*resaved(files, Path(scratch)), *generated(int(count))]
    print(*failures, f"{count} texts and {len(files) * len(VARIANTS)} files: {len(failures)} failures", sep="\n")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
