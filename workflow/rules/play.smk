rule play:
    """Run each learning dynamic on a batch of games."""
    input:
        games="results/.work/{experiment}/{batch}/games.jsonl",
        users_rules=STUDY.files("rules", *USERS),
    output:
        runs="results/.work/{experiment}/{batch}/runs.jsonl",
    log:
        "results/.work/{experiment}/{batch}/play.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=STUDY.megabytes,
        runtime=STUDY.minutes,
    params:
        config=STUDY.keys("play", "time_limit"),
        code=STUDY.code("play", "rules"),
        record=STUDY.record("play", "rules"),
    shell:
        step("play", "input.games", "params.config", "output.runs", "params.record")


rule learning:
    """The tables that compare the runs."""
    input:
        runs=STUDY.parts("runs"),
    output:
        table="results/{experiment}/learning.parquet",
        renderings=multiext("results/{experiment}/learning", ".csv", ".md", ".tex"),
        medians=multiext("results/{experiment}/learning_medians", ".parquet", ".csv", ".md", ".tex"),
    log:
        "results/.work/{experiment}/learning.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        config=STUDY.keys("game", "file", "parameters", "play"),
        code=STUDY.code("learning"),
    shell:
        step("learning", "input.runs", "output.table", "params.config")
