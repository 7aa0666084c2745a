"""Near F1, cuts for each true one, the share of overlong documents, Pk and F1, on a folder of test sets.

Each is given beside cutting nowhere, and beside other chunkers.

usage: python benchmarks/accuracy.py FOLDER [SET or GROUP ...] [--peers PYTHON] [options]
A set is NAME.jsonl or NAME.jsonl.gz, with rows {"lang", "unit", "units", "starts", "substarts"}, and perhaps "titles".
PYTHON is the interpreter of an environment with benchmarks/peers.txt.
"""

import argparse
import gzip
import json
import pkgutil
import re
import subprocess
import sys
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from peers import PEERS

GROUPS = {
    "written": "wiki50 cities elements clinical choi en_wiki en_science en_textbook en_web zh_web zh_web_flat",
    "spoken": "qmsum tiage vcsum",
    "genres": "en_news en_essay en_legal",
    "talks": "en_interview en_lesson en_committee zh_monologue",
    "podcasts": "en_youtube de_podcast ru_podcast ko_podcast",
    "languages": "de es fr it pt ru ja ko",
    "further": "cs nl pl vi",
    "nested": "en_science en_textbook en_web zh_web zh_web_flat",
}
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d\u3040-\u9fff]{2,}")  # or one Chinese or Japanese character
DEPTH_UNKNOWN = {"en_wiki"}  # every heading is a boundary, so subtopics are scored


def load(folder, name):
    packed = folder / f"{name}.jsonl.gz"
    data = gzip.decompress(packed.read_bytes()) if packed.exists() else (folder / f"{name}.jsonl").read_bytes()
    rows = [json.loads(line) for line in data.splitlines()]
    for row in rows:
        joint = "\n" if row["unit"] == "sentence" else "\n\n"
        row["text"] = joint.join(row["units"])
        row["offsets"] = np.array([0, *accumulate(len(unit) + len(joint) for unit in row["units"][:-1])])
    return rows


def plugin_docs(nlp, rows, counts):
    for row, count in zip(rows, counts, strict=True):
        doc = nlp.make_doc(row["text"])
        doc._.n_topics = count
        yield nlp(doc)


def title_f1(rows, docs):
    """The mean F1 of each true title's content words against those of the topic that covers most of its section."""
    from spacy.util import get_lang_class

    stop_words, found = get_lang_class(rows[0]["lang"]).Defaults.stop_words, []

    def stems(title):
        return {word[:6].removesuffix("s") for word in WORD.findall(title.lower()) if word not in stop_words}

    for row, doc in zip(rows, docs, strict=True):
        sections = pairwise([*row["offsets"][row["starts"]], len(row["text"])])
        for title, (start, end) in zip(row["titles"], sections, strict=True):
            shared = [min(end, topic.end_char) - max(start, topic.start_char) for topic in doc.spans["topics"]]
            true, own = stems(title), stems(doc.spans["topics"][int(np.argmax(shared))]._.title)
            found += [2 * len(true & own) / (len(true) + len(own))] if true else []
    return 100 * np.mean(found)


def aligned_cuts(rows, model):
    from spacy_topicseg import segment

    return ([topic.start for topic in segment(row["text"], outline=row["titles"], model=model)] for row in rows)


def peer_cuts(python, name, rows):
    texts = json.dumps([row["text"] for row in rows])
    output = subprocess.check_output([python, __file__, "--child", name, rows[0]["lang"]], input=texts, text=True)
    return json.loads(output.splitlines()[-1])


def run_peer(name, lang):
    """In the child process. Peers change the white space of their pieces, so only other characters are counted."""
    split, found = PEERS[name](lang), []
    for text in json.load(sys.stdin):
        try:
            [pieces] = split([text])
        except ValueError:  # TextTiling refuses a text without paragraphs
            pieces = []
        visible = [at for at, character in enumerate(text) if not character.isspace()]
        ends = accumulate(len("".join(getattr(piece, "text", piece).split())) for piece in pieces)
        found.append([visible[end] for end in ends if end < len(visible)])
    print(json.dumps(found))


