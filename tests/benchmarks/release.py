"""The last release as a contender: its files, taken from the repository's history."""

import io
import subprocess
import tarfile
from pathlib import Path

COMMIT = "255fb8f"
ROOT = Path(__file__).parents[2]


def unpack(folder: Path) -> Path | None:
    """The folder from which the release is imported, or None where there is no history."""
    if not (folder / "release").exists():
        try:
            archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True, check=True)
        except (FileNotFoundError, subprocess.CalledProcessError):
            return None
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder / "release", filter="data")
    source = folder / "release" / "workflow"
    return source if source.is_dir() else None
