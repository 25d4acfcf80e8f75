rule formulas:
    """The solution as proved formulas in the parameters that the key `formulas` names."""
    input:
        summary="results/{experiment}/summary.parquet",
        source=STUDY.files("games", *USERS),
    output:
        table="results/{experiment}/formulas.parquet",
        renderings=multiext("results/{experiment}/formulas", ".json", ".csv", ".md", ".tex"),
    log:
        "results/.work/{experiment}/formulas.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=4000,
        runtime=120,
    params:
        config=STUDY.keys(*generation.KEYS, "formulas", "time_limit"),
        code=STUDY.code("formulas", "games"),
        record=STUDY.record("formulas", "games"),
    shell:
        step("formulas", "input.summary", "output.table", "params.config", "params.record")
