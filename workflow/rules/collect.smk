rule collect:
    input:
        games=PLAN.parts("games"),
        answers=PLAN.parts("answers"),
        summaries=PLAN.parts("summary"),
        runs=PLAN.parts("runs"),
    output:
        summary=plan.rendered("{experiment}/summary"),
        games="results/{experiment}/games.parquet",
        strategies="results/{experiment}/strategies.parquet",
        traces="results/{experiment}/traces.parquet",
        evidence="results/{experiment}/evidence.parquet",
    log:
        "results/.work/{experiment}/collect.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        order=PLAN.order("collect"),
        files=plan.files,
    shell:
        STEP
