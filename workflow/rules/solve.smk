rule solve:
    input:
        games=BATCH + "/games.parquet",
    output:
        answers=BATCH + "/answers.parquet",
    log:
        BATCH + "/solve.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=PLAN.megabytes,
        runtime=PLAN.minutes,
    params:
        job=PLAN.job("solve"),
    shell:
        STEP


rule certify:
    input:
        games=BATCH + "/games.parquet",
        answers=BATCH + "/answers.parquet",
    output:
        summary=BATCH + "/summary.parquet",
    log:
        BATCH + "/certify.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=PLAN.megabytes,
        runtime=PLAN.minutes,
    params:
        job=PLAN.job("certify"),
    shell:
        STEP
