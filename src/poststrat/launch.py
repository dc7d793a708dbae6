"""`poststrat run` starts Snakemake on the workflow and profiles inside the package."""

import re
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from itertools import pairwise, takewhile

from snakemake.cli import get_profile_dir, main

from poststrat.core.errors import ConfigError, listing
from poststrat.layout import SNAKEFILE, WORKFLOW_DIR
from poststrat.studies.registry import STUDIES


def targets() -> list[str]:
    fixed = re.findall(r"^rule (\w+):", SNAKEFILE.read_text(encoding="utf-8"), re.MULTILINE)
    return [*fixed, *(entry.target for entry in STUDIES.values())]


def launch(arguments: Sequence[str]) -> None:
    known = targets()
    for given in takewhile(lambda argument: not argument.startswith("-"), arguments):
        if given not in known and not re.search(r"[/\\]", given):
            raise ConfigError(
                f"There is no target {given!r}. Name a file under results/, or one of "
                f"{listing(known, most=len(known))}."
            )
    main(["--snakefile", str(SNAKEFILE), *_with_shipped_profile(arguments)])


def _with_shipped_profile(arguments: Sequence[str]) -> Iterator[str]:
    for before, argument in pairwise(("", *arguments)):
        option, equals, name = argument.rpartition("=")
        is_slurm = (option or before) == "--profile" and name in ("slurm", "profiles/slurm")
        if is_slurm and not find_spec("snakemake_executor_plugin_slurm"):
            raise ConfigError("SLURM needs its plugin: pip install snakemake-executor-plugin-slurm")
        shipped = is_slurm and not get_profile_dir(name)
        yield f"{option}{equals}{WORKFLOW_DIR / 'profiles/slurm'}" if shipped else argument
