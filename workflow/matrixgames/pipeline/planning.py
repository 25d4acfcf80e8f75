"""The start of a run: plan its batches, lock the folder, and see that none of the user's files is at risk."""

import atexit
import glob
import itertools
import json
import math
import os
import sys
import tempfile
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from matrixgames.concepts import registry
from matrixgames.core.errors import InputError, held_notices, notice
from matrixgames.families import registry as families
from matrixgames.pipeline import generation, grid, launch, lock, manifest, paths, targets
from matrixgames.pipeline.grid import Case, Experiment
from matrixgames.pipeline.manifest import Manifest, Record
from matrixgames.pipeline.paths import WORK
from matrixgames.pipeline.study import NAMED_FILES, PLAN, Batch, Plan, Study
from matrixgames.runtime import files

Workflow: TypeAlias = Any  # Snakemake's class, which this package does not import

SOURCE_ENDINGS = (".py", ".html", ".yaml", ".csv")  # of the package's code, templates and printed figures
# In estimated seconds.
EXPENSIVE = 1.0  # such a case has a batch of its own, and so is not solved again when the sweep grows
BATCH, LONG_BATCH = 5.0, 15.0  # a long sweep has long batches, which repay loading the compiled solvers
OVERHEAD = 0.001  # of any case
FILE_BYTE = 3e-6
GENERATED = 0.2  # a guess for a user's generator, by which its cases are spread over the cores
MOST_CORES = 32

_studies: dict[tuple[int, Path], tuple[Workflow, Study]] = {}  # the workflow is kept, so that its id is too


def load(workflow: Workflow, config: Mapping[str, object]) -> Study:
    """Plan the run, or in a process that was started for one job, read its run's plan.

    This is called as the Snakefile is read, because `--no-hooks` skips `onstart`. A mistake ends the program.
    """
    results = Path(str(workflow.modifier.modify_path("results/", "output")))
    # A module's Snakefile is read once for each `use rule`.
    if (workflow_and_folder := (id(workflow), results)) not in _studies:
        _studies[workflow_and_folder] = workflow, _study(workflow, config, results)
    return _studies[workflow_and_folder][1]


def _study(workflow: Workflow, config: Mapping[str, object], results: Path) -> Study:
    is_module = not workflow.modifier.is_main_snakefile()
    if not workflow.is_main_process:
        lock.join()  # before Snakemake removes this job's old output
        plan = json.loads((results / PLAN).read_bytes())
        return Study(plan, results, is_module, is_main_process=False)
    # With a fixed seed, a set of strings in a user's code has the same order in every job and in `verify`.
    os.environ |= {"PYTHONHASHSEED": "0", lock.VARIABLE: ""}
    try:
        with held_notices() as notices:
            study = Study(_plan(workflow, config, results, is_module), results, is_module)
            _prepare(study, workflow.output_settings.dryrun)
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    for message in dict.fromkeys(notices):
        print(f"notice: {message}", file=sys.stderr)
    return study


def _plan(workflow: Workflow, given: Mapping[str, object], results: Path, is_module: bool) -> Plan:
    from matrixgames.pipeline import config  # here, since a single job has no need of pydantic

    config_files = list(map(Path, workflow.configfiles))
    if is_module:
        loaded = config.of_module(given, config_files)
    elif len(config_files) > 1:
        raise InputError("give one config file: it replaces the default one, and files are not merged")
    else:
        path = os.environ.get(launch.CONFIG_VARIABLE) or next(iter(config_files), paths.DEFAULT_CONFIG)
        loaded = config.load(Path(path), workflow.config_settings.config)
    source = sorted(path for path in paths.PACKAGE.rglob("*.*") if path.suffix in SOURCE_ENDINGS)
    experiments, cores = loaded.experiments, _cores(workflow.cores, results)
    return Plan(
        run=uuid.uuid4().hex,
        package=manifest.key_of(list(map(manifest.digest, source))),
        papers=loaded.papers,
        cores=cores,
        experiments=experiments,
        batches={name: batches(experiment, not is_module, cores) for name, experiment in experiments.items()},
        inputs={
            name: _matched(experiment["inputs"] or (), results) for name, experiment in experiments.items()
        },
    )


