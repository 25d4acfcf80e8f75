"""A config as the rule files see it. Most methods make a function of a job's wildcards."""

import json
import math
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

from matrixgames.core.errors import InputError, Notice
from matrixgames.families import registry as families
from matrixgames.families import user_code
from matrixgames.learning.reading import read_runs
from matrixgames.papers import catalogue
from matrixgames.pipeline import config as loading
from matrixgames.pipeline import fingerprint, generation, grid, launch, paths, targets, watching
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.planning import batches
from matrixgames.pipeline.planning.batches import Batch

T = TypeVar("T")
# Snakemake's classes, which this package does not import.
Wildcards: TypeAlias = Any
Workflow: TypeAlias = Any
OfJob = Callable[[Wildcards], T]
Users = Literal["games", "rules", "published"]  # which of a user's files a step reads


@dataclass(frozen=True)
class Study:
    papers: tuple[catalogue.Paper, ...]  # both, or none
    experiments: dict[str, Experiment]
    batches: dict[str, dict[str, Batch]]
    results: Path  # with a module's prefix
    is_module: bool
    is_running: bool  # and so neither a dry run nor one of a cluster's jobs

    @property
    def wanted(self) -> list[str]:
        """These are the experiments that `rule all` builds."""
        return [name for name, one in self.experiments.items() if not one["optional"]]

    @property
    def left_out(self) -> list[str]:
        """These experiments are in the folder from other runs, and this one's report does not show them."""
        found = sorted(path.parent.name for path in self.results.glob("*/summary.parquet"))
        others = [name for name in found if name not in self.wanted]
        has_papers = (self.results / "papers/comparison.parquet").exists()
        return [*others, "papers"] if has_papers and not self.papers else others

    def outputs(self) -> list[str]:
        return [path for name in self.wanted for path in targets.of_experiment(name, self.experiments[name])]

    def keys(self, *names: str) -> OfJob[str]:
        """Give these keys of the experiment as JSON. A change to any other does not rerun the job."""
        return lambda wildcards: json.dumps(grid.picked(self._experiment(wildcards), names))

    def all_keys(self, wildcards: Wildcards) -> str:
        return self.keys(*(key for key in self._experiment(wildcards) if key != "optional"))(wildcards)

    def parts(self, name: str) -> OfJob[list[str]]:
        """Give the file of this name from each batch. Only an experiment with `play` has runs."""

        def files(wildcards: Wildcards) -> list[str]:
            if name == "runs" and self._experiment(wildcards)["play"] is None:
                return []
            folder = f"results/.work/{wildcards.experiment}"
            return [f"{folder}/{batch}/{name}.jsonl" for batch in self.batches[wildcards.experiment]]

        return files

    def concept_tables(self, wildcards: Wildcards) -> list[str]:
        names = targets.concept_tables(self._experiment(wildcards))
        return [f"results/{wildcards.experiment}/{name}.parquet" for name in names]

    def formulas(self, wildcards: Wildcards) -> list[str]:
        has_formulas = self._experiment(wildcards)["formulas"]
        return [f"results/{wildcards.experiment}/formulas.json"] if has_formulas else []

    def files(self, users: Users, *flags: Callable[[str], str]) -> OfJob[list[str]]:
        """Give these files of the user's, with Snakemake's flags."""
        return lambda wildcards: _declared(_FILES[users](self._experiment(wildcards)), flags)

    def code(self, step: str, users: Users | None = None) -> OfJob[list[str]]:
        """Give hashes of the source that a step runs, and of the user's files that it reads."""

        def hashes(wildcards: Wildcards) -> list[str]:
            modules = [f"matrixgames.pipeline.steps.{step}"]
            if users is None:
                return [fingerprint.of_modules(*modules)]
            one = self._experiment(wildcards)
            files = _FILES[users](one)
            # A host's rule may have yet to make a file. There Snakemake's own timestamps decide.
            found = [] if self.is_module else list(map(fingerprint.of_file, files))
            if users == "games" and (name := grid.family_name(one)):
                modules.append(families.MODULES[name].__name__)
            if record := self.record(step, users)(wildcards):
                modules.append("matrixgames.library.*")  # which the user's code may call
                found.append(self._revisions.get(record, self._revisions[watching.START]))
            return [fingerprint.of_modules(*modules), *found]

        return hashes

    def record(self, step: str, users: Users) -> OfJob[str]:
        """Give the file in which a job lists what it reads, or nothing if it runs no code of the user's."""

        def path(wildcards: Wildcards) -> str:
            one = self._experiment(wildcards)
            is_watched = any(path.suffix == ".py" for path in _FILES[users](one))
            folder = self.results / ".work" / wildcards.experiment / wildcards.get("batch", "")
            return str(folder / f"{step}{watching.ENDING}") if is_watched else ""

        return path

    @cached_property
    def _revisions(self) -> dict[str, str]:
        return watching.revisions(self.results / ".work", save=self.is_running)

    def minutes(self, wildcards: Wildcards, attempt: int) -> int:
        """Return a generous runtime to ask of a cluster, which grows when a job is retried."""
        limit, batch = self._experiment(wildcards)["time_limit"], self._batch(wildcards)
        seconds = limit * batch.cases if limit else 10 * batch.seconds
        return attempt * (30 + min(math.ceil(seconds / 60), 1410))

    def megabytes(self, wildcards: Wildcards, attempt: int) -> int:
        return attempt * (1000 + min(math.ceil(100 * self._batch(wildcards).seconds), 15_000))

    def _batch(self, wildcards: Wildcards) -> Batch:
        return self.batches[wildcards.experiment][wildcards.batch]

    def _experiment(self, wildcards: Wildcards) -> Experiment:
        """Return the job's experiment, with its batch's parameters if it has a batch."""
        one = self.experiments[wildcards.experiment]
        return {**one, "parameters": self._batch(wildcards).parameters} if wildcards.get("batch") else one


