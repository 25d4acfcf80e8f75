"""A run's interface for the rule files: which jobs there are, which are out of date, and how one is run.

A job is out of date unless its record in the manifest has today's key, and every file that it read or wrote
is unchanged. Time stamps and `.snakemake/` play no part in that. Snakemake learns of it from the run's plan,
a file that each run writes anew. Every job has it as an input, and one that is up to date calls it `ancient`.
"""

import math
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, cast

from matrixgames.pipeline import generation, grid, job, lock, manifest, targets
from matrixgames.pipeline.grid import Experiment, Settings
from matrixgames.pipeline.job import Job
from matrixgames.pipeline.manifest import Manifest
from matrixgames.pipeline.paths import WORK

Wildcards: TypeAlias = Any  # Snakemake's class, which this package does not import

PLAN = Path(WORK, "plan.json")
_IMPORT = re.compile(rb"^[ \t]*(?:from|import) +(\w+)", re.MULTILINE)
# The config keys that a step reads. A change to any other key does not rerun it. Unlisted steps read all.
KEYS = {
    "generate": (*generation.KEYS, "time_limit"),
    "solve": ("concept", "swept_options", "exact", "time_limit"),
    "play": ("play", "time_limit"),
    "measure": ("measures", "concept", "swept_options", "exact", "time_limit"),
    "formulas": (*generation.KEYS, "formulas", "time_limit", "headings"),
    "explain": ("game", "concept", "swept_options", "exact", "time_limit"),
}
# The user's files that a step reads, as far as the config names them.
NAMED_FILES: dict[str, Callable[[Experiment], list[Path]]] = {
    "generate": generation.game_files,
    "play": generation.rule_files,
    "measure": lambda experiment: generation.code_files(experiment["measures"]),
    "collect": lambda experiment: [Path(experiment["cases_file"])] if experiment["cases_file"] else [],
    "formulas": generation.game_files,
    "tables": generation.printed_files,
}
# The steps that work on a batch, each with the file that it writes.
PARTS = {"generate": "games", "solve": "answers", "play": "runs", "measure": "measures"}


class Batch(TypedDict):
    """Cases that are made and solved together."""

    cases: list[Settings]
    seconds: float  # an estimate


class Plan(TypedDict):
    """All that a run has settled before its first job. A cluster's jobs read it, and not the config."""

    run: str  # a random word
    package: str  # a hash of this package's source
    papers: bool
    cores: int  # for which the batches were cut
    experiments: dict[str, Experiment]
    batches: dict[str, dict[str, Batch]]  # by experiment and name
    inputs: dict[str, list[str]]  # by experiment, the files that its key `inputs` lists or matches


