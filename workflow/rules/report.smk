rule figures:
    """Draw an experiment from its tables."""
    input:
        summary="results/{experiment}/summary.parquet",
        tables=targets.stored(["{experiment}"])[1:],
        concept_tables=STUDY.concept_tables,
        formulas=STUDY.formulas,
    output:
        figures=directory("results/{experiment}/figures"),
    log:
        "results/.work/{experiment}/figures.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        code=STUDY.code("figures"),
    shell:
        step("figures", "input.summary", "output.figures")


rule report:
    """Everything on one offline page, and a list of what has failed."""
    input:
        summaries=expand("results/{experiment}/summary.parquet", experiment=STUDY.wanted),
        outputs=STUDY.outputs(),
        comparison=["results/papers/comparison.parquet"] if STUDY.papers else [],
        papers=[path for paper in STUDY.papers for path in targets.of_paper(paper)],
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
        step(
            "report",
            "input.summaries",
            "input.comparison",
            "params.left_out",
            "output.page",
            "output.faults",
        )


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
        step("check", "input.faults", "input.report", "params.left_out", "output.passed")
