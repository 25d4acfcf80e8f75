rule generate:
    """A user's game file is no input: the order holds a hash of its content, so no timestamp can mislead."""
    output:
        games="results/.work/{experiment}/{batch}/games.parquet",
    log:
        "results/.work/{experiment}/{batch}/generate.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=PLAN.megabytes,
        runtime=PLAN.minutes,
    params:
        order=PLAN.order("generate"),
        files=plan.files,
    shell:
        STEP
