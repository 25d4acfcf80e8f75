"""A config as the rule files see it. Most methods make a function of a job's wildcards."""

import json
import math
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matrixgames.core.errors import InputError, Notice
from matrixgames.families import family, user_code
from matrixgames.learning.run import read_runs
from matrixgames.pipeline import launch, making, paths
from matrixgames.pipeline.config import grid, loading
from matrixgames.pipeline.config.grid import Experiment
from matrixgames.pipeline.planning import batches, fingerprint, targets
from matrixgames.pipeline.planning.batches import Batch

OfJob = Callable[[Any], Any]


@dataclass(frozen=True)
class Study:
    papers: bool
    experiments: dict[str, Experiment]
    batches: dict[str, dict[str, Batch]]
    results: Path  # with a module's prefix
    is_module: bool

    @property
    def wanted(self) -> list[str]:
        """The experiments that `rule all` builds."""
        return [name for name, one in self.experiments.items() if not one["optional"]]

    @property
    def left_out(self) -> list[str]:
        """Experiments that the folder holds from other runs, and that this one's report does not show."""
        found = sorted(path.parent.name for path in self.results.glob("*/summary.parquet"))
        others = [name for name in found if name not in self.wanted]
        return others + ["papers"] * (
            not self.papers and (self.results / "papers/comparison.parquet").exists()
        )

    def outputs(self) -> list[str]:
        return [path for name in self.wanted for path in targets.of_experiment(name, self.experiments[name])]

    def keys(self, *names: str) -> OfJob:
        """These keys of the experiment, as JSON. A change to any other does not rerun the job."""
        return lambda wildcards: json.dumps({name: self._experiment(wildcards)[name] for name in names})

    def all_keys(self, wildcards: Any) -> str:
        return self.keys(*(key for key in self._experiment(wildcards) if key != "optional"))(wildcards)

    def parts(self, name: str, needs: str = "concept") -> OfJob:
        """One file from each batch, if the experiment has the key `needs`."""

        def files(wildcards: Any) -> list[str]:
            own = self.batches[wildcards.experiment] if self._experiment(wildcards)[needs] is not None else ()
            return [f"results/.work/{wildcards.experiment}/{batch}/{name}.parquet" for batch in own]

        return files

    def formulas(self, wildcards: Any) -> list[str]:
        return [f"results/{wildcards.experiment}/formulas.json"] * bool(
            self._experiment(wildcards)["formulas"]
        )

    def game_files(self, *flags: Callable[[str], Any]) -> OfJob:
        return lambda wildcards: _declared(making.source_files(self._experiment(wildcards)), flags)

    def rule_files(self, *flags: Callable[[str], Any]) -> OfJob:
        return lambda wildcards: _declared(_rule_files(self._experiment(wildcards)), flags)

    def code(self, step: str, *parts: str) -> OfJob:
        """Hashes of the source that a step runs, and of the experiment's "games" or "rules"."""

        def hashes(wildcards: Any) -> list[str]:
            one = self._experiment(wildcards) if parts else {}
            modules, files = [f"matrixgames.pipeline.steps.{step}"], []
            if "games" in parts:
                modules += [family.module_name(name)] if (name := grid.family_name(one)) else []
                files += making.source_files(one)
            if "rules" in parts:
                modules += ["matrixgames.learning.*"]
                files += _rule_files(one)
            # A host's rule may have yet to make a file. There Snakemake's own timestamps decide.
            contents = [] if self.is_module else map(fingerprint.of_file, files)
            return [fingerprint.of_modules(*modules), *contents]

        return hashes

    def minutes(self, wildcards: Any, attempt: int) -> int:
        """A generous request for a cluster, which grows when a job is retried."""
        limit, batch = self._experiment(wildcards)["time_limit"], self._batch(wildcards)
        seconds = limit * batch.cases if limit else 10 * batch.seconds
        return attempt * (30 + min(math.ceil(seconds / 60), 1410))

    def megabytes(self, wildcards: Any, attempt: int) -> int:
        return attempt * (1000 + min(math.ceil(100 * self._batch(wildcards).seconds), 15_000))

    def _batch(self, wildcards: Any) -> Batch:
        return self.batches[wildcards.experiment][wildcards.batch]

    def _experiment(self, wildcards: Any) -> Experiment:
        """For a job of one batch, with that batch's parameters."""
        one = self.experiments[wildcards.experiment]
        return {**one, "parameters": self._batch(wildcards).parameters} if wildcards.get("batch") else one


def _rule_files(experiment: Experiment) -> list[Path]:
    runs = () if experiment["play"] is None else read_runs(experiment["play"])
    references = filter(None, (user_code.split(run.method) for run in runs))
    return list(dict.fromkeys(file for path, _ in references for file in user_code.with_imports(path)))


def _declared(files: Iterable[Path], flags: Iterable[Callable[[str], Any]]) -> list[str]:
    """Snakemake would expand {x} or <x> in a name. Such a file is watched by its hash alone."""
    names = [str(file) for file in files if not {"{", "<"} & set(str(file))]
    for flag in flags:
        names = list(map(flag, names))
    return names


def load(workflow: Any, config: Mapping[str, Any]) -> Study:
    """From the user's config, which replaces the default one. Ends the program on a mistake."""
    is_module = not workflow.modifier.is_main_snakefile()
    try:
        with warnings.catch_warnings(record=True, action="always", category=Notice) as notices:
            loaded = loading.of_module(config) if is_module else _of_run(workflow.config_settings, config)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    for message in dict.fromkeys(str(notice.message) for notice in notices):
        print(f"notice: {message}", file=sys.stderr)
    planned = {name: batches.plan(one, not is_module) for name, one in loaded.experiments.items()}
    results = Path(str(workflow.modifier.modify_path("results/", "output")))
    return Study(loaded.papers, loaded.experiments, planned, results, is_module)


def _of_run(given: Any, config: Mapping[str, Any]) -> loading.Config:
    """The file is read again, since Snakemake has turned 0.1 into a float and 2-2-2 perhaps into a date."""
    if len(given.configfiles) > 1:
        raise InputError("give one config file: it replaces the default one, and files are not merged")
    if snapshot := config.get(launch.SNAPSHOT):
        return loading.load(Path(snapshot["path"]), given.config, snapshot["text"])
    return loading.load(
        Path(given.configfiles[0]) if given.configfiles else paths.DEFAULT_CONFIG, given.config
    )
