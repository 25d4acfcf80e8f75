rule figures:
    """Draw an experiment from its tables."""
    input:
        summary="results/{experiment}/summary.parquet",
        tables=targets.stored(["{experiment}"])[1:],
        formulas=STUDY.formulas,
    output:
        figures=directory("results/{experiment}/figures"),
    log:
        "results/.work/{experiment}/figures.log",
    conda:
        "../envs/matrixgames.yaml"
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        code=STUDY.code("figures"),
    shell:
        '"$MATRIXGAMES_PYTHON" -P -m matrixgames.pipeline.steps figures '
        "--summary {input.summary:q} --figures {output.figures:q} --log {log:q}"


rule report:
    """Everything on one offline page, and a list of what has failed."""
    input:
        summaries=expand("results/{experiment}/summary.parquet", experiment=STUDY.wanted),
        outputs=STUDY.outputs(),
        comparison=["results/papers/comparison.parquet"] * STUDY.papers,
        papers=[path for paper in catalogue.PAPERS for path in targets.of_paper(paper)] * STUDY.papers,
    output:
        page="results/report.html",
        faults="results/.work/faults.json",
    log:
        "results/.work/report.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        left_out=STUDY.left_out,
        code=STUDY.code("report"),
    shell:
        '"$MATRIXGAMES_PYTHON" -P -m matrixgames.pipeline.steps report '
        "--summaries {input.summaries:q} --comparison {input.comparison:q} "
        "--left-out {params.left_out:q} --page {output.page:q} --faults {output.faults:q} --log {log:q}"


rule check:
    """Fail the run if a case failed or a paper's figure differs, once everything is written."""
    input:
        faults="results/.work/faults.json",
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
        left_out=STUDY.left_out,
        code=STUDY.code("check"),
    shell:
        '"$MATRIXGAMES_PYTHON" -P -m matrixgames.pipeline.steps check '
        "--faults {input.faults:q} --report {input.report:q} --left-out {params.left_out:q} "
        "--passed {output.passed:q} --log {log:q}"
