rule figures:
    input:
        summary="results/{experiment}/summary.parquet",
        strategies="results/{experiment}/strategies.parquet",
        traces="results/{experiment}/traces.parquet",
    output:
        folder=directory("results/{experiment}/figures"),
    log:
        "results/.work/{experiment}/figures.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        order=PLAN.order("figures"),
        files=plan.files,
    shell:
        STEP


rule report:
    input:
        summaries=expand("results/{experiment}/summary.parquet", experiment=PLAN.experiments),
        stored=plan.stored(PLAN.experiments),
        figures=expand("results/{experiment}/figures", experiment=PLAN.experiments),
        comparison=PLAN.if_papers("results/papers/comparison.parquet"),
        papers=PLAN.if_papers(*rules.slides.output.files, *rules.nim_paper.output.files),
    output:
        page="results/report.html",
    log:
        "results/.work/report.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        order=PLAN.order("report"),
        files=plan.files,
    shell:
        STEP


rule check:
    input:
        summaries=expand("results/{experiment}/summary.parquet", experiment=PLAN.experiments),
        comparison=PLAN.if_papers("results/papers/comparison.parquet"),
        report="results/report.html",
    output:
        passed="results/.work/passed",
    log:
        "results/.work/check.log",
    localrule: True
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        order=PLAN.order("check"),
        files=plan.files,
    shell:
        STEP
