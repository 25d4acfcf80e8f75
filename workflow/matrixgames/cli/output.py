"""How a command writes its messages."""

import sys


def tell(message: str) -> None:
    """Print a message on standard error, apart from the answer."""
    print(message, file=sys.stderr)
