# Used by every run. A lock held by the operating system replaces Snakemake's, so a killed run needs no
# unlocking, and the jobs that it left unfinished are redone.
nolock: true
rerun-incomplete: true
keep-going: true
scheduler: greedy
# A rule's `run:` only starts a child of a warm process, so it needs no Snakemake of its own.
force-use-threads: true
