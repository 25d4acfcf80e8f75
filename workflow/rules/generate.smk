rule generate:
    """Make a batch of games: from a family, a user's generator, or a user's files."""
    input:
        source=STUDY.files("games", *USERS),
    output:
        games="results/.work/{experiment}/{batch}/games.jsonl",
    log:
        "results/.work/{experiment}/{batch}/generate.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=STUDY.megabytes,
        runtime=STUDY.minutes,
    params:
        config=STUDY.keys(*generation.KEYS, "time_limit"),
        code=STUDY.code("generate", "games"),
        record=STUDY.record("generate", "games"),
    shell:
        step("generate", "output.games", "params.config", "params.record")
