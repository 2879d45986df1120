"""`underfoot lab`."""

from pathlib import Path
from typing import Annotated

import typer

from underfoot.cli import common
from underfoot.cli.common import AsJson, Folder
from underfoot.studies.lab import bench


def lab(
    name: Annotated[str | None, typer.Argument(help=f"One of: {', '.join(bench.EXPERIMENTS)}.")] = None,
    out: Folder = Path("out"),
    as_json: AsJson = False,
) -> None:
    """Run a small experiment, and plot it as NAME.png beside any measurements.

    Example: underfoot lab aquaplaning
    """
    if name is None:
        common.report(as_json, {"experiments": list(bench.EXPERIMENTS)}, "\n".join(bench.EXPERIMENTS))
        return
    name = bench.choose(name)
    (picture,) = common.outputs(out, f"{name}.png")
    with common.progress(name):
        finding = bench.perform(name, picture)
    figures = {"experiment": name, "finding": finding.text, "picture": picture} | finding.figures
    common.report(as_json, figures, f"{finding.text}\nWrote {picture}")
