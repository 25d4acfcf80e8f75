"""Every built-in family, by its name."""

from matrixgames.core.errors import InputError, unknown
from matrixgames.families import blotto, find_the_square, leduc, nim, poker, random, rock_paper_scissors
from matrixgames.families.family import Family

MODULES = {
    "rock-paper-scissors": rock_paper_scissors,
    "poker": poker,
    "leduc": leduc,
    "find-the-square": find_the_square,
    "nim": nim,
    "blotto": blotto,
    "random": random,
}
NAMES = tuple(MODULES)


def family(name: str) -> Family:
    """Return the family of this name, or refuse the name."""
    if name not in NAMES:
        raise InputError(unknown("game", name, NAMES))
    return MODULES[name].FAMILY
