rule slides:
    """The slides' tables and picture, and each printed figure beside the computed one."""
    input:
        stored=targets.stored(catalogue.SLIDES.experiments),
    output:
        files=targets.of_paper(catalogue.SLIDES),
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
        results=lambda _, input: Path(input.stored[0]).parents[1],
        code=STUDY.code("slides"),
    shell:
        step("slides", "params.results", "output.comparison")


rule nim_paper:
    """The same for the Nim paper."""
    input:
        stored=targets.stored(catalogue.NIM.experiments),
    output:
        files=targets.of_paper(catalogue.NIM),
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
        results=lambda _, input: Path(input.stored[0]).parents[1],
        code=STUDY.code("nim_paper"),
    shell:
        step("nim_paper", "params.results", "output.comparison")


for paper in STUDY.papers:
    # Where an experiment has formulas, the rule `figures` knows what else it reads.
    drawn = [name for name in paper.experiments if not STUDY.experiments[name]["formulas"]]

    rule:
        """The figures of a paper's experiments, in one job. A rule without wildcards goes before `figures`."""
        name:
            f"{paper.name}_figures"
        input:
            stored=targets.stored(drawn),
        output:
            folders=directory(expand("results/{experiment}/figures", experiment=drawn)),
        log:
            f"results/.work/papers/{paper.name}_figures.log",
        conda:
            "../envs/matrixgames.yaml"
        threads: 1
        resources:
            mem_mb=2000,
            runtime=30,
        params:
            code=STUDY.code("paper_figures"),
        shell:
            step("paper_figures", "output.folders")


rule comparison:
    """Both papers' comparisons as one table."""
    input:
        parts=expand("results/.work/papers/{paper}.parquet", paper=["slides", "nim_paper"]),
    output:
        table="results/papers/comparison.parquet",
        renderings=multiext("results/papers/comparison", ".csv", ".md", ".tex"),
    log:
        "results/.work/papers/comparison.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        code=STUDY.code("comparison"),
    shell:
        step("comparison", "input.parts", "output.table")


rule formulations:
    """Optional: the slides' integer program beside the proof, under one time limit."""
    input:
        stored=targets.stored(catalogue.FORMULATIONS),
    output:
        table="results/papers/formulations.parquet",
        renderings=multiext("results/papers/formulations", ".csv", ".md", ".tex"),
    log:
        "results/.work/papers/formulations.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        results=lambda _, input: Path(input.stored[0]).parents[1],
        code=STUDY.code("formulations"),
    shell:
        step("formulations", "params.results", "output.table")
