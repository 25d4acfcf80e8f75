"""What the package needs of the machine: files, child processes, progress and compiled loops."""
