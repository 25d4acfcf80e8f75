"""On request, what stands between dollar signs in a label is mathematics.

Only the notation listed here is let through, so that a label can neither run TeX nor stop it.
"""

import re
from functools import cache

from matrixgames.core.errors import notice, quoted
from matrixgames.documents.lines import Line, Math, Span

_COMMANDS = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma
    tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell
    bar hat tilde dot vec overline frac sqrt mathrm mathbf mathit mathsf mathcal mathbb
    leq geq ne neq approx sim in to rightarrow leftarrow uparrow downarrow times cdot pm ast star circ
    prime infty emptyset neg wedge vee cup cap ldots dots min max log spadesuit heartsuit diamondsuit clubsuit
"""
_TOKEN = re.compile(
    rf"\\(?:{'|'.join(_COMMANDS.split())})(?![A-Za-z])|\\[{{}},]|[-+*/=<>()\[\],.:;!'_^{{}} \w]", re.A
)
_ACCENT = r"\\(?:bar|hat|tilde|dot|vec|overline|sqrt)"
# What Matplotlib's parser accepts, and TeX does not.
_UNSAFE = re.compile(
    rf"[_^]\s*(?:[_^}}']|$|{_ACCENT}|\\(?:min|max|log|l?dots|neq?|,))"  # a script that needs braces
    rf"|{_ACCENT}\s*(?:{_ACCENT}|\\math|\\frac)"  # an argument that does
    r"|\^.*'"  # a prime after a superscript
)


def typeset(spans: Line) -> Line:
    return tuple(piece for span in spans for piece in (_label(span) if isinstance(span, str) else [span]))


def _label(text: str) -> list[Span]:
    pieces: list[Span] = []
    for position, piece in enumerate(re.split(r"(\$[^$]+\$)", text)):
        if position % 2 and _is_mathematics(tex := _normalised(piece[1:-1])):
            pieces.append(Math(piece[1:-1].strip(), tex))
        elif piece:
            if position % 2:
                message = f"{quoted(piece)} is not mathematics that can be typeset here, so it stays text"
                notice(message)
            pieces.append(piece)
    return pieces


def _normalised(source: str) -> str:
    """Spell relations as Matplotlib knows them, with spaces that keep Markdown from seeing a tag."""
    return re.sub("[<>]", r" \g<0> ", re.sub(r"(\\[lg]e)(?![A-Za-z])", r"\1q", source)).strip()


@cache
def _is_mathematics(source: str) -> bool:
    from matplotlib.mathtext import MathTextParser

    if not source or _TOKEN.sub("", source) or _UNSAFE.search(source):
        return False
    try:
        MathTextParser("path").parse(f"${source}$")
    except (ValueError, RecursionError):
        return False
    return True
