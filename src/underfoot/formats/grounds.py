"""`load_ground()`: a ground from any file that holds one, or from a bundled map's name."""

import os
from pathlib import Path

from underfoot.catalogue.lookup import Known
from underfoot.core import checks, files, names, toml
from underfoot.core.errors import InputError, shown
from underfoot.core.files import PathLike
from underfoot.formats.map_table import MapTable
from underfoot.formats.track_file import read_track
from underfoot.ground.ground import Ground, SurfaceLike
from underfoot.ground.tracks import WIDEST
from underfoot.surfaces.text import surface

VERSION = 1
TRACK_SUFFIXES = (".csv", ".tsv", ".txt")
_MAPS = Path(__file__).with_name("maps")


def bundled(folder: Path = _MAPS) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def locate(what: str, source: object, known: dict[str, Path]) -> Path:
    """The file that a path or a bundled name stands for."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"the {what} is {shown(source)}; give a file's path, or one of {', '.join(known)}.")
    path = files.as_path(source)
    if files.is_file(path) or path.suffix or len(path.parts) != 1:
        return path
    return known[names.choose(what, str(source), known)]


def load_ground(
    source: PathLike,
    /,
    *,
    road: SurfaceLike | None = None,
    verge: SurfaceLike | None = None,
    width: float | None = None,
    materials: Known | None = None,
) -> Ground:
    """A ground from a centre line's CSV file, a map's TOML file, or a bundled map's name.

    For a centre line, `road` (asphalt) and `verge` (grass) are its surfaces, and `width` (m) takes the
    place of the file's own. `materials` adds names of your own, as from `load_materials`.
    """
    path = locate("map", source, bundled())
    if path.suffix.casefold() in TRACK_SUFFIXES:
        ground = Ground(surface("grass" if verge is None else verge, materials))
        stated = None if width is None else checks.number("width", width, 0.01, WIDEST, "length")
        ground._lay_track(read_track(path, stated), surface("asphalt" if road is None else road, materials))
        return ground
    if path.suffix.casefold() != ".toml":
        files.read_bytes(path)
        raise InputError(f"{path}: this kind of file is not a ground; give a .csv centre line or a .toml map.")
    if (road, verge, width) != (None, None, None):
        raise InputError(f"{path}: road, verge and width are for a centre line; a map states its own.")
    with toml.document(path, VERSION) as table:
        if not table:
            raise InputError('there is no map in it; start with a line such as surface = "asphalt".')
        return MapTable(**table).ground(path.parent, materials or {})
