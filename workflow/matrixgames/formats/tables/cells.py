"""One cell of a payoff table, as people type it: a number, arithmetic, or a pair of those."""

import re
import unicodedata
from collections.abc import Collection
from fractions import Fraction
from itertools import accumulate

from matrixgames import exact
from matrixgames.errors import InputError, quoted
from matrixgames.formats import arithmetic
from matrixgames.games.formula import Term

Cell = str | Fraction  # a spreadsheet's own numbers need no reading
# What a bare comma between digits can mean: 1,5 is 3/2, or the payoffs 1 and 5; 1,500 may also be 1500.
COMMAS = ("decimal", "pair", "thousands")

_PLAIN = str.maketrans(
    dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\u2014\ufe63\uff0d", "-")
    | dict.fromkeys("\u00a0\u2009\u202f\u2007\n\t", " ")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff$\u20ac\u00a3\u00a5\u20b9", "")
    | {"\u2044": "/", "\uff0e": ".", "\u00d7": "*", "\u00b7": "*", "\u00f7": "/", "\u2019": "'"}
    | {chr(0xFF10 + digit): str(digit) for digit in range(10)}
    | {
        vulgar: " " + unicodedata.normalize("NFKC", vulgar).replace("\u2044", "/")
        for vulgar in "\u00bc\u00bd\u00be" + "".join(map(chr, range(0x2150, 0x215F)))
    }
)
_GROUPED = r"(?<![\w.,])[1-9]\d{{0,2}}(?:[{0}]\d{{3}})+(?![\d{1}])"
_SPACED = re.compile(_GROUPED.format(" '", "/"))
_BY_COMMAS = re.compile(_GROUPED.format(",", ","))
BY_POINTS = re.compile(_GROUPED.format(".", "."))
_MIXED = re.compile(r"([+-]?) *(\d+) +(\d+/\d+)")
_PERCENT = re.compile(rf"(?<![\d.])({exact.UNSIGNED.pattern}) *%")
_BRACKETED = re.compile(r"\((.*)\)|\[(.*)\]")
_TUPLE = re.compile(r"\(?[-+.\d/]+([,;] +[-+.\d/]+)+\)?|\([-+.\d/]+(,[-+.\d/]+)+\)")
_FAULT = re.compile(r"[+-]?(nan|inf|infinity|\u221e)|n/a|#[A-Z/0]+[!?]|#N/A|=.*", re.IGNORECASE | re.DOTALL)


def parse(cell: Cell, comma: str, names: Collection[str]) -> tuple[Term, ...]:
    """One term or two. `comma` is one of COMMAS, and `names` are the parameters that have values."""
    if isinstance(cell, Fraction):
        return (cell,)
    if exact.NUMBER.fullmatch(cell) and not (comma == "decimal" and "." in cell):
        return (exact.parse(cell),)
    if not cell:
        raise InputError("the payoff is missing")
    if cell.startswith("="):
        raise InputError(
            f"the formula {quoted(cell)} has no stored value; save it from a spreadsheet program"
        )
    if _FAULT.fullmatch(cell):
        raise InputError(f"{quoted(cell)} is not a number")
    parts = _split(cell.translate(_PLAIN).strip().removeprefix("'"), comma)
    terms = [_term(part.strip(), comma, names) for part in parts]
    if any(term is None for term in terms):
        raise InputError(f"{quoted(cell)} is not a number")
    if len(terms) > 2:
        raise InputError(
            f"{quoted(cell)} holds {len(terms)} payoffs, and only two-player games are supported"
        )
    return tuple(term for term in terms if term is not None)


def is_payoff(cell: Cell, names: Collection[str]) -> bool:
    """Whether the cell is meant as a payoff, even a faulty one. If not, it may be a label."""
    if isinstance(cell, Fraction) or exact.NUMBER.fullmatch(cell) or _FAULT.fullmatch(cell):
        return True
    # A product is arithmetic whatever its names; "tit-for-tat" and "1-2" are labels.
    names = arithmetic.NAME.findall(cell) if "*" in cell else names
    if _TUPLE.fullmatch(cell):
        return True
    for comma in COMMAS:
        try:
            parse(cell, comma, names)
        except InputError:
            continue
        return True
    return False


def _split(text: str, comma: str) -> list[str]:
    bracketed = _BRACKETED.fullmatch(text)
    inner = (bracketed[1] or bracketed[2] or "") if bracketed else text
    if not _is_balanced(inner):  # as in (a + 1), (b - 1): the outer brackets are no pair
        bracketed, inner = None, text
    for separator in (";", r",\s", *[","] * bool(bracketed or comma == "pair")):
        if len(parts := _split_outside_brackets(inner, separator)) > 1:
            return parts
    if bracketed and exact.UNSIGNED.fullmatch(inner.strip()):
        return ["-" + inner]  # as accountants write a loss
    return [text]


def _split_outside_brackets(text: str, separator: str) -> list[str]:
    parts, start = [], 0
    for match in re.finditer(separator, text):
        if text.count("(", start, match.start()) == text.count(")", start, match.start()):
            parts.append(text[start : match.start()])
            start = match.end()
    return [*parts, text[start:]]


def _is_balanced(text: str) -> bool:
    return min(accumulate((bracket == "(") - (bracket == ")") for bracket in text), default=0) >= 0


def _term(text: str, comma: str, names: Collection[str]) -> Term | None:
    text = _SPACED.sub(lambda match: re.sub("[ ']", "", match[0]), text)
    if comma == "decimal":
        text = BY_POINTS.sub(lambda match: match[0].replace(".", ""), text)
        text = re.sub(r"(?<![\w.)]),(?=\d)|(?<=\d),(?=\d)", ".", text)
    else:
        text = _BY_COMMAS.sub(lambda match: match[0].replace(",", ""), text)
    if mixed := _MIXED.fullmatch(text):
        text = f"{mixed[1]}({mixed[2]} + {mixed[3]})"
    if exact.NUMBER.fullmatch(text):
        return exact.parse(text)
    # Digits joined by hyphens or two slashes are a date or a range far more often than a calculation.
    if re.fullmatch(r"\d+(-\d+)+|\d+/\d+/\d+", text):
        return None
    return arithmetic.parse(_PERCENT.sub(r"(\1/100)", text), names)
