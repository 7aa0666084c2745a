"""Runs a line of project.yml as it was meant: `python -m spacy_topicseg.commands.project MODULE ARGUMENTS`."""

import re
import runpy
import sys

import psutil

_SWITCH = re.compile("(--from-scratch)=true", re.IGNORECASE)  # a line cannot leave a flag out by itself


def _unquoted(argument: str) -> str:
    """On Windows, `spacy project` splits a line at the right places but leaves the quotes in."""
    return found[1] if (found := re.fullmatch('"(.*)"', argument)) else argument


def _as_typed(version: str) -> str:
    """`spacy project` reads `--vars.version 1.10` as the number 1.1. Only its command line still has the zero."""
    typed = re.search(r"--vars\.version[ =](\d+\.\d+)(?!\S)", " ".join(psutil.Process().parent().cmdline()))
    return typed[1] if typed and str(float(typed[1])) == version else version


def _gpu_id(asked: str) -> str:
    """For "cuda" the first such GPU, or else the CPU. spaCy's own search would also take Apple's MPS."""
    from thinc.compat import has_cupy_gpu

    return asked if asked != "cuda" else "0" if has_cupy_gpu else "-1"


def main() -> None:
    sys.argv = list(map(_unquoted, sys.argv[1:]))
    for flag, settle in ("--version", _as_typed), ("--gpu-id", _gpu_id):
        if flag in sys.argv:
            at = sys.argv.index(flag) + 1
            sys.argv[at] = settle(sys.argv[at])
    sys.argv = [_SWITCH.sub(r"\1", each) for each in sys.argv if not each.lower().endswith("-scratch=false")]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
