"""A formula's text as LaTeX."""

import re
import unicodedata

from matrixgames.formats import latex

LARGE_FRACTION, SMALL_FRACTION = r"\dfrac", r"\frac"
_RELATIONS = {"<=": r"\leq", ">=": r"\geq", "<": "<", ">": ">", "=": "=", "≈": r"\approx"}
_TOKEN = re.compile(r"sqrt\((\d+)\)|\^(\d+)|([^\W\d]\w*)|\*")
_GREEK = {unicodedata.name(chr(code)).split()[-1].lower() for code in range(0x3B1, 0x3CA)}
_GREEK = _GREEK - {"lamda", "omicron"} | {"lambda"}


def parts(formula: str) -> tuple[bool, str, str]:
    """Whether a minus stands before the fraction; its numerator; and its denominator, which may be empty."""
    top, _, bottom = formula.partition("/")
    if not bottom:
        return False, top, ""
    return top.startswith("-"), _bare(top.removeprefix("-")), _bare(bottom)


def _bare(product: str) -> str:
    """Without brackets that hold all of it."""
    inside, inner = product[1:-1], 1
    while inner:
        inside, inner = re.subn(r"\([^()]*\)", "", inside)
    return product[1:-1] if product[0] == "(" and product[-1] == ")" and ")" not in inside else product


def to_tex(math: str, fraction: str = LARGE_FRACTION) -> str:
    sides = re.split(" (<=|>=|<|>|=|≈) ", math)
    return " ".join(_RELATIONS[side] if k % 2 else _quotient(side, fraction) for k, side in enumerate(sides))


def _quotient(formula: str, fraction: str) -> str:
    if decimal := re.fullmatch(r"(-?[\d.]+)e([+-]\d+)", formula):
        return rf"{decimal[1]} \times 10^{{{int(decimal[2])}}}"
    negative, top, bottom = parts(formula)
    above, below = (_TOKEN.sub(_token, part) for part in (top, bottom))
    return "-" * negative + (f"{fraction}{{{above}}}{{{below}}}" if bottom else above)


def _token(token: re.Match[str]) -> str:
    radicand, power, name = token.groups()
    if radicand:
        return rf"\sqrt{{{radicand}}}"
    if power:
        return f"^{{{power}}}"
    if name:
        indexed = re.fullmatch(r"(.+?)((?:_\d+)+)", name)
        return f"{_name(indexed[1])}_{{{indexed[2][1:].replace('_', ',')}}}" if indexed else _name(name)
    # A product needs no sign, but a word would run into its neighbour.
    before = re.search(r"[^\W\d]\w+$", token.string[max(0, token.start() - 40) : token.start()])
    after = re.match(r"[^\W\d]\w+", token.string[token.end() : token.end() + 40])
    return r"\," if any(word and word[0] not in (*_GREEK, "sqrt") for word in (before, after)) else ""


def _name(name: str) -> str:
    if name in _GREEK:
        return f"{{\\{name}}}"
    if not name.isascii():
        return f"\\text{{{latex.escape(name)}}}"
    return name if name.isalpha() and len(name) == 1 else "\\mathit{" + name.replace("_", "\\_") + "}"
