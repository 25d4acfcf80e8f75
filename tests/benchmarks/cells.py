"""Measurements as the cells of a Markdown table."""

from measure import Measurement


def header(*cells: str) -> str:
    return f"{line(*cells)}\n{'|---' * len(cells)}|"


def line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def seconds(one: Measurement) -> str:
    return one.fault or f"{'over ' * one.stopped}{one.seconds:.3g} s"


def megabytes(one: Measurement) -> str:
    return "" if one.fault or one.stopped else f"{one.megabytes:.0f} MB"


def ratio(theirs: Measurement, ours: Measurement) -> str:
    if theirs.fault or ours.fault or (theirs.stopped and ours.stopped):
        return ""
    value = theirs.seconds / ours.seconds
    bound = "over " if theirs.stopped else "under " if ours.stopped else ""
    return f"{bound}{value:,.0f} x" if value >= 10 else f"{bound}{value:.2g} x"
