"""One cell of a payoff table, as people type it: a number, arithmetic, a pair of those, or a score."""

import re
import unicodedata
from collections.abc import Collection
from fractions import Fraction
from itertools import accumulate

from matrixgames.core import arithmetic, exact
from matrixgames.core.errors import InputError, quoted
from matrixgames.core.formula import Term

Cell = str | Fraction  # a spreadsheet's own numbers need no reading
NOISE = Fraction(1, 10**14)  # relative: a spreadsheet keeps 15 digits
COMMA_FLAGS = "--comma decimal, --comma pair or --comma thousands"
DATE_HINT = (
    "a spreadsheet turns 1/2, 8-2 and 6:4 into a date or a time, "
    "so format the cells as text and type them again"
)

_PLAIN = str.maketrans(
    dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\u2014\ufe63\uff0d", "-")
    | dict.fromkeys("\u00a0\u2009\u202f\u2007\n\t", " ")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff$\u20ac\u00a3\u00a5\u20b9", "")
    | {"\u2044": "/", "\uff0e": ".", "\u00d7": "*", "\u00b7": "*", "\u00f7": "/", "\u2019": "'"}
    | {"\u00b2": "^2", "\u00b3": "^3", "\uff0c": ", ", "\uff08": "(", "\uff09": ")", "\uff1a": ":"}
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
_ACCOUNTED_ZERO = re.compile(r"[$\u20ac\u00a3]\s*-|-\s+[$\u20ac\u00a3]")
_BRACKETED = re.compile(r"\((.*)\)|\[(.*)\]")
FAULT = re.compile(r"[+-]?(nan|inf|infinity|\u221e)|n/a|#[A-Z/0]+[!?]|#N/A|=.+", re.IGNORECASE | re.DOTALL)
_POINTS = r"[-+]?(?:\d+(?:[.,]\d+)?|[.,]\d+)%?"
_SCORE = re.compile(rf"(\()?(?P<own>{_POINTS}) *[-:/] *(?P<other>{_POINTS})(?(1)\))")
_MONTH = (  # as spreadsheets write it in English, and shorten it in German, French and Spanish
    r"(jan|janv|ene|feb|févr|m[aä]r|mrz|mars|a[pvb]r|ma[yi]|jui?[nl]|aug|août|ago|sept?|o[ck]t|nov|d[eéi][cz]"
    r"|january|february|march|april|june|july|august|september|october|november|december)\.?"
)
_DAY = r"([0-2]?\d|3[01])"
_DATES = (
    r"the (date|time) .*",  # as a workbook's reader gives one
    rf"\d\d?\.?[-/ ]?{_MONTH}([-/ ]\d+)?|{_MONTH}[-/ ]\d+(, \d+)?",
    rf"(\d{{4}}[-/.]{_DAY}[-/.]{_DAY}|{_DAY}[-/.]{_DAY}[-/.](\d\d){{1,2}})([ T]\d+:.*)?",
    r"\d+:\d\d:\d\d( [ap]m)?",
    r"\d\d?\.\d\d?\.|\d+月\d+日",
)
_DATE = "(?i)" + "|".join(_DATES)  # large, and so compiled only when a text has a digit


def parse(cell: Cell, comma: str, names: Collection[str]) -> tuple[Term, ...]:
    """Read one term or two. `comma` is one of COMMAS, and `names` are the parameters that have values."""
    if isinstance(cell, Fraction):
        return (cell,)
    if exact.NUMBER.fullmatch(cell) and not (comma == "decimal" and "." in cell):
        return (exact.parse(cell),)
    if _ACCOUNTED_ZERO.fullmatch(cell):
        return (exact.ZERO,)
    if not cell:
        raise InputError("the payoff is missing")
    if cell.startswith("=") and cell != "=":
        raise InputError(
            f"the formula {quoted(cell)} has no stored value",
            hint="open the file in a spreadsheet program, recalculate it and save it",
        )
    if is_date(cell) and not set(exact.NAME.findall(cell)) & set(names):
        raise InputError(f"{quoted(cell)} is not a number", hint=DATE_HINT)
    if FAULT.fullmatch(cell):
        raise InputError(f"{quoted(cell)} is not a number")
    parts = _split(plain(cell), comma)
    terms = [_term(part.strip(), comma, names) for part in parts]
    if any(term is None for term in terms):
        if max(len(part.strip()) for part in parts) > arithmetic.LONGEST:
            hint = f"the limit for arithmetic is {arithmetic.LONGEST} characters"
            raise InputError(f"{quoted(cell)} is not a number", hint=hint)
        raise InputError(f"{quoted(cell)} is not a number")
    if len(terms) > 2:
        raise InputError(
            f"{quoted(cell)} holds {len(terms)} payoffs, and only two-player games are supported"
        )
    return tuple(term for term in terms if term is not None)


def is_pair(cell: Cell) -> bool:
    """Tell whether the cell has two parts, whatever a bare comma means."""
    return isinstance(cell, str) and len(_split(plain(cell), "decimal")) == 2


def is_date(cell: Cell) -> bool:
    return isinstance(cell, str) and any(map(str.isdecimal, cell)) and bool(re.fullmatch(_DATE, cell))


def score(cell: Cell) -> re.Match[str] | None:
    """Match 6-4, 6:4 or 6/4, as the groups `own` and `other`."""
    return _SCORE.fullmatch(plain(cell)) if isinstance(cell, str) else None


def parse_score(cell: Cell) -> tuple[Fraction, Fraction]:
    if is_date(cell):
        raise InputError(f"{quoted(cell)} is not a score", hint=DATE_HINT)
    if not (sides := score(cell)):
        raise InputError(
            f"{quoted(cell)} is not a score such as 6-4, 6:4 or 6/4" if cell != "" else "the score is missing"
        )
    first, second = (
        exact.parse(side.replace(",", ".").rstrip("%")) / (100 if "%" in str(cell) else 1)
        for side in sides.group("own", "other")
    )
    return first, second


def has_inner_comma(cell: str) -> bool:
    """Tell whether a comma is left inside a payoff, once a pair such as (1, 2.125) is taken apart."""
    return any(re.search(r",\d", part) for part in _split(plain(cell), "decimal") if not _commas_list(part))


def plain(cell: str) -> str:
    """Replace typographic signs and digits by those of a keyboard, and drop currencies."""
    return cell.translate(_PLAIN).strip().removeprefix("'")


def _commas_list(text: str) -> bool:
    """Tell whether the commas part the arguments of min or max, because nothing else does."""
    return bool(re.search(r"(min|max) *\(", text, re.IGNORECASE)) and not re.search(r";|,\s", text)


def _split(text: str, comma: str) -> list[str]:
    """Split a cell into the text of each player's payoff."""
    bracketed = _BRACKETED.fullmatch(text)
    inner = (bracketed[1] or bracketed[2] or "") if bracketed else text
    if not _is_balanced(inner):  # as in (a + 1), (b - 1): the outer brackets are no pair
        bracketed, inner = None, text
    amount = _with_points(inner, comma) if comma == "thousands" else inner
    if bracketed and exact.UNSIGNED.fullmatch(amount.strip()):
        return ["-" + inner]  # as accountants write a loss
    any_comma_parts = bracketed or comma == "pair"
    for separator in (";", r",\s", ",") if any_comma_parts else (";", r",\s"):
        if len(parts := _split_outside_brackets(inner, separator)) > 1:
            return parts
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


def _with_points(text: str, comma: str) -> str:
    """Make the decimal sign a point, and drop the signs that group thousands."""
    if comma != "decimal":
        return _BY_COMMAS.sub(lambda match: match[0].replace(",", ""), text)
    text = BY_POINTS.sub(lambda match: match[0].replace(".", ""), text)
    return re.sub(r"(?<![\w.)]),(?=\d)|(?<=\d),(?=\d)", ".", text)


def _term(text: str, comma: str, names: Collection[str]) -> Term | None:
    text = _SPACED.sub(lambda match: re.sub("[ ']", "", match[0]), text)
    if not _commas_list(text):
        text = _with_points(text, comma)
    if mixed := _MIXED.fullmatch(text):
        text = f"{mixed[1]}({mixed[2]} + {mixed[3]})"
    if exact.NUMBER.fullmatch(text):
        return exact.parse(text)
    # Digits joined by hyphens or two slashes are a date or a range far more often than a calculation.
    if re.fullmatch(r"\d+(-\d+)+|\d+/\d+/\d+", text):
        return None
    return arithmetic.parse(_PERCENT.sub(r"(\1/100)", text), names)