def _rule_files(experiment: Experiment) -> list[Path]:
    runs = () if experiment["play"] is None else read_runs(experiment["play"])
    references = filter(None, (user_code.split(run.method) for run in runs))
    return list(dict.fromkeys(path for path, _ in references))


_FILES: dict[Users, Callable[[Experiment], list[Path]]] = {
    "games": generation.source_files,
    "rules": _rule_files,
    "published": lambda experiment: [Path(experiment["published"])] if experiment["published"] else [],
}


def _declared(files: Iterable[Path], flags: Iterable[Callable[[str], str]]) -> list[str]:
    """Name the files as inputs. One with {x} or <x>, which Snakemake would expand, has its hash alone."""
    names = [str(file) for file in files if not {"{", "<"} & set(str(file))]
    for flag in flags:
        names = list(map(flag, names))
    return names


def load(workflow: Workflow, config: Mapping[str, Any]) -> Study:
    """Plan the study of the user's config, or else of the default one. A mistake ends the program."""
    is_module = not workflow.modifier.is_main_snakefile()
    try:
        with warnings.catch_warnings(record=True, action="always", category=Notice) as notices:
            loaded = loading.of_module(config) if is_module else _of_run(workflow, config)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    for message in dict.fromkeys(str(notice.message) for notice in notices):
        print(f"notice: {message}", file=sys.stderr)
    planned = {name: batches.plan(one, not is_module) for name, one in loaded.experiments.items()}
    results = Path(str(workflow.modifier.modify_path("results/", "output")))
    is_running = workflow.is_main_process and not workflow.output_settings.dryrun
    return Study(
        catalogue.PAPERS if loaded.papers else (), loaded.experiments, planned, results, is_module, is_running
    )


def _of_run(workflow: Workflow, config: Mapping[str, Any]) -> loading.Config:
    """Read the file again, since Snakemake has turned 0.1 into a float and 2-2-2 perhaps into a date."""
    given = workflow.config_settings
    if len(given.configfiles) > 1:
        raise InputError("give one config file: it replaces the default one, and files are not merged")
    if snapshot := config.get(launch.SNAPSHOT):
        return loading.load(Path(snapshot["path"]), given.config, snapshot["text"])
    return loading.load(
        Path(given.configfiles[0]) if given.configfiles else paths.DEFAULT_CONFIG, given.config
    )
