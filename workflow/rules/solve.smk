rule solve:
    input:
        games="results/.work/{experiment}/{batch}/games.parquet",
    output:
        answers="results/.work/{experiment}/{batch}/answers.parquet",
    log:
        "results/.work/{experiment}/{batch}/solve.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=PLAN.megabytes,
        runtime=PLAN.minutes,
    params:
        order=PLAN.order("solve"),
        files=plan.files,
    shell:
        STEP


rule certify:
    input:
        games="results/.work/{experiment}/{batch}/games.parquet",
        answers="results/.work/{experiment}/{batch}/answers.parquet",
    output:
        summary="results/.work/{experiment}/{batch}/summary.parquet",
    log:
        "results/.work/{experiment}/{batch}/certify.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=PLAN.megabytes,
        runtime=PLAN.minutes,
    params:
        order=PLAN.order("certify"),
        files=plan.files,
    shell:
        STEP
