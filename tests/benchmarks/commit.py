"""Another commit as a contender: its files, taken from the repository's history, and what it depends on."""

import io
import subprocess
import sys
import tarfile
import tomllib
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Commit:
    name: str  # as the user gave it
    source: Path  # the folder from which its package is imported


def unpack(name: str, folder: Path) -> Commit:
    """Write the commit's files into the folder, unless an earlier run has left them there."""
    target = folder / _git("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}").decode().strip()
    if not target.exists():
        with tarfile.open(fileobj=io.BytesIO(_git("archive", target.name))) as files:
            files.extractall(target, filter="data")
        _install_missing(target)
    if not (target / "workflow" / "matrixgames").is_dir():
        raise SystemExit(f"error: --against: {name} has no package in workflow/matrixgames")
    return Commit(name, target / "workflow")


def _install_missing(checkout: Path) -> None:
    """Put beside the commit's package those of its dependencies that today's no longer has."""
    project = checkout / "pyproject.toml"
    wanted = tomllib.loads(project.read_text())["project"]["dependencies"] if project.exists() else []
    if missing := [one for one in wanted if not any(metadata.distributions(name=Requirement(one).name))]:
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", checkout / "workflow"]
        subprocess.run([*pip, *missing], stdout=sys.stderr, check=True)


def _git(*words: str) -> bytes:
    try:
        return subprocess.run(["git", *words], cwd=ROOT, capture_output=True, check=True).stdout
    except (FileNotFoundError, subprocess.CalledProcessError):
        raise SystemExit(f"error: --against: git finds no such commit in {ROOT}") from None
