# These rules run once for the whole config.

OF_PAPERS = catalogue.OF_TABLES if STUDY.plan["papers"] else ()
OF_FORMULATIONS = [name for name in catalogue.FORMULATIONS if name in STUDY.experiments]
REPORTED = [*STUDY.wanted, *OF_PAPERS]


rule papers:
    """Both papers' tables and pictures, and each printed figure beside the computed one."""
    input:
        stored=STUDY.listings(OF_PAPERS, "collect"),
        plan=plan("papers", OF_PAPERS),
    output:
        [path for paper in catalogue.PAPERS for path in targets.of_paper(paper)],
        targets.named(["results/papers/comparison"]),
    log:
        "results/.work/papers/papers.log",
    run:
        STUDY.run("papers", wildcards, input, log)


rule formulations:
    """Optional: the slides' integer program beside the proof, under one time limit."""
    input:
        stored=STUDY.listings(OF_FORMULATIONS, "collect"),
        plan=plan("formulations", OF_FORMULATIONS),
    output:
        targets.named(["results/papers/formulations"]),
    log:
        "results/.work/papers/formulations.log",
    run:
        STUDY.run("formulations", wildcards, input, log)


rule report:
    """Everything on one offline page, and a list of what has failed."""
    input:
        summaries=expand("results/{experiment}/summary.parquet", experiment=STUDY.wanted),
        stored=STUDY.listings(STUDY.wanted),
        papers=rules.papers.output if STUDY.plan["papers"] else [],
        comparison=["results/papers/comparison.parquet"] if STUDY.plan["papers"] else [],
        plan=plan("report", REPORTED),
    output:
        page=report("results/report.html", category="Report"),
        faults="results/.work/faults.json",
        links=report(directory("results/.work/.shown"), patterns=["{folder}/{file}"], category="{folder}"),
    log:
        "results/.work/report.log",
    run:
        STUDY.run("report", wildcards, input, log)
        STUDY.link_for_report(output.links)


rule check:
    """Fail the run if a case failed or a printed figure differs, once everything is written."""
    input:
        faults="results/.work/faults.json",
        report="results/report.html",
        plan=plan("check", REPORTED),
    output:
        "results/.work/passed",
    log:
        "results/.work/check.log",
    localrule: True
    run:
        STUDY.run("check", wildcards, input, log)
