"""`underfoot drive`."""

import os
from dataclasses import replace
from typing import Annotated

import typer

from underfoot.cli import maps
from underfoot.cli.common import AsJson, Pressure, TyreName, VehicleName, report, stated
from underfoot.core.extras import need
from underfoot.studies.scene import load_scene
from underfoot.vehicles import lookup


def need_pygame() -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    need("pygame", "games")


def drive(
    source: Annotated[
        str, typer.Argument(metavar="[MAP | TRACK | SCENE]", help="A file, or a bundled name.")
    ] = "rally",
    vehicle: VehicleName = None,
    tyre: TyreName = None,
    pressure: Pressure = None,
    road: Annotated[str | None, typer.Option(help="A track's surface. [default: asphalt]")] = None,
    pixels_per_metre: maps.Scale = None,
    layer: maps.Layers = None,
    default: maps.Default = None,
    mapping: maps.Renames = None,
    as_json: AsJson = False,
) -> None:
    """Drive with the keyboard or a gamepad. The keys are on the screen, and Escape ends it.

    Example: underfoot drive Suzuka.csv --vehicle sports
    """
    need_pygame()
    need("pymunk", "games")
    from underfoot.play.game import play
    from underfoot.play.panel import clock

    scene = load_scene(source, road=road, **maps.tiled_options(pixels_per_metre, layer, default, mapping))
    spec, orders = scene.entrants[0]
    laps = play(
        replace(scene, entrants=[(lookup.vehicle(vehicle or spec, **stated(tyre=tyre, pressure=pressure)), orders)])
    )
    report(as_json, {"lap_times": laps}, f"Laps: {', '.join(map(clock, laps)) or 'none'}")
