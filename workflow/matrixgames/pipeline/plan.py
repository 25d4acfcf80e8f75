"""What the rule files ask of the config: which jobs there are, and what each depends on."""

import json
import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matrixgames.errors import InputError
from matrixgames.families import family
from matrixgames.papers import catalogue
from matrixgames.pipeline import batches, config, fingerprint, places
from matrixgames.pipeline.batches import Batch
from matrixgames.pipeline.settings import Config, Experiment

RENDERINGS = ("parquet", "md", "csv", "tex")
_SOURCE = {"game", "file", "parameters", "comma", "labels", "sheet", "row_pays", "form", "zero_sum_on"}
# The keys of an experiment that each step reads. A change to any other key does not rerun it.
_KEYS = {
    "generate": _SOURCE | {"all", "method"},
    "solve": {"all", "method", "search", "time_limit"},
    "play": {"play", "time_limit"},
    "collect": set(Experiment.model_fields) - {"optional"},
}


@dataclass(frozen=True)
class Plan:
    config: Config
    batches: dict[str, dict[str, Batch]]

    @property
    def experiments(self) -> list[str]:
        """Those that `rule all` builds."""
        return [name for name, one in self.config.experiments.items() if not one.optional]

    def parts(self, name: str) -> Callable[[Any], list[str]]:
        """One file from each batch of an experiment."""

        def paths(wildcards: Any) -> list[str]:
            one = wildcards.experiment
            if name == "runs" and self.config.experiments[one].play is None:
                return []
            return [f"{places.WORK}/{one}/{batch}/{name}.parquet" for batch in self.batches[one]]

        return paths

    def if_papers(self, *paths: str) -> list[str]:
        return list(paths) if self.config.papers else []

    def order(self, step: str) -> Callable[[Any], str]:
        """What the step depends on besides its input. As `params`, any change in it reruns the job."""

        def order(wildcards: Any) -> str:
            name, modules = wildcards.get("experiment", ""), [f"matrixgames.pipeline.steps.{step}"]
            settings, extra = {}, []
            if name:
                one = self.config.experiments[name]
                settings = one.model_dump(mode="json", include=_KEYS.get(step, set()), exclude_none=True)
                if step == "generate":
                    settings["parameters"] = self.batches[name][wildcards.batch].parameters
                    modules += [family.module_name(one.game)] if one.game else []
                    extra = [fingerprint.of_file(Path(one.file))] if one.file else []
            source = [fingerprint.of_modules(*modules), *extra]
            return json.dumps({"step": step, "name": name, "settings": settings, "source": source})

        return order

    def minutes(self, wildcards: Any, attempt: int) -> int:
        """A generous request for a cluster, which grows when a job is retried."""
        one, batch = self.config.experiments[wildcards.experiment], self._batch(wildcards)
        seconds = 10 * batch.seconds + one.search.steps * 2e-7 * one.is_compact_square
        if one.method == "integer-program":
            seconds += one.search.seconds * batch.cases
        if one.time_limit:
            seconds = one.time_limit * batch.cases
        return attempt * (30 + min(math.ceil(seconds / 60), 1410))

    def megabytes(self, wildcards: Any, attempt: int) -> int:
        return attempt * (1000 + min(math.ceil(100 * self._batch(wildcards).seconds), 15_000))

    def _batch(self, wildcards: Any) -> Batch:
        return self.batches[wildcards.experiment][wildcards.batch]


def files(wildcards: Any, input: Any, output: Any) -> str:
    """Apart from the order, because Snakemake does not watch `params` that are derived from files."""
    return json.dumps({"inputs": _named(input), "outputs": _named(output)})


def _named(files: Any) -> dict[str, list[str]]:
    return {
        name: [str(paths)] if isinstance(paths, str) else list(map(str, paths))
        for name, paths in files.items()
    }


def load(configfiles: Sequence[Path], overrides: Mapping[str, Any]) -> Plan:
    """From the user's config, which replaces the default one. Ends the program on a mistake."""
    try:
        if len(configfiles) > 1:
            raise InputError("give one config file: it replaces the default one, and files are not merged")
        loaded = config.load(Path(configfiles[0]) if configfiles else places.DEFAULT_CONFIG, overrides)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    return Plan(loaded, {name: batches.plan(one) for name, one in loaded.experiments.items()})


def stored(experiments: Sequence[str]) -> list[str]:
    tables = ("summary", "games", "strategies", "traces", "evidence")
    return [f"{places.RESULTS}/{name}/{table}.parquet" for name in experiments for table in tables]


def rendered(*tables: str) -> list[str]:
    return [f"{places.RESULTS}/{table}.{ending}" for table in tables for ending in RENDERINGS]


def paper_files(paper: catalogue.Paper) -> list[str]:
    pictures = [
        f"{places.RESULTS}/papers/{name}.{end}" for name in paper.pictures for end in ("svg", "pdf", "png")
    ]
    return rendered(*(f"papers/{name}" for name in paper.tables)) + pictures
