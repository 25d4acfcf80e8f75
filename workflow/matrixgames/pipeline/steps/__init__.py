"""One module for each rule. Its `run(job)` reads `job.inputs`, and writes ordinary files under `job.out`."""
