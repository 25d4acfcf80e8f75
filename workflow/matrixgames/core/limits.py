"""Sizes past which input is refused before memory is allocated for it. docs/files.md lists them."""

from matrixgames.core.errors import LimitError

FILE_BYTES = 200_000_000
EXPONENT = 5_000
DIGITS = 100_000
TREE_DEPTH = 10_000
TREE_NODES = 2_000_000
CELLS = 25_000_000
STRATEGIES = 200_000
PLAYS = 10**12
CASES = 100_000
SQUARES = 16


def require(what: str, size: int, limit: int) -> None:
    if size > limit:
        shown = f"{size:,}" if size < 10**18 else f"over 10^{int((size.bit_length() - 1) * 0.30102)}"
        raise LimitError(f"too many {what}: {shown}, where the limit is {limit:,}")
