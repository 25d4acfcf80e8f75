"""The shell command with which a rule runs its step."""


def step(name: str, *arguments: str) -> str:
    """Return the command that runs `steps/NAME.py`.

    Each argument, such as "input.games", names one of the rule's files or params, and is passed to the step's
    `run` under its last name.
    """
    words = ['"$MATRIXGAMES_PYTHON" -P -m matrixgames.pipeline.steps', name, "--log {log:q}"]
    flags = {argument.partition(".")[2].replace("_", "-"): f"{{{argument}:q}}" for argument in arguments}
    if "config" in flags:  # a sweep can outgrow a command line
        flags["config"] = f"- <<< {flags['config']}"
    return " ".join([*words, *(f"--{flag} {value}" for flag, value in flags.items())])