@dataclass
class Study:
    """A planned run. The methods that take `wildcards` are about one job."""

    plan: Plan
    results: Path  # with a module's prefix
    is_module: bool
    is_main_process: bool = True  # and not one that Snakemake has started for a single job
    dry_plan: Path | None = None  # where a dry run has its plan, since it must not touch `results`
    checkpoint: object = None  # Snakemake's, of the rule `generate`
    _manifests: dict[Path, tuple[str | None, Manifest]] = field(default_factory=dict)

    @property
    def experiments(self) -> dict[str, Experiment]:
        """The experiments, by name."""
        return self.plan["experiments"]

    @property
    def plan_file(self) -> Path:
        """The file of this run's plan."""
        return self.dry_plan or self.results / PLAN

    @property
    def wanted(self) -> list[str]:
        """The experiments that `rule all` builds."""
        return [name for name, experiment in self.experiments.items() if not experiment["optional"]]

    @cached_property
    def optional_files(self) -> dict[str, dict[str, list[str]]]:
        """By experiment, its steps after the batches, each with the files that its rule cannot name."""
        return {name: targets.optional_files(experiment) for name, experiment in self.experiments.items()}

    @cached_property
    def writers(self) -> dict[str, str]:
        """For each of those files, by its path under results/, the list in which its step enters it."""
        return {
            f"{name}/{file}": _listing(name, step)
            for name, steps in self.optional_files.items()
            for step, written in steps.items()
            for file in written
        }

    def listings(self, names: Iterable[str], *steps: str) -> list[str]:
        """Name the lists of files that these steps, or else all steps, write for these experiments."""
        return [
            _listing(name, step)
            for name in names
            for step in self.optional_files[name]
            if step in steps or not steps
        ]

    def batches(self, names: Iterable[str]) -> list[dict[str, str]]:
        """Give the wildcards of each batch of these experiments."""
        return [
            {"experiment": name, "batch": batch} for name in names for batch in self.plan["batches"][name]
        ]

    def batch_steps(self, name: str) -> list[str]:
        """List the steps that each batch of the experiment goes through."""
        experiment = self.experiments[name]
        is_asked = {"play": experiment["play"] is not None, "measure": bool(experiment["measures"])}
        return [step for step in PARTS if is_asked.get(step, True)]

    def parts(self, step: str) -> Callable[[Wildcards], list[str]]:
        """Make the input function for what this step has written for each batch of an experiment."""

        def paths(wildcards: Wildcards) -> list[str]:
            name = wildcards.experiment
            batches = self.plan["batches"][name] if step in self.batch_steps(name) else ()
            return [f"results/{WORK}/{name}/{batch}/{PARTS[step]}.jsonl" for batch in batches]

        return paths

    def job(self, step: str, wildcards: Wildcards) -> Job:
        """Describe the step's job for these wildcards."""
        name, batch = wildcards.get("experiment", ""), wildcards.get("batch", "")
        if not name:
            left_out = targets.left_out(self.results, self.wanted, self.plan["papers"])
            is_report = step in ("report", "check")
            settings = [self.plan["package"], *([self.wanted, self.plan["papers"], left_out] * is_report)]
            nothing = cast(Experiment, {})
            return Job(
                step, "" if is_report else "papers", "", nothing, self.results, manifest.key_of(settings), []
            )
        experiment = self.experiments[name]
        if batch:
            experiment = {**experiment, "cases": self.plan["batches"][name][batch]["cases"], "parameters": {}}
        sources = NAMED_FILES[step](experiment) if step in NAMED_FILES else []
        models = [path for path in sources if path.suffix == ".py"]
        if models:
            sources = list(dict.fromkeys([*sources, *_beside(models), *map(Path, self.plan["inputs"][name])]))
        settings = [
            self.plan["package"],
            grid.picked(experiment, KEYS.get(step, experiment)),
            batch or list(self.plan["batches"][name]),
            list(map(str, sources)),
            # Nobody can know what a user's code reads, unless `inputs` says so.
            self.plan["run"] if models and experiment["inputs"] is None else "",
        ]
        return Job(step, name, batch, experiment, self.results, manifest.key_of(settings), sources)

    def is_current(self, step: str, wildcards: Wildcards) -> bool:
        """Tell whether the job's files are what it would write now."""
        planned = self.job(step, wildcards)
        folder = planned.manifest_folder
        version = manifest.digest(folder / manifest.NAME)
        if folder not in self._manifests or self._manifests[folder][0] != version:
            self._manifests[folder] = version, Manifest.read(folder)
        return self._manifests[folder][1].is_current(planned.record, planned.key)

    def run(self, step: str, wildcards: Wildcards, inputs: Mapping[str, Any], log: list[str]) -> None:
        """Run `steps/STEP.py`, and give it the named inputs of its rule."""
        paths = {
            name: list(map(Path, [given] if isinstance(given, str) else given))
            for name, given in inputs.items()
            if name != "plan"
        }
        planned = replace(self.job(step, wildcards), inputs=paths)
        if step == "collect":
            self._tidy(planned.name)
        if self.is_main_process:
            job.run_in_child(planned, Path(log[0]), self._preloaded())
        else:
            job.run(planned, Path(log[0]))

    def minutes(self, wildcards: Wildcards, attempt: int) -> int:
        """Return a generous runtime to ask of a cluster for a batch. It grows when the job is retried."""
        batch = self.plan["batches"][wildcards.experiment][wildcards.batch]
        limit = self.experiments[wildcards.experiment]["time_limit"]
        seconds = limit * len(batch["cases"]) if limit else 10 * batch["seconds"]
        return attempt * (30 + min(math.ceil(seconds / 60), 1410))

    def megabytes(self, wildcards: Wildcards, attempt: int) -> int:
        """Return the memory to ask of a cluster for a batch."""
        seconds = self.plan["batches"][wildcards.experiment][wildcards.batch]["seconds"]
        return attempt * (1000 + min(math.ceil(100 * seconds), 15_000))

    def link_for_report(self, folder: str) -> None:
        """Fill a folder with links to the tables and figures, in which Snakemake's own report finds them."""
        for name in [*self.wanted, *["papers"] * self.plan["papers"]]:
            records = Manifest.read(self.results / name)
            Path(folder, name).mkdir(parents=True)
            for file in records.files:
                if file.endswith((".csv", ".svg")):
                    link = Path(folder, name, file.replace("/", "-"))
                    link.symlink_to(os.path.relpath(records.path(file).resolve(), link.parent.resolve()))

    def _tidy(self, name: str) -> None:
        """Remove what the experiment's earlier batches and steps wrote, if the config no longer has them."""
        batches = self.plan["batches"][name]
        of_batches = (f"{step}/{batch}" for step in self.batch_steps(name) for batch in batches)
        with lock.on_manifests(self.results):
            Manifest.read(self.results / name).keep_only([*of_batches, *self.optional_files[name]])
        for folder in (self.results / WORK / name).glob("[0-9a-f]*/"):
            if folder.is_dir() and folder.name not in batches:
                shutil.rmtree(folder)

    def _preloaded(self) -> list[str]:
        """List the modules that several jobs would each take long to import."""
        modules = [
            f"matrixgames.pipeline.steps.{step}" for step in ("generate", "solve", "collect", "report")
        ]
        modules.append("pandas")  # which pyarrow loads for its first table
        if len(self.batches(self.wanted)) > 4:
            modules += ["matrixgames.solvers.zero_sum.optimum", "matrixgames.solvers.lp.highs"]
        if self.plan["papers"] or len(self.listings(self.wanted, "figures")) > 1:
            modules.append("matrixgames.pipeline.steps.figures")
        if sys.modules["__main__"].__spec__ is None:  # each child runs the script `snakemake` again
            modules.append("snakemake.cli")
        return modules


def _listing(name: str, step: str) -> str:
    return f"results/{WORK}/{name}/{step}.sha256"


def _beside(models: Iterable[Path]) -> list[Path]:
    """List the modules and packages in the folders of these files, which their code may import."""
    folders = dict.fromkeys(Path(os.path.relpath(path.resolve().parent)) for path in models)
    modules = [path for folder in folders for path in folder.glob("*.py")]
    # A package needs no `__init__.py`, but then only an import tells it from any other folder.
    imported = {name for path in modules if path.is_file() for name in _IMPORT.findall(path.read_bytes())}
    packages = {path.parent for folder in folders for path in folder.glob("*/__init__.py")}
    packages |= {folder / name.decode() for folder in folders for name in imported}
    return sorted([*modules, *(path for package in packages for path in package.rglob("*.py"))])
