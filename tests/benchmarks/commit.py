"""Another commit as a contender: its files, taken from the repository's history."""

import io
import subprocess
import tarfile
from dataclasses import dataclass
from pathlib import Path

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
    if not (target / "workflow" / "matrixgames").is_dir():
        raise SystemExit(f"error: --against: {name} has no package in workflow/matrixgames")
    return Commit(name, target / "workflow")


def _git(*words: str) -> bytes:
    try:
        return subprocess.run(["git", *words], cwd=ROOT, capture_output=True, check=True).stdout
    except (FileNotFoundError, subprocess.CalledProcessError):
        raise SystemExit(f"error: --against: git finds no such commit in {ROOT}") from None
