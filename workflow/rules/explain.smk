rule explain:
    """A worked solution for each case, and a handout of the games alone."""
    input:
        summary="results/{experiment}/summary.parquet",
        tables=targets.stored(["{experiment}"])[1:],
        users_games=STUDY.files("games", *USERS),
    output:
        sheets=directory("results/{experiment}/sheets"),
    log:
        "results/.work/{experiment}/explain.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        config=STUDY.keys("game", "file"),
        code=STUDY.code("explain", "games"),
    shell:
        step("explain", "input.summary", "params.config", "output.sheets")
