"""The fonts of figures. Matplotlib is loaded only when one is asked for.

A PDF holds only the letters that it uses, and cutting them from DejaVu Sans takes longer than drawing a
chart. So charts are set in a small font of its commonest letters, and fall back on the others. That font is
made once, and kept beside Matplotlib's list of fonts.
"""

from functools import cache
from pathlib import Path
from typing import Any

from matrixgames.runtime import files

# Matplotlib comes with the first. TeX's and browsers' fonts are narrower, so they fit in its place.
_FAMILIES = (
    "DejaVu Sans",
    "Noto Sans CJK JP",
    "Noto Sans CJK SC",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
    "Arial Unicode MS",
    "Hiragino Sans",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
    "Noto Sans Devanagari",
    "Noto Sans Thai",
)
_SMALL = "Matrixgames Sans"
_LATIN, _GREEK = [*range(0x20, 0x7F), *range(0xA0, 0x100)], range(0x391, 0x3CA)
_LETTERS = [*_LATIN, *_GREEK, *map(ord, "\N{MINUS SIGN}…≈⁻⁰⁴⁵⁶⁷⁸⁹")]


@cache
def families() -> list[str]:
    """Those that are installed, in the order in which a letter is looked for."""
    from matplotlib.font_manager import fontManager

    installed = set(fontManager.get_font_names())
    return [family for family in _FAMILIES if family in installed]


@cache
def chart_style() -> dict[Any, Any]:
    """Matplotlib's settings for the small font, which is made if it is not there."""
    import matplotlib
    from matplotlib.font_manager import fontManager

    for face in ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique"):
        small = Path(matplotlib.get_cachedir(), f"matrixgames-{matplotlib.__version__}-{face}.ttf")
        if not small.exists():
            _cut(Path(matplotlib.get_data_path(), "fonts", "ttf", f"{face}.ttf"), small)
        fontManager.addfont(small)
    return {
        "font.family": [_SMALL, *families()],
        # For texts that ask for the "custom" fonts of mathematics.
        "mathtext.fallback": "stixsans",
        "mathtext.rm": _SMALL,
        "mathtext.it": f"{_SMALL}:italic",
        "mathtext.cal": _SMALL,  # not used, but looked for
    }


def _cut(whole: Path, small: Path) -> None:
    from fontTools import subset

    # These letters need no shaping but the plain table of kerning.
    options = subset.Options(legacy_kern=True, name_IDs=["*"], notdef_outline=True, hinting=False)
    options.drop_tables += ["FFTM", "GDEF", "GPOS", "GSUB", "MATH"]
    with subset.load_font(whole, options) as font, files.replacing(small) as partial:
        subsetter = subset.Subsetter(options)
        subsetter.populate(unicodes=_LETTERS)
        subsetter.subset(font)
        for record in font["name"].names:
            renamed = str(record).replace("DejaVu Sans", _SMALL)
            record.string = renamed.replace("DejaVuSans", _SMALL.replace(" ", ""))
        font.save(partial)
