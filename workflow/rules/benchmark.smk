rule benchmark:
    """Optional: the solvers and whole runs against their peers."""
    output:
        "results/benchmark.md",
    log:
        "results/.work/benchmark.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: workflow.cores  # so that no other job disturbs the timings
    resources:
        mem_mb=8000,
        runtime=60,
    params:
        script=lambda _: paths.ROOT / "tests/benchmarks/benchmark.py",
    shell:
        '"$MATRIXGAMES_PYTHON" {params.script:q} 2>{log:q} | tee {output:q}'
