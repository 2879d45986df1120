"""A ground as compiled code reads it.

A `Site` holds the addresses of a ground's arrays. So a fleet can stand on thousands of grounds without
copying one, and marks go straight into the ground's own table.
"""

import math
from typing import NamedTuple

import numpy as np

from underfoot.core.checks import Floats, Ints
from underfoot.core.jit import kernel, law
from underfoot.core.records import Records, borrowed, record_type, unsigned
from underfoot.ground.marks import Mark, cell_at, scrambled, slot_of
from underfoot.ground.polygons import UNPAINTED, Edge, painted_at
from underfoot.laws.curves import between, clamp

PIT_SPACING = 2.0  # m; each square of this side may hold one hidden pit
PIT_RADIUS = 0.8  # m
_PIT_SHARE = math.pi * PIT_RADIUS**2 / PIT_SPACING**2


class Site:
    slope_x: float
    slope_y: float
    tile_x: float
    tile_y: float
    tile_size: float
    tile_pace: float  # 1/m
    tile_columns: int
    tile_rows: int
    tiles: int
    edges: int
    region_x: float
    region_y: float
    region_pace: float
    region_columns: int
    region_rows: int
    regions: int
    height_x: float
    height_y: float
    height_pace: float
    height_columns: int
    height_rows: int
    heights: int
    ponds: int  # one a cell of the heights; 0 with no ponds
    variants: int
    has_pits: int
    marks: int
    mark_slots: int
    mark_count: int


class Variants:
    """What one of a ground's surfaces can turn out to be. The indices are of its other surfaces."""

    pits: float  # the share of the area
    seed: int
    in_pit: int
    packs_at: float  # m of rut
    packed: int
    worn_grip: float
    wear_life: float
    ponded: int  # under the first class of pond; 0 if it takes none


class Spot(NamedTuple):
    surface: int
    rut: float
    grip: float  # the share that wear has left
    broken_by: float


EDGE, VARIANTS, MARK = record_type(Edge), record_type(Variants), record_type(Mark)
_UNBOUNDED = 2**31  # the size of a borrowed array whose indices are ours


@law
def _cell(row: float, column: float, columns: int) -> int:
    return unsigned(int(row) * columns + int(column))


@law
def mapped_at(site: Site, x: float, y: float) -> int:
    """The index of the surface that the map shows."""
    column, row = (x - site.tile_x) * site.tile_pace, (y - site.tile_y) * site.tile_pace
    if 0.0 <= column < site.tile_columns and 0.0 <= row < site.tile_rows:
        found = int(borrowed(site.tiles, _UNBOUNDED, np.int32)[_cell(row, column, site.tile_columns)])
        if found < UNPAINTED:
            centre_x = site.tile_x + (int(column) + 0.5) * site.tile_size
            centre_y = site.tile_y + (int(row) + 0.5) * site.tile_size
            found = painted_at(borrowed(site.edges, _UNBOUNDED, EDGE), -2 - found, centre_x, centre_y, x, y)
        if found != UNPAINTED:
            return found
    column, row = (x - site.region_x) * site.region_pace, (y - site.region_y) * site.region_pace
    if 0.0 <= column < site.region_columns and 0.0 <= row < site.region_rows:
        return int(borrowed(site.regions, _UNBOUNDED, np.uint16)[_cell(row, column, site.region_columns)])
    return 0


@law
def relief_at(site: Site, x: float, y: float) -> float:
    """The height above the site's plane. Beyond its array, the heights at the edge go on."""
    if site.height_rows == 0:
        return 0.0
    column = clamp((x - site.height_x) * site.height_pace - 0.5, 0.0, site.height_columns - 1.0)
    row = clamp((y - site.height_y) * site.height_pace - 0.5, 0.0, site.height_rows - 1.0)
    heights, left, low = borrowed(site.heights, _UNBOUNDED, np.float64), int(column), int(row)
    right, high = min(left + 1, site.height_columns - 1), min(low + 1, site.height_rows - 1)
    columns, across = site.height_columns, column - left
    below = between(heights[_cell(low, left, columns)], heights[_cell(low, right, columns)], across)
    above = between(heights[_cell(high, left, columns)], heights[_cell(high, right, columns)], across)
    return between(below, above, row - low)


@law
def _pond_at(site: Site, x: float, y: float) -> int:
    column = clamp((x - site.height_x) * site.height_pace, 0.0, site.height_columns - 1.0)
    row = clamp((y - site.height_y) * site.height_pace, 0.0, site.height_rows - 1.0)
    return int(np.int64(borrowed(site.ponds, _UNBOUNDED, np.uint8)[_cell(row, column, site.height_columns)]))


@law
def _is_in_pit(variants: Variants, x: float, y: float) -> bool:
    square_x, square_y = math.floor(x / PIT_SPACING), math.floor(y / PIT_SPACING)
    luck = scrambled(cell_at(square_x, square_y) ^ (scrambled(variants.seed + 1) << 16))
    if (luck & 0x7FFF) >= 0x8000 * variants.pits / _PIT_SHARE:
        return False
    play = (PIT_SPACING - 2.0 * PIT_RADIUS) / 255.0
    off_x = x - square_x * PIT_SPACING - PIT_RADIUS - play * (luck >> 15 & 255)
    off_y = y - square_y * PIT_SPACING - PIT_RADIUS - play * (luck >> 23 & 255)
    return off_x * off_x + off_y * off_y < PIT_RADIUS * PIT_RADIUS


@law
def variants_of(site: Site, surface: int) -> Variants:
    variants: Variants = borrowed(site.variants, _UNBOUNDED, VARIANTS)[surface]
    return variants


@law
def mark_of(site: Site, cell: int) -> Mark:
    """A cell's mark, or the blank one that would be its."""
    marks = borrowed(site.marks, site.mark_slots, MARK)
    mark: Mark = marks[slot_of(marks, cell)]
    return mark


@law
def spot_at(site: Site, x: float, y: float, with_pits: bool) -> Spot:
    """What is really at a point, after hidden pits and the marks of earlier wheels."""
    surface = mapped_at(site, x, y)
    pond = _pond_at(site, x, y) if site.ponds else 0
    if pond and variants_of(site, surface).ponded:
        surface = variants_of(site, surface).ponded + pond - 1
    if site.has_pits and with_pits and _is_in_pit(variants_of(site, surface), x, y):
        surface = variants_of(site, surface).in_pit
    if site.mark_slots == 0:
        return Spot(surface, 0.0, 1.0, 0.0)
    mark = mark_of(site, cell_at(x, y))
    if mark.rut >= variants_of(site, surface).packs_at:
        surface = variants_of(site, surface).packed
    return Spot(surface, mark.rut, between(1.0, variants_of(site, surface).worn_grip, mark.wear), mark.broken_by)


@kernel("the ground's look-up")
def probe(sites: Records, which: Ints, xs: Floats, ys: Floats, with_pits: bool, surfaces: Ints, out: Floats) -> None:
    """For each point, on the site that `which` gives it: its surface, and its height, rut and grip left."""
    for i in range(len(xs)):
        site, x, y = sites[which[i]], xs[i], ys[i]
        spot = spot_at(site, x, y, with_pits)
        surfaces[i], out[1, i], out[2, i] = spot.surface, spot.rut, spot.grip
        out[0, i] = site.slope_x * x + site.slope_y * y + relief_at(site, x, y)
