"""Where the workflow is, in a clone or in an installed wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow inside the package. In a clone, the package is inside the workflow.
ROOT = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]
SNAKEFILE = ROOT / "Snakefile"
DEFAULT_CONFIG = ROOT / "config" / "config.yaml"
PROFILES = ROOT / "workflow" / "profiles"
WORK = ".work"  # the folder under results/ in which jobs pass files on, and keep their logs
