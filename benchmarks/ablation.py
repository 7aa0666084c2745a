"""What each choice in training is worth: short runs with it changed, scored on the development sets.

usage: python benchmarks/ablation.py CORPUS OUTPUT [STEPS]
Finished runs are kept in OUTPUT, so it can be stopped and started again.
"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
MODEL = "--components.topic_segmenter.model"
RUNS = {
    "all": [],
    "with coherence": [f"{MODEL}.coherence", "true"],
    "no heading loss": [f"{MODEL}.heading_width", "0"],
    "no augmentation": ["--corpora.train.augment", "false"],
}


def main(corpus, output, steps="300"):
    for name, overrides in RUNS.items():
        folder = Path(output, name)
        report = folder / "report.txt"
        if not report.exists():
            train = [sys.executable, "-m", "spacy", "train", ROOT / "configs/bundled.cfg", "--output", folder]
            train += ["--paths.train", f"{corpus}/train", "--paths.dev", f"{corpus}/dev_sets", *overrides]
            train += ["--training.max_steps", steps, "--training.eval_frequency", steps, "--corpora.dev.limit", "5"]
            train += ["--training.optimizer.learn_rate.warmup_steps", "20"]
            subprocess.run(train, check=True, stdout=subprocess.DEVNULL)
            score = [sys.executable, ROOT / "benchmarks/development.py", corpus, "--model", folder / "model-last"]
            report.write_bytes(subprocess.check_output([*score, "--tune", "--limit", "70"]))
        print(f"{name}: {report.read_text().splitlines()[-1]}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
