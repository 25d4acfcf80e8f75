"""The rules' steps, one to a module. Its `run(job)` reads `job.inputs`, and writes files under `job.out`."""
