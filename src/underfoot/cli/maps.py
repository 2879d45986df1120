"""The options of the commands that take a Tiled map."""

from typing import Annotated, Any

import typer

from underfoot.core.errors import InputError, shown
from underfoot.ground.screen import USUAL_SCALE

_PANEL = "Tiled maps"

Scale = Annotated[
    str | None,
    typer.Option(
        "--pixels-per-metre",
        "--pixels-per-meter",
        help=f"The scale. [default: {USUAL_SCALE:g}]",
        rich_help_panel=_PANEL,
    ),
]
Layers = Annotated[
    list[str] | None,
    typer.Option(
        "--layer", help="A layer that is ground, or a pattern such as 'bg*'. Repeatable.", rich_help_panel=_PANEL
    ),
]
Default = Annotated[
    str | None,
    typer.Option("--default", help="The surface of untagged tiles. [default: asphalt]", rich_help_panel=_PANEL),
]
Renames = Annotated[
    list[str] | None,
    typer.Option(
        "--map",
        metavar="NAME=SURFACE",
        help="The surface for one of the map's own names; NAME= passes over it. Repeatable.",
        rich_help_panel=_PANEL,
    ),
]


def tiled_options(
    pixels_per_metre: str | None, layers: list[str] | None, default: str | None, mapping: list[str] | None
) -> dict[str, Any]:
    """The keywords for `load_scene` or `load_ground`, each None if its option was left out."""
    pairs = [each.partition("=") for each in mapping or []]
    for name, equals, given in pairs:
        if not (name.strip() and equals):
            raise InputError(f"--map is {shown(name + equals + given)}; give NAME=SURFACE, such as TURBO=asphalt.")
    renames = {name.strip(): given.strip() or None for name, _, given in pairs}
    return {
        "pixels_per_metre": pixels_per_metre,
        "layers": layers or None,
        "default": default,
        "mapping": renames or None,
    }
