rule benchmark:
    """Optional: the solvers and whole runs against their peers."""
    output:
        "results/benchmark.md",
    log:
        "results/.work/benchmark.log",
    threads: workflow.cores  # so that no other job disturbs the timings
    run:
        script = paths.ROOT / "tests/benchmarks/benchmark.py"
        shell("{sys.executable:q} {script:q} 2>{log:q} | tee {output:q}")
