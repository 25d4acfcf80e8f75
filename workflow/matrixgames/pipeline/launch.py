"""`matrixgames run`: check the config, then become Snakemake."""

import hashlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import yaml

from matrixgames.formats import files
from matrixgames.pipeline import config, places

TARGETS = ("all", "formulations", "benchmark")


def run(arguments: Sequence[str]) -> NoReturn:
    path, rest = _config_and_rest(list(arguments))
    snapshot = _snapshot(path)
    if "--profile" in rest[:-1]:  # a shipped profile may be given by its name
        index = rest.index("--profile") + 1
        if not Path(rest[index]).exists() and (places.PROFILES / rest[index]).is_dir():
            rest[index] = str(places.PROFILES / rest[index])
    command = [sys.executable, "-P", "-m", "snakemake", "--configfile", str(snapshot)]
    command += ["--workflow-profile", str(places.PROFILES / "local"), "--snakefile", str(places.SNAKEFILE)]
    # One process, so that a signal meant for the run reaches the run.
    os.execv(sys.executable, [*command, *rest])


def _config_and_rest(arguments: list[str]) -> tuple[Path, list[str]]:
    for index, argument in enumerate(arguments):
        before = arguments[index - 1] if index else ""
        if before in ("--configfile", "--configfiles"):
            return Path(argument), arguments[: index - 1] + arguments[index + 1 :]
        if argument.startswith("--configfile="):
            return Path(argument.partition("=")[2]), arguments[:index] + arguments[index + 1 :]
        is_target = argument in TARGETS or argument.startswith(("-", f"{places.RESULTS}/"))
        if (not index and not is_target) or (
            argument.endswith((".yaml", ".yml")) and "profile" not in before
        ):
            return Path(argument), arguments[:index] + arguments[index + 1 :]
    return places.DEFAULT_CONFIG, arguments


def _snapshot(path: Path) -> Path:
    """The checked config as it is now. Cluster jobs read it hours later, when the user's may differ."""
    document = config.load(path).model_dump(mode="json", exclude_defaults=True)
    folder = Path(".snakemake", "configs").absolute()
    for experiment in document["experiments"].values():
        if "file" in experiment:
            experiment["file"] = os.path.abspath(experiment["file"])
    text = yaml.safe_dump(document, sort_keys=False)
    snapshot = folder / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.yaml"
    folder.mkdir(parents=True, exist_ok=True)
    files.write_text(snapshot, text)
    return snapshot
