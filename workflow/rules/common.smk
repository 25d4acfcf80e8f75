# Input functions that the rules share.


def plan(step, experiments=()):
    """Give the run's plan as an input. It is `ancient` unless the job is out of date: see pipeline/study.py.

    That is known once the games behind the job are made: those of its own batch or experiment, or else of
    `experiments`. If they come out as before, nothing else runs.
    """

    def plan_file(wildcards):
        if not STUDY.is_main_process:
            return []
        if step != "generate":
            own = [wildcards.experiment] if "experiment" in wildcards.keys() else experiments
            for batch in [dict(wildcards)] if "batch" in wildcards.keys() else STUDY.batches(own):
                STUDY.checkpoint.get(**batch)
        if STUDY.is_current(step, wildcards):
            return ancient(local(str(STUDY.results / study.PLAN)))
        return local(str(STUDY.plan_file))

    return plan_file


def users_files(step):
    """The user's files that a step reads, so that a host's rule may make them. No prefix applies to them."""

    def files(wildcards):
        # Snakemake would expand {x} and <x> in a name.
        sources = [path for path in STUDY.job(step, wildcards).sources if not {"{", "<"} & set(str(path))]
        # If no rule can make a file, its content counts and not its age.
        return [
            local(str(path)) if STUDY.is_module or path.is_relative_to(STUDY.results) else ancient(str(path))
            for path in sources
        ]

    return files


def written_by(*steps):
    """The lists of the files that these steps have written for an experiment, where it has such a step."""
    return lambda wildcards: STUDY.listings([wildcards.experiment], *steps)
