"""One cell as people type it: a number, arithmetic, a pair of those, a score, or a record of plays."""

import re
import unicodedata
from collections.abc import Collection
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from matrixgames.core import exact, formula
from matrixgames.core.errors import InputError, LimitError, quoted
from matrixgames.core.formula import Term
from matrixgames.formats.options import COMMAS

NOISE = Fraction(1, 10**14)  # relative: a spreadsheet keeps 15 digits
COMMA_FLAGS = "--comma decimal, --comma pair or --comma thousands"
DATE_HINT = "a spreadsheet turns 1/2 and 8-2 into a date, so format the cells as text and type them again"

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
_FAULT = re.compile(r"[+-]?(nan|inf|infinity|\u221e)|n/a|#[A-Z/0]+[!?]|#N/A|=.+", re.IGNORECASE | re.DOTALL)
_POINTS = r"[-+]?(?:\d+(?:[.,]\d+)?|[.,]\d+)%?"
_SCORE = re.compile(rf"(\()?(?P<row>{_POINTS}) *[-:/] *(?P<column>{_POINTS})(?(1)\))")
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
_BLANK = re.compile(r"'?[-\u2010-\u2015\u2212_.*=/\\\u00b7\u2022\u00d7 ]*")
_TUPLE = re.compile(r"\(?[-+.\d/]+([,;] +[-+.\d/]+)+\)?|\([-+.\d/]+(,[-+.\d/]+)+\)")
_LONG_NAME = re.compile(r"(?!(min|max|abs)\()[^\W\d]{3}")
_COUNT = r"(?:[1-9]\d{0,2}(?:,\d{3}){1,3}|[1-9]\d{0,11}|0)"
_LETTER = r"(?:w(?:ins?|on)?|l(?:oss(?:es)?|ost)?|t(?:ies?)?|d(?:raws?)?)"
_COUNTS = re.compile(rf"({_COUNT}) *[-:] *({_COUNT})(?: *[-:] *({_COUNT}))?")
_LETTERED = (
    re.compile(rf"(?P<count>{_COUNT}) ?(?P<letter>{_LETTER})[-:/, ]*"),
    re.compile(rf"(?P<letter>{_LETTER})[:= ]*(?P<count>{_COUNT})[-/, ]*"),
)
PERCENTAGE = re.compile(r"(?<![\d.,])(\d{1,3}(?:[.,]\d{1,20})?) ?%")


class Stored(str):
    """A number that a program stored. Its point and its slash can mean only one thing."""


class Kind(Enum):
    """What a cell holds. The layout of a table is found from these alone."""

    BLANK = auto()  # empty, or dashes
    PAYOFF = auto()  # meant as a payoff or a pair, even a faulty one such as NaN
    SCORE = auto()  # 6-4 or 6:4
    RECORD = auto()  # 13-7-2 or 65% (13W-7L)
    DATE = auto()
    FORMULA = auto()  # arithmetic in short names that have no values: `1 - 4x`, but also `L`
    WORD = auto()


FIGURES = (Kind.PAYOFF, Kind.SCORE, Kind.RECORD)
NAMES = (Kind.FORMULA, Kind.WORD)


@lru_cache(maxsize=2**16)
def kind_of(cell: str, names: frozenset[str]) -> Kind:
    """Classify a cell. `names` are the parameters that have values."""
    if exact.NUMBER.fullmatch(cell):
        return Kind.PAYOFF
    if _BLANK.fullmatch(cell):
        return Kind.BLANK
    used = exact.NAME.findall(cell)
    # A product is arithmetic whatever its names, while tit-for-tat is a label.
    if _FAULT.fullmatch(cell) or _TUPLE.fullmatch(cell) or _parses(cell, used if "*" in cell else names):
        return Kind.PAYOFF
    if _is_date(cell):
        return Kind.DATE
    if score(cell):
        return Kind.SCORE
    if record(cell):
        return Kind.RECORD
    return Kind.FORMULA if not _LONG_NAME.search(cell) and _parses(cell, used) else Kind.WORD