def batches(experiment: Experiment, files_exist: bool = True, cores: int = 2) -> dict[str, Batch]:
    """Cut the cases into batches, cheap ones together and expensive ones alone. A name is a hash of cases.

    Files that another workflow has yet to make are not weighed, or the batches would change once it has.
    """
    cases = list(grid.cases(experiment))
    costs = [_seconds(experiment, case, files_exist) for case in cases]
    cheap = [k for k, seconds in enumerate(costs) if seconds < EXPENSIVE]
    elapsed = dict(zip(cheap, itertools.accumulate((costs[k] for k in cheap), initial=0.0)))
    total = sum(costs[k] for k in cheap)
    count = math.ceil(total / (LONG_BATCH if total > 4 * LONG_BATCH else BATCH))
    unknown = GENERATED * len(generation.code_files(experiment["game"]))
    count = max(count, min(cores, math.ceil(unknown * len(cases) / BATCH)))
    groups = [list(group) for _, group in itertools.groupby(cheap, lambda k: elapsed[k] * count // total)]
    groups += [[k] for k in range(len(cases)) if k not in elapsed]
    return {
        manifest.key_of([cases[k].key for k in group]): Batch(
            cases=[grid.settings(experiment, cases[k]) for k in group],
            seconds=sum(costs[k] + unknown for k in group),
        )
        for group in groups
    }


def _seconds(experiment: Experiment, case: Case, files_exist: bool) -> float:
    usual = OVERHEAD
    if family := grid.family_name(experiment):
        usual += families.family(family).seconds(**generation.game_parameters(experiment, case))
    elif experiment["file"] and files_exist:
        usual += FILE_BYTE * Path(generation.source_name(experiment, case)).stat().st_size
    requests = generation.requests(experiment, case)
    return sum(registry.concept(request.concept).seconds(usual, request) for request in requests)


def _cores(available: int, results: Path) -> int:
    """Choose over how many cores to spread a generator's cases. Once some are solved, the choice stays."""
    with suppress(OSError, KeyError, ValueError):
        if any((results / WORK).glob("*/*/answers.jsonl")):
            return json.loads((results / PLAN).read_bytes())["cores"]
    return min(available, MOST_CORES)


def _matched(patterns: Sequence[str], results: Path) -> list[str]:
    """List the files of `inputs`. A folder stands for all in it; `*` does not reach into `results`."""
    matched = []
    for pattern in patterns:
        if os.path.isfile(pattern) or not (os.path.isdir(pattern) or glob.has_magic(pattern)):
            matched.append(pattern)
            continue
        everything = os.path.join(glob.escape(pattern), "**") if os.path.isdir(pattern) else pattern
        skips_results = not Path(pattern).is_relative_to(results)
        for path in map(Path, sorted(glob.glob(everything, recursive=True))):
            is_skipped = "__pycache__" in path.parts or (skips_results and path.is_relative_to(results))
            if path.is_file() and not is_skipped:
                matched.append(str(path))
    return matched


def _prepare(study: Study, is_dry_run: bool) -> None:
    """Refuse a run that would destroy a file. Write the plan and, unless it is a dry run, lock the folder."""
    if not is_dry_run and not study.is_module:  # a host workflow sees to its own runs
        lock.take()
    manifests = {name: _checked_manifest(study, name) for name in study.experiments}
    if is_dry_run:
        study.dry_plan = Path(tempfile.mkdtemp(), PLAN.name)
        atexit.register(files.remove, study.dry_plan.parent)
    study.plan_file.parent.mkdir(parents=True, exist_ok=True)
    files.write_text(study.plan_file, json.dumps(study.plan))
    if is_dry_run:
        return
    for records in manifests.values():
        if records.records and not (records.folder / manifest.NAME).exists():
            records.save()
        _set_edits_aside(records)
    _backdate(study)
    if others := targets.left_out(study.results, study.wanted, study.plan["papers"]):
        notice(f"the report leaves out what other configs have built here: {', '.join(others)}")
    if unlisted := [name for name in study.wanted if _runs_unlisted_code(study.experiments[name])]:
        notice(
            f"your code for {', '.join(unlisted)} runs again in every run; "
            "to avoid that, list the files that it reads under `inputs`, or write `inputs: []`"
        )


def _checked_manifest(study: Study, name: str) -> Manifest:
    """Read the experiment's manifest, and refuse if one of the user's files has the name of a result."""
    folder, experiment = study.results / name, study.experiments[name]
    planned = [*targets.fixed_files(), *itertools.chain(*study.optional_files[name].values())]
    for path in filter(Path.is_file, {folder / os.path.dirname(file) for file in planned}):
        raise manifest.in_the_way(path)  # of a folder
    records = Manifest.read(folder)
    if not records.records and any(folder.glob("*.parquet")):
        from matrixgames.pipeline.store.folder import Folder  # here, since it loads pyarrow

        records.records["earlier run"] = Record(files=Folder(folder).written_files())
    for path in records.foreign(folder / file for file in planned):
        raise manifest.in_the_way(path)
    results = {os.path.realpath(folder / file) for file in (*planned, *records.files)}
    for path in itertools.chain(*(named(experiment) for named in NAMED_FILES.values())):
        if os.path.realpath(path) in results:
            raise InputError(
                f"the experiment {name} reads this file, and would replace or remove it as a result",
                place=[path],
                hint=f"copy it to a place outside {folder}",
            )
    return records


def _set_edits_aside(records: Manifest) -> None:
    """Rename each result that the user has edited, since the run will write it again."""
    for path in records.edited():
        if path.is_relative_to(records.folder):
            names = (path.with_stem(f"{path.stem}.edited{'' if k == 1 else k}") for k in itertools.count(1))
            kept = path.rename(next(name for name in names if not os.path.lexists(name)))
            notice(f"{path} has been edited, so your version is kept as {kept.name}")


def _backdate(study: Study) -> None:
    """Backdate each result that is not older than the plan, as when another machine's clock is ahead."""
    now = study.plan_file.stat().st_mtime
    written: list[Path] = []
    for name in (*study.experiments, "papers", WORK):
        records = Manifest.read(study.results / name)
        written += map(records.path, records.files)
    for path in written:
        if path.is_relative_to(study.results) and path.exists() and path.stat().st_mtime >= now:
            os.utime(path, (now - 2, now - 2))


def _runs_unlisted_code(experiment: Experiment) -> bool:
    named = (path for files_of in NAMED_FILES.values() for path in files_of(experiment))
    return experiment["inputs"] is None and any(path.suffix == ".py" for path in named)
