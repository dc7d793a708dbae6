"""`poststrat check` finds all that can be known to be wrong without a fit or a download.

It poses the problems that a run would, and so makes the same checks.
"""

from pathlib import Path
from typing import Any

from poststrat.analysis.checking.analysis import Faults, Recodings, Rehearsal
from poststrat.analysis.config import CONFIG_FILE, Config
from poststrat.analysis.folder import Folder
from poststrat.analysis.planning.public_tables import refusal
from poststrat.analysis.settings import Estimation
from poststrat.core.settings import merge, validate
from poststrat.layout import OWN_FOLDERS
from poststrat.surveys.account import account_notes
from poststrat.surveys.catalogue import OWN_RECIPES
from poststrat.surveys.recode import recode_for_pool


def check_study(model: type[Config]) -> Faults:
    """Check the study in the working directory, whose config follows `model`."""
    found, config = Faults(), None
    with found.noting():
        model.refuse_stray_files()
    with found.noting():
        config = model.load()
    folder = Folder(config or _usable_part(model, found), lambda x: Path(x).parts[0] in OWN_FOLDERS)
    with found.noting():
        found.problems |= dict.fromkeys(folder.unsupported_frames(), "")
    surveys: Recodings = {}
    for name in [name for name, path in folder.recipes.items() if path.parent == OWN_RECIPES]:
        with found.noting():
            if absence := folder.absence(name):
                found.notes.append(absence)
            elif not folder.recipe(name).source:
                surveys[name] = recode_for_pool(folder.recipe(name), folder.raw_files(name))
                found.notes += account_notes(name, surveys[name][1])
    if not folder.config.estimates and config:
        found.notes.append("config/config.yaml names nothing under 'estimates'.")
    for name in folder.config.estimates:
        with found.noting(f"estimates.{name}: "):
            Rehearsal(folder, name, found, surveys)
    return found


def _usable_part(model: type[Config], found: Faults) -> Config:
    """Return the defaults with each readable analysis, so that one mistake hides no other."""
    content: dict[str, Any] = {}
    with found.noting():
        content = model.content()
    usable = model.defaults()
    analyses = content.get("estimates")
    parts = [{"variants": content.get("variants")}, {"frames": content.get("frames")}]
    for name, entry in analyses.items() if isinstance(analyses, dict) else []:
        if isinstance(entry, dict):
            known = {key: entry[key] for key in entry.keys() & Estimation.model_fields}
            parts.append({"estimates": {name: known}})
    for part in parts:
        if not refusal(validate, model, trial := merge(usable, part), ""):
            usable = trial
    return validate(model, usable, CONFIG_FILE)