def _parses(cell: str, names: Collection[str]) -> bool:
    for comma in COMMAS if "," in cell else ("pair",):
        try:
            return bool(parse(cell, comma, names))
        except InputError as error:
            if isinstance(error, LimitError):
                return True  # it is refused when it is read
    return False


def parse(cell: str, comma: str, names: Collection[str]) -> tuple[Term, ...]:
    """Read one payoff or two. `comma` is one of COMMAS, and `names` are the parameters that have values."""
    if exact.NUMBER.fullmatch(cell) and (comma != "decimal" or "." not in cell or isinstance(cell, Stored)):
        return (exact.parse(cell),)
    if _ACCOUNTED_ZERO.fullmatch(cell):
        return (exact.ZERO,)
    if not cell:
        raise InputError("the payoff is missing")
    if cell.startswith("=") and cell != "=":
        hint = "open the file in a spreadsheet program, recalculate it and save it"
        raise InputError(f"the formula {quoted(cell)} has no stored value", hint=hint)
    if _is_date(cell) and not set(exact.NAME.findall(cell)) & set(names):
        raise InputError(f"{quoted(cell)} is not a number", hint=DATE_HINT)
    parts = [part.strip() for part in _split(plain(cell), comma)]
    terms = [] if _FAULT.fullmatch(cell) else [_term(part, comma, names) for part in parts]
    if not terms or any(term is None for term in terms):
        is_long = max(map(len, parts)) > formula.LONGEST
        hint = f"the limit for arithmetic is {formula.LONGEST} characters" if is_long else ""
        raise InputError(f"{quoted(cell)} is not a number", hint=hint)
    if len(terms) > 2:
        raise InputError(f"{quoted(cell)} holds {len(terms)} payoffs, and a game has two players")
    return tuple(term for term in terms if term is not None)


def score(cell: str) -> tuple[Fraction, Fraction] | None:
    """Read 6-4, 6:4 or 6/4 as the points of the two sides."""
    if isinstance(cell, Stored) or not (sides := _SCORE.fullmatch(plain(cell))):
        return None
    row, column = (exact.parse(side.replace(",", ".").rstrip("%")) for side in sides.group("row", "column"))
    return (row / 100, column / 100) if "%" in cell else (row, column)


def record(cell: str, order: str = "wlt") -> tuple[int, int, int] | None:
    """Read `13-7`, `13-7-2` or `13W-7L`, alone or beside a percentage, as wins, losses and ties.

    `order` is that of three counts without letters.
    """
    text = PERCENTAGE.sub("", plain(cell).lower(), count=1).strip(" ()[]|/,;")
    counts = {}
    if (bare := _COUNTS.fullmatch(text)) and not (_is_date(cell) and re.search(r"\b(19|20)\d\d\b", text)):
        counts = dict(zip(order if bare[3] else "wl", bare.groups()))
    for pattern in _LETTERED:
        parts = list(pattern.finditer(text))
        lettered = {part["letter"][0].replace("d", "t"): part["count"] for part in parts}
        if parts and "".join(part[0] for part in parts) == text and len(lettered) == len(parts):
            counts = lettered
    wins, losses, ties = (int(counts.get(letter, "0").replace(",", "")) for letter in "wlt")
    return (wins, losses, ties) if {"w", "l"} <= counts.keys() else None


def has_inner_comma(cell: str) -> bool:
    """Tell whether a comma is left inside a payoff, once a pair such as (1, 2.125) is taken apart."""
    return any(re.search(r",\d", part) for part in _split(plain(cell), "decimal") if not _commas_list(part))


def plain(cell: str) -> str:
    """Replace typographic signs and digits by those of a keyboard, and drop currencies."""
    return cell.translate(_PLAIN).strip().removeprefix("'")


def _is_date(cell: str) -> bool:
    return any(map(str.isdecimal, cell)) and bool(re.fullmatch(_DATE, cell))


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
    return formula.parse(_PERCENT.sub(r"(\1/100)", text), names)
