rule solve:
    """Search for each answer, and check it in exact arithmetic. `concept` comes with each concept's options."""
    input:
        games="results/.work/{experiment}/{batch}/games.jsonl",
        source=STUDY.files("games", *USERS),  # a game that is given by functions is made again
    output:
        answers="results/.work/{experiment}/{batch}/answers.jsonl",
    log:
        "results/.work/{experiment}/{batch}/solve.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=STUDY.megabytes,
        runtime=STUDY.minutes,
    params:
        config=STUDY.keys(*generation.KEYS, "time_limit"),
        code=STUDY.code("solve", "games"),
        record=STUDY.record("solve", "games"),
    shell:
        step("solve", "input.games", "params.config", "output.answers", "params.record")
