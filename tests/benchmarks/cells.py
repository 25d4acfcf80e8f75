"""Measurements as the cells of a Markdown table."""

from measure import FAILED, Measurement


def header(*cells: str) -> str:
    return f"{line(*cells)}\n{'|---' * len(cells)}|"


def line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def commit_columns(name: str) -> list[str]:
    return [name, "its peak", f"{name} / ours"]


def of_commit(theirs: Measurement, ours: Measurement) -> list[str]:
    """The cells under `commit_columns`. Where only the commit fails, it lacks what the row asks for."""
    cannot_run = theirs.fault == FAILED and not ours.fault
    return ["cannot run it" if cannot_run else seconds(theirs), megabytes(theirs), ratio(theirs, ours)]


def of_peers(peers: dict[str, Measurement], ours: Measurement) -> list[str]:
    """The strongest peer, its ratio, and the other peers."""
    if not peers:
        return ["", "", ""]
    ranked = sorted(peers, key=lambda name: peers[name].seconds)
    strongest, *others = (f"{name} {seconds(peers[name])}" for name in ranked)
    return [strongest, ratio(peers[ranked[0]], ours), ", ".join(others)]


def seconds(one: Measurement) -> str:
    return one.fault or f"{'over ' if one.stopped else ''}{one.seconds:.3g} s"


def megabytes(one: Measurement) -> str:
    return "" if one.fault or one.stopped else f"{one.megabytes:.0f} MB"


def ratio(theirs: Measurement, ours: Measurement) -> str:
    if theirs.fault or ours.fault or (theirs.stopped and ours.stopped):
        return ""
    value = theirs.seconds / ours.seconds
    bound = "over " if theirs.stopped else "under " if ours.stopped else ""
    return f"{bound}{value:,.0f} x" if value >= 10 else f"{bound}{value:.2g} x"
