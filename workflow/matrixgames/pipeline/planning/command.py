"""The shell command with which a rule runs its step."""


def step(name: str, *arguments: str) -> str:
    """Return the command that runs `steps/NAME.py`.

    Each argument, such as "input.games", names one of the rule's files or params, and is passed to the step's
    `run` under its last name.
    """
    # With a fixed seed, a set of strings in a user's code has the same order in every job and in `verify`.
    python = 'PYTHONHASHSEED=0 "$MATRIXGAMES_PYTHON"'
    words = [python, "-P -m matrixgames.pipeline.steps", name, "--log {log:q}"]
    flags = {argument.partition(".")[2].replace("_", "-"): f"{{{argument}:q}}" for argument in arguments}
    if "config" in flags:  # a sweep can outgrow a command line
        flags["config"] = f"- <<< {flags['config']}"
    return " ".join([*words, *(f"--{flag} {value}" for flag, value in flags.items())])
