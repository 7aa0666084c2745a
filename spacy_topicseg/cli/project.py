"""Runs a line of project.yml as it was meant: `python -m spacy_topicseg.cli.project MODULE ARGUMENTS`."""

import re
import runpy
import sys
from pathlib import Path

# A line cannot leave an option out by itself.
_SWITCHED_ON = re.compile("(--from-scratch)=true", re.IGNORECASE)
_LEFT_OUT = re.compile(r"--from-scratch=false|--[\w.]+=auto", re.IGNORECASE)
_STEPS = re.compile(r"--training\.max_steps=(\d+)")


def _unquoted(argument: str) -> str:
    """On Windows, `spacy project` splits a line at the right places but leaves the quotes in."""
    return found[1] if (found := re.fullmatch('"(.*)"', argument)) else argument


def _unambiguous(version: str) -> str:
    """`spacy project` reads 1.10 as the number 1.1, so such a version may not be the one that was typed."""
    if re.fullmatch(r"\d+\.\d*[1-9]", version):
        sys.exit(f"`spacy project` cannot tell the version {version} from {version}0: give three parts, as in 1.10.0")
    return version


def _gpu_id(asked: str) -> str:
    """For "cuda" the first such GPU, or else the CPU. spaCy's own search would also take Apple's MPS."""
    from thinc.compat import has_cupy_gpu

    return asked if asked != "cuda" else "0" if has_cupy_gpu else "-1"


def _evaluation_of_last_step(arguments: list[str]) -> list[str]:
    """If the line is `spacy train CONFIG` with a number of steps, return the option that keeps its last steps."""
    steps = next((int(found[1]) for each in arguments if (found := _STEPS.fullmatch(each))), None)
    if steps is None:
        return []
    from ..pipeline.fitting import load_config

    config = load_config(Path(arguments[2]), steps, from_scratch=False)
    return [f"--training.eval_frequency={config['training']['eval_frequency']}"]


def main() -> None:
    sys.argv = list(map(_unquoted, sys.argv[1:]))
    for flag, settle in ("--version", _unambiguous), ("--gpu-id", _gpu_id):
        if flag in sys.argv:
            at = sys.argv.index(flag) + 1
            sys.argv[at] = settle(sys.argv[at])
    sys.argv = [_SWITCHED_ON.sub(r"\1", each) for each in sys.argv if not _LEFT_OUT.fullmatch(each)]
    sys.argv += _evaluation_of_last_step(sys.argv)
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
