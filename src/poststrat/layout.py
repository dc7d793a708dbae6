"""These paths say where the shipped workflow files are, and where the workflow writes."""

from pathlib import Path

PACKAGE_DIR = Path(__file__).resolve().parent

# A wheel carries the workflow inside the package; a checkout keeps it at the top.
_PACKAGED = PACKAGE_DIR / "workflow"
WORKFLOW_DIR = _PACKAGED if _PACKAGED.is_dir() else PACKAGE_DIR.parents[1]
SNAKEFILE = WORKFLOW_DIR / "Snakefile"
CONFIG_DIR = WORKFLOW_DIR / "config"

# In a study's folder, the workflow may replace these folders, and keeps its downloads in one.
OWN_FOLDERS = ("resources", "results")
SOURCES = "resources/sources"
