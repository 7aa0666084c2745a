"""Write a saved pipeline's README and meta, and build its wheel."""

import re
import subprocess
import sys
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

import srsly
from packaging.version import InvalidVersion, Version
from spacy.cli.package import package

from ..core.errors import TopicsegError
from ..core.files import write_whole

_OPENING = "# A tuned topic segmenter\n\nA spaCy pipeline for spacy-topicseg.\n\n"
_RETUNED = "Its decision rule has been tuned again since the report below, whose figures no longer hold.\n\n"
_CHECKSUM = "topicseg_checksum"  # a key of meta.json; pipelines trained with 0.1.1 lack it
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*")


def check_naming(name: str, version: str) -> None:
    if not _NAME.fullmatch(name):
        raise TopicsegError(f"a package's name has letters, digits and single underscores, unlike {name!r}")
    try:
        Version(version)
    except InvalidVersion:
        raise TopicsegError(f"a version looks like 1.0.2, unlike {version!r}") from None


def describe(folder: Path, name: str, version: str, scores: dict[str, float], figures: str) -> None:
    """Write a saved pipeline's README, and put its name, version, scores and a checksum in its meta.json.

    `scores` replace those on the development set, which `spacy package` would show although they chose the checkpoint.
    """
    (folder / "README.md").write_text(_OPENING + figures, "utf-8")
    own = {"name": name, "version": version, "performance": scores, _CHECKSUM: _checksum(folder)}
    srsly.write_json(folder / "meta.json", srsly.read_json(folder / "meta.json") | own)


def withdraw_report(folder: Path) -> None:
    """After a result of `topicseg train` has changed, withdraw its scores, and its wheels of the former model."""
    if is_tuned_here(folder):
        meta = srsly.read_json(folder / "meta.json")
        report = (folder / "README.md").read_text("utf-8").removeprefix(_OPENING).removeprefix(_RETUNED)
        describe(folder, meta["name"], meta["version"], {}, _RETUNED + report)
        set_wheels_aside(folder)


def set_wheels_aside(folder: Path) -> None:
    """Move a pipeline's wheels to `dist/earlier`, so that `dist/*.whl` cannot install a model that was replaced."""
    for wheel in sorted(folder.glob("dist/*.whl")):
        (earlier := folder / "dist/earlier").mkdir(exist_ok=True)
        wheel.replace(earlier / wheel.name)


def is_segmenter(folder: Path) -> bool:
    """Tell whether the folder is a saved pipeline with a `topic_segmenter`."""
    try:
        return "topic_segmenter" in srsly.read_json(folder / "meta.json")["pipeline"]
    except (OSError, ValueError, LookupError, TypeError):
        return False


def is_tuned_here(folder: Path) -> bool:
    """Tell whether `describe` wrote this pipeline's README, and neither that nor the config has changed since."""
    readme = folder / "README.md"
    if not (is_segmenter(folder) and readme.is_file() and readme.read_text("utf-8", "replace").startswith(_OPENING)):
        return False
    meta = srsly.read_json(folder / "meta.json")
    return meta[_CHECKSUM] == _checksum(folder) if _CHECKSUM in meta else meta["pipeline"] == ["topic_segmenter"]


def _checksum(folder: Path) -> int:
    return zlib.crc32(b"".join((folder / name).read_bytes() for name in ("config.cfg", "README.md")))


def build_wheel(pipeline: Path, output: Path) -> Path:
    """Build a saved pipeline's wheel in the folder `output`, and return its path.

    The build uses the installed setuptools, so that nothing is downloaded.
    """
    with TemporaryDirectory() as scratch:
        package(pipeline, Path(scratch), create_sdist=False)
        [source] = Path(scratch).iterdir()
        command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--skip-dependency-check"]
        done = subprocess.run(command, cwd=source, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise TopicsegError(f"the wheel could not be built: {(done.stdout + done.stderr).strip()[-300:]}")
        [wheel] = source.glob("dist/*.whl")
        with write_whole(output / wheel.name, binary=True) as file:
            file.write(wheel.read_bytes())
        return output / wheel.name