def score(rows, cuts, gold):
    """For Pk and F1, each cut moves to the nearest start of a unit. Errors are summed over all documents."""
    from spacy_topicseg.training.metrics import Tally

    tally = Tally()
    for row, starts in zip(rows, cuts, strict=True):
        offsets = row["offsets"]
        tally.add_near(starts, offsets[row[gold]].tolist(), row["text"])
        tally.add(((offsets[:-1] + offsets[1:]) / 2).searchsorted(starts), row[gold], len(offsets))
    return [100 * (tally.scores()[name] or 0) for name in ("near", "cuts", "long", "pk", "f1")]


def report(name, results, titles):
    title_cell = f"   titles {np.mean(titles):.1f}" if titles else ""
    print(f"{name:14}" + "".join(map(cell, results)) + title_cell, flush=True)


def cell(result):
    near, cuts, overlong, pk, f1 = result
    return f"{near:10.1f}{cuts / 100:6.2f}{overlong:5.0f}{pk:6.1f}{f1:6.1f}"


def main():
    import spacy

    from spacy_topicseg import LanguageModel

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=list(GROUPS)[:-1], help=f"groups: {', '.join(GROUPS)}")
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--only", nargs="+", choices=PEERS, default=["WordLlama"], help="which peers; most are slow")
    parser.add_argument("--factory", default="topic_segmenter")
    parser.add_argument("--architecture", help="such as CnnBlstm.v2, with its bundled weights")
    parser.add_argument("--model", help="a saved pipeline, in place of the bundled model")
    parser.add_argument("--given-count", action="store_true", help="tell the plugin the true number of topics")
    parser.add_argument("--subtopics", action="store_true", help="score subtopics against headings of every depth")
    parser.add_argument("--outline", action="store_true", help="tell the plugin each row's titles")
    parser.add_argument("--titles", action="store_true", help="score the plugin's titles too")
    parser.add_argument("--limit", type=int, help="take only this many documents of each set, the first")
    parser.add_argument("--llm", metavar="MODULE:FUNCTION", help="a function from a prompt to a reply, as replay:ask")
    parser.add_argument("--llm-context", type=int, default=4096)
    parser.add_argument("--llm-mode", default="whole")
    options = parser.parse_intermixed_args()
    nlp = spacy.load(options.model) if options.model else spacy.blank("xx")
    if not options.model:
        model = {"model": {"@architectures": f"spacy_topicseg.{options.architecture}"}} if options.architecture else {}
        nlp.add_pipe(options.factory, config=model)
    if options.llm:
        ask = pkgutil.resolve_name(options.llm)
        nlp.pipeline[-1][1].llm = LanguageModel(ask, context_size=options.llm_context, mode=options.llm_mode)
    peers = options.only if options.peers else []
    methods = ["this plugin", "no cuts", *peers]
    print(" " * 14 + "".join(f"{name:>33}" for name in methods))
    print(" " * 14 + f"{'near':>10}{'cuts':>6}{'long':>5}{'Pk':>6}{'F1':>6}" * len(methods))
    for group in options.names:
        results, titles = [], []
        for name in GROUPS.get(group, group).split():
            rows = load(options.folder, name)[: options.limit]
            fine = options.subtopics or (name in DEPTH_UNKNOWN and not options.given_count)
            gold, key = ("substarts", "subtopics") if fine else ("starts", "topics")
            counts = [len(row[gold]) if options.given_count else None for row in rows]
            docs = [] if options.outline else list(plugin_docs(nlp, rows, counts))
            own = [[span.start_char for span in doc.spans[key]] for doc in docs] or aligned_cuts(rows, options.model)
            titles += [title_f1(rows, docs)] if options.titles else []
            cuts = [own, [[]] * len(rows)]
            cuts += [peer_cuts(options.peers, peer, rows) for peer in peers]
            results.append([score(rows, each, gold) for each in cuts])
            report(name, results[-1], titles[-1:])
        if group in GROUPS:
            report(group.upper(), np.mean(results, axis=0), titles)


if __name__ == "__main__":
    run_peer(*sys.argv[2:]) if sys.argv[1:2] == ["--child"] else main()
