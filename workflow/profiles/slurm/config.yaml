# matrixgames run CONFIG --profile slurm, with the extra "slurm" installed and a shared file system.
# The rules ask for threads, memory and runtime themselves, and for more when they are retried.
executor: slurm
jobs: 100
retries: 1
latency-wait: 60
# default-resources:
#   slurm_account: your-account
#   slurm_partition: your-partition
