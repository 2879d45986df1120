"""The options of the commands that take a track or a Tiled map."""

from typing import Annotated, Any

import typer

from underfoot.core.errors import InputError, shown
from underfoot.ground.screen import USUAL_SCALE

_PANEL = "Tiled maps"

Road = Annotated[str | None, typer.Option("--road", help="A track's surface. [default: asphalt]")]
Verge = Annotated[str | None, typer.Option("--verge", help="The surface beside a track. [default: grass]")]
Width = Annotated[str | None, typer.Option("--width", help="A track's width, in place of its file's.")]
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
        "--mapping",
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
            raise InputError(f"--mapping is {shown(name + equals + given)}; give NAME=SURFACE, such as TURBO=asphalt.")
    renames = {name.strip(): given.strip() or None for name, _, given in pairs}
    return {
        "pixels_per_metre": pixels_per_metre,
        "layers": layers or None,
        "default": default,
        "mapping": renames or None,
    }
