"""Tell a file's format by its content.

A known format that cannot be read is refused by name, so that it is never mistaken for a table of payoffs.
"""

import io
import re

from matrixgames.core.errors import InputError

ZIP = b"PK\x03\x04"  # as a workbook starts
PARQUET = b"PAR1\x15"
_BY_BYTES = {
    rb"\xd0\xcf\x11\xe0": "an old or encrypted Excel workbook (.xls), or another Office file",
    rb"%PDF": "a PDF document",
    rb"\x89PNG": "a PNG picture, not a text file",
    rb"\xff\xd8\xff": "a JPEG picture, not a text file",
    rb"GIF8[79]a": "a GIF picture, not a text file",
    rb"\x1f\x8b": "a compressed (gzip) file",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "a compressed archive",
    rb"\x93NUMPY": "a NumPy .npy file",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"ARROW1": "an Arrow (Feather) file",
    rb"MATLAB \d\.\d MAT": "a MATLAB .mat file",
    rb"\x89HDF": "an HDF5 file",
    rb"SQLite format": "an SQLite database",
}
_BY_MEMBER = {
    r"content\.xml": "an OpenDocument file (.ods)",
    r"xl/workbook\.bin": "a binary Excel workbook (.xlsb)",
    r"word/.*": "a Word document",
    r"ppt/.*": "a PowerPoint presentation",
    r"Index/.*\.iwa": "an Apple Numbers file",
    r".*\.npy": "a NumPy .npz archive",
}
_BY_TEXT = {
    r"\A\s*(<\?xml[^>]*>\s*)?(<!--.*\s*)?<(!doctype html|html|table|div|meta|body)\b": "HTML",
    r"\A\s*<(\?xml|!--|!doctype|[a-z][\w:.-]*(\s[^<>]*)?>(\s*<|[^<]*</))": "XML",
    r"^[^%\n]*\\(begin *\{\w+\*?\}|documentclass\b|hline\b)|&.*\\\\ *$": "LaTeX",
    r"\A\{\\rtf": "a Rich Text (RTF) document",
    r"""\A\s*(\[\s*)?\{\s*["'][^"'\n]*["']\s*:""": "JSON that is no table of payoffs and no tree",
    r"^[a-z_]+: *\n *- +[\[a-z-]|\A(---\s+)?- (\[|- \S+\n  - )": "YAML with no `tree` in it",
    r'\A\s*\[(Event|Site|White) "': "a PGN file of chess games",
    r"\A%%MatrixMarket": "a Matrix Market file",
    r"\A\s*#B?AGG\b": "an action-graph game (AGG)",
    r"^\[[\d\s]+\]\s*:\s*\[": "GAMUT's SimpleOutput (its GambitOutput is read)",
    r"\A\{\|": "a MediaWiki table",
    r"\AID;P": "a SYLK file",
    r"\ATABLE\n0,1\n": "a Data Interchange Format (DIF) file",
    r"^@relation ": "an ARFF file",
    r"\A.*\bmatrix\(c\(": "an R program",
    r"^ *\w+ *= *(-|[\d.]+ *\*)[\w. (]*\[|\d\]+\)?(\.T|'| *[*/] *[\d.]+);?$": "a calculation with arrays",
    r"^[HV]-representation": "a polytope for lrs or cdd",
    r"^(import \w+( as \w+)?$|from [\w.]+ import |def \w+\()": "a Python program",
}


def refuse_binary(data: bytes) -> None:
    """Refuse a binary format that is not read, by its name."""
    for start, what in _BY_BYTES.items():
        if re.match(start, data):
            raise _refusal(what)
    if data.startswith(ZIP):
        _refuse_archive(data)


def refuse_text(text: str) -> None:
    """Refuse a text format that is not read, by its name."""
    for sign, what in _BY_TEXT.items():
        if re.search(sign, text[:5000], re.IGNORECASE | re.MULTILINE):
            raise _refusal(what)


def starts_with_players(text: str) -> bool:
    """Tell whether the first cell is a corner such as `Ann \\ Bob`, after which any labels may follow."""
    name = r"((?!  )[^,;|\t\n])*"
    no_other_start = r"(?![#%] |(title|players): |\{)"  # a comment, or a key of a tree
    return bool(re.match(rf"{no_other_start}{name} \\ {name},", text[:1000]))


def gambit_ending(text: str) -> str | None:
    """Give `.nfg` or `.efg`, if the text starts like such a file."""
    header = re.match(r"\s*(NFG|EFG)\s+\d\s", text)
    return f".{header[1].lower()}" if header else None


def is_yaml(text: str, suffix: str) -> bool:
    """Tell whether the text has the keys of a tree or a game of states, or any key and a YAML suffix."""
    for keys in (("tree", "(moves|players)"), ("states", "start", "(moves|simultaneous|goto)")):
        if keys[0] in text and all(re.search(rf"""\b{key}["']? *:""", text) for key in keys):
            return True
    return suffix in (".yaml", ".yml") and bool(re.search(r"^[^#\n]*:", text, re.MULTILINE))


def _refuse_archive(data: bytes) -> None:
    """Refuse any archive but a workbook. A damaged one is left to the workbook's reader."""
    import zipfile

    try:
        members = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return
    for name, what in _BY_MEMBER.items():
        if any(re.fullmatch(name, member) for member in members):
            raise _refusal(what)
    if members and "[Content_Types].xml" not in members:
        raise _refusal("a zip archive")


def _refusal(what: str) -> InputError:
    return InputError(f"this is {what}, which cannot be read", hint="save the payoffs as .csv or .xlsx")
