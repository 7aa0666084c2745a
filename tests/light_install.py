"""What an install without extras must do. `.ci/run` runs this script there, in an empty folder."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import spacy

from spacy_topicseg import TopicsegError, segment
from spacy_topicseg.cli.install import missing

ROOT = Path(__file__).parent.parent
TEXT = "".join((ROOT / f"assets/examples/{name}.txt").read_text("utf-8") for name in ("en", "zh"))


def run(*arguments):
    return subprocess.run([sys.executable, "-m", *map(str, arguments)], capture_output=True, text=True)


def topics(nlp):
    doc = nlp(TEXT)
    return [(span.start_char, span._.title) for span in doc.spans["topics"]]


assert not any(map(find_spec, ["torch", "jieba", "build"]))
assert {"torch", "jieba", "build"} <= {
    each.split(">=")[0] for each in missing("train")
}  # what the project would install

for factory in "topic_segmenter", "coherence_scorer":
    nlp = spacy.blank("xx")
    nlp.add_pipe(factory)
    assert len(topics(nlp)) > 1
    nlp.to_disk(factory)
    assert topics(spacy.load(factory)) == topics(nlp)
    done = run("spacy", "package", factory, ".", "--name", factory)
    assert done.returncode == 0, done.stdout + done.stderr
    [archive] = Path().glob(f"xx_{factory}-*/dist/*.tar.gz")
    shutil.unpack_archive(archive, "unpacked")
    sys.path.append(str(*Path("unpacked").glob(f"xx_{factory}-*")))
    assert topics(spacy.util.load_model_from_package(f"xx_{factory}")) == topics(nlp)

for stored in "format2", "format3":  # trained by earlier releases
    assert topics(spacy.load(ROOT / "tests/stored" / stored / "pipeline"))

done = run("spacy_topicseg", "train", ROOT / "assets/sample", "--rule-only", "--output", "tuned")
assert done.returncode == 0, done.stderr
assert [start for start, _ in topics(spacy.load("tuned"))] == [topic.start for topic in segment(TEXT, model="tuned")]

for command in ["train", "--output", "trained"], ["train", "--rule-only", "--package", "--output", "packed"]:
    done = run("spacy_topicseg", *command, ROOT / "assets/sample")
    assert done.returncode == 1 and "the extra [train]" in done.stderr, done.stderr

for architecture, extra in (
    ({"@architectures": "spacy_topicseg.Published.v1"}, "train"),
    ({"@architectures": "spacy_topicseg.TransformerBlstm.v2", "name": "any"}, "transformers"),
):
    try:
        spacy.blank("xx").add_pipe("topic_segmenter", config={"model": architecture})
    except TopicsegError as error:
        assert f"the extra [{extra}]" in str(error)
    else:
        sys.exit(f"{architecture} was built without torch")

done = run(
    "spacy_topicseg", "segment", ROOT / "assets/examples/en.txt", "--llm", "a", "--llm-url", "http://localhost:1"
)
assert done.returncode == 1 and "the extra [llm]" in done.stderr, done.stderr

print("The install without torch works.")
