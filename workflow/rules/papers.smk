rule slides:
    input:
        stored=plan.stored(catalogue.SLIDES.experiments),
    output:
        files=plan.paper_files(catalogue.SLIDES),
        comparison="results/.work/papers/slides.parquet",
    log:
        "results/.work/papers/slides.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        order=PLAN.order("slides"),
        files=plan.files,
    shell:
        STEP


rule nim_paper:
    input:
        stored=plan.stored(catalogue.NIM.experiments),
    output:
        files=plan.paper_files(catalogue.NIM),
        comparison="results/.work/papers/nim_paper.parquet",
    log:
        "results/.work/papers/nim_paper.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        order=PLAN.order("nim_paper"),
        files=plan.files,
    shell:
        STEP


rule comparison:
    input:
        parts=[rules.slides.output.comparison, rules.nim_paper.output.comparison],
    output:
        table=plan.rendered("papers/comparison"),
    log:
        "results/.work/papers/comparison.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        order=PLAN.order("comparison"),
        files=plan.files,
    shell:
        STEP


rule formulations:
    """Optional: the slides' integer program beside the proof, under one time limit."""
    input:
        stored=plan.stored(catalogue.FORMULATIONS),
    output:
        table=plan.rendered("papers/formulations"),
    log:
        "results/.work/papers/formulations.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        order=PLAN.order("formulations"),
        files=plan.files,
    shell:
        STEP
