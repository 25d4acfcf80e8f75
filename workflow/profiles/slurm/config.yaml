# matrixgames run CONFIG --profile slurm, with the extra "slurm" installed and a shared file system.
# A batch asks for memory and runtime by its estimated cost, and for more when it is retried.
executor: slurm
jobs: 100
retries: 1
latency-wait: 60
set-resources:
  collect: &short {mem_mb: 2000, runtime: 30}
  tables: *short
  figures: *short
  papers: *short
  formulations: *short
  report: *short
  formulas: &long {mem_mb: 4000, runtime: 120}
  explain: *long
  benchmark: {mem_mb: 8000, runtime: 60}
# default-resources:
#   slurm_account: your-account
#   slurm_partition: your-partition
