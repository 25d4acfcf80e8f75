"""Large matrices of decimals as exact payoffs, without making a Fraction of each entry.

The entries are texts, or floats that stand for the decimals that `repr` prints.
"""

import math
import re
from decimal import Decimal

import numpy as np

from matrixgames.games.matrices.payoffs import Payoffs, magnitude

POWERS = np.array([float(10**places) for places in range(23)])  # these are exact
MARGIN = 1e-9  # a decision as close as this is left to `repr`
_DECIMALS = re.compile(r"(?:-?+(?:[1-9][0-9]{0,40}+|0)(?:\.[0-9]{1,40}+)?+(?:[eE][-+]?+[0-9]{1,2}+)?+\n)*+")
_AS_GAPS = bytes.maketrans(b"eE", b"  ")


def long_decimals(array: np.ndarray) -> Payoffs:
    """Convert a matrix of finite 64-bit floats to the shortest decimals that give them."""
    digits, places, sure = _shortest(array)
    for cell in zip(*np.nonzero(~sure)):
        sign, figures, exponent = Decimal(repr(float(array[cell]))).as_tuple()
        digits[cell], places[cell] = int(Decimal((sign, figures, 0))), -int(exponent)
    return _from_digits(digits, places)


def from_texts(text: str, shape: tuple[int, ...]) -> Payoffs | None:
    """Read a matrix whose entries have a line each. Give None unless all are plain decimals."""
    text += "\n"
    if not _DECIMALS.fullmatch(text):
        return None
    data = text.encode()
    characters = np.frombuffer(data, dtype=np.uint8)
    # A number is its digits, and perhaps an exponent. Each of those two parts ends at a mark.
    ends = np.flatnonzero((characters == ord("\n")) | (characters > ord("9")))
    is_exponent = np.concatenate([[False], characters[ends[:-1]] != ord("\n")])
    points, places = np.flatnonzero(characters == ord(".")), np.zeros(len(ends), dtype=np.int64)
    parts = np.searchsorted(ends, points)
    places[parts] = ends[parts] - points - 1
    data = data.translate(_AS_GAPS, b".")
    integers = np.fromstring(data, dtype=np.int64, sep=" ")  # which clips what does not fit
    if magnitude(integers) >= 10**18:
        integers = np.array(list(map(int, data.split())), dtype=object)
    places[np.flatnonzero(is_exponent) - 1] -= integers[is_exponent].astype(np.int64)
    if len(ends) - is_exponent.sum() != math.prod(shape):
        return None
    return _from_digits(integers[~is_exponent].reshape(shape), places[~is_exponent].reshape(shape))


def _from_digits(digits: np.ndarray, places: np.ndarray) -> Payoffs:
    """Make the payoffs digits / 10^places."""
    most = max(int(places.max()), 0)
    factors = np.array([10**shift for shift in range(most - int(places.min()) + 1)], dtype=object)
    numerators = digits * factors[most - places]
    common = math.gcd(10**most, *numerators[0].tolist())
    if common > 1:
        common = math.gcd(common, *numerators.ravel().tolist())
    return Payoffs.of_integers(numerators // common if common > 1 else numerators, 10**most // common)


def _shortest(array: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give each float's shortest decimal as digits / 10^places, and flag those that are certain.

    Scaled to 17 digits, the numbers that round to a float lie within `reach` of it, which is from 0.55 to
    11.2. So the shortest of them is the nearest multiple of 100 if that is in reach, else of 10, else of 1.
    """
    sizes = np.abs(array)
    # Below a power of two the floats lie closer together than above it.
    sure = (sizes > 2e-6) & (sizes < 1e16) & (np.frexp(sizes)[0] != 0.5)
    sizes = np.where(sure, sizes, 1.5)
    places = 16 - np.floor(np.log10(sizes)).astype(np.int64)
    high, low = _exact_product(sizes, POWERS[places])
    reach = np.spacing(sizes) * POWERS[places] / 2
    hundreds = high.astype(np.int64) // 100 * 100
    rest = (high.astype(np.int64) - hundreds) + low
    chosen = np.zeros_like(rest)
    for step in (1, 10, 100):
        nearest = np.rint(rest / step) * step
        distance = np.abs(nearest - rest)
        sure &= (np.abs(distance - reach) > MARGIN) & (distance < step / 2 - MARGIN)
        chosen = np.where(distance < reach, nearest, chosen)
    digits = (hundreds + chosen.astype(np.int64)) * np.sign(array).astype(np.int64)
    return digits, places, sure | (array == 0)


def _exact_product(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give the rounded product, and what the rounding lost (Dekker's method)."""
    (a_high, a_low), (b_high, b_low), rounded = _halves(a), _halves(b), a * b
    return rounded, a_high * b_high - rounded + a_high * b_low + a_low * b_high + a_low * b_low


def _halves(a: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Split each float into two of 26 bits, whose products are exact."""
    scaled = a * (2**27 + 1)
    high = scaled - (scaled - a)
    return high, a - high
