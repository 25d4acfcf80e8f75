# These rules run once for each batch of an experiment's cases.
# The games are `ancient`, since their content decides what is solved again, and not their age.


checkpoint generate:
    """Make the games: from a family, a user's generator, or a user's files."""
    input:
        users_files("generate"),
        plan=plan("generate"),
    output:
        "results/.work/{experiment}/{batch}/games.jsonl",
    log:
        "results/.work/{experiment}/{batch}/generate.log",
    resources:
        mem_mb=STUDY.megabytes,
        runtime=STUDY.minutes,
    run:
        STUDY.run("generate", wildcards, input, log)


# For each `use rule ... with:` of a host, Snakemake reads this file again and keeps that rule alone.
STUDY.checkpoint = getattr(checkpoints, "generate", STUDY.checkpoint)


rule solve:
    """Search for each answer, and check it in exact arithmetic."""
    input:
        games=ancient("results/.work/{experiment}/{batch}/games.jsonl"),
        plan=plan("solve"),
    output:
        "results/.work/{experiment}/{batch}/answers.jsonl",
    log:
        "results/.work/{experiment}/{batch}/solve.log",
    resources:
        mem_mb=STUDY.megabytes,
        runtime=STUDY.minutes,
    run:
        STUDY.run("solve", wildcards, input, log)


rule play:
    """Run each learning dynamic on each game."""
    input:
        users_files("play"),
        games=ancient("results/.work/{experiment}/{batch}/games.jsonl"),
        plan=plan("play"),
    output:
        "results/.work/{experiment}/{batch}/runs.jsonl",
    log:
        "results/.work/{experiment}/{batch}/play.log",
    resources:
        mem_mb=STUDY.megabytes,
        runtime=STUDY.minutes,
    run:
        STUDY.run("play", wildcards, input, log)


rule measure:
    """Give each solution to the user's function `measures`."""
    input:
        users_files("measure"),
        games=ancient("results/.work/{experiment}/{batch}/games.jsonl"),
        answers="results/.work/{experiment}/{batch}/answers.jsonl",
        plan=plan("measure"),
    output:
        "results/.work/{experiment}/{batch}/measures.jsonl",
    log:
        "results/.work/{experiment}/{batch}/measure.log",
    resources:
        mem_mb=STUDY.megabytes,
        runtime=STUDY.minutes,
    run:
        STUDY.run("measure", wildcards, input, log)
