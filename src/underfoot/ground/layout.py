"""Lay a ground out for compiled code."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from underfoot.catalogue import lookup
from underfoot.core import limits
from underfoot.core.checks import Floats, Ints
from underfoot.core.records import Records, record
from underfoot.ground import site
from underfoot.ground.climate import Climate
from underfoot.ground.marks import Marks
from underfoot.ground.plan import Plan, Raster
from underfoot.laws import friction, soil
from underfoot.surfaces.stack import matter_of, strata
from underfoot.surfaces.surface import Layer, Surface

PIT_CRUST = 0.03  # of a crust's thickness that is left over a hidden pit
PACKED_AT = 0.9  # of the room in a layer, by which a rut has packed it


class Layout(NamedTuple):
    site: Records
    surfaces: tuple[Surface, ...]  # the ground's own, then what those can turn out to be
    arrays: tuple[Any, ...]  # that the site points to


def _over_pit(surface: Surface) -> Surface:
    """The same stack, with nearly all of its top crust turned into what lies under that."""
    stack = [Layer(surface.base, 0), *surface.layers]
    top = bottom = max((i for i, layer in enumerate(stack) if layer.material.kind == "solid"), default=0)
    while bottom > 0 and stack[bottom].material.kind == "solid":
        bottom -= 1
    if not surface.pits or stack[bottom].material.kind == "solid":
        return surface
    thickness = sum(layer.depth for layer in stack[bottom + 1 : top + 1])
    soft = Layer(stack[bottom].material, round(stack[bottom].depth + (1 - PIT_CRUST) * thickness, 9))
    skin = Layer(stack[top].material, round(PIT_CRUST * thickness, 9))
    return surface._rebuilt(surface.base, [*stack[1:bottom], soft, skin, *stack[top + 1 :]][-limits.LAYERS :])


def _packed(surface: Surface) -> tuple[Surface, float]:
    """What is left once the top layer is pressed as far as it goes, and the rut that does so."""
    top, depth = strata(surface)[0]
    if not (top.packs_into and top.packed_density):
        return surface, math.inf
    matter = matter_of(top).copy().view(np.recarray)[0]
    matter.depth = depth
    room, packed, layers = soil.room_in(matter), lookup.read(top.packs_into), list(surface.layers)
    while layers and layers[-1].material == top:
        layers.pop()
    if not layers and surface.base == top:
        return surface._rebuilt(packed, []), PACKED_AT * room
    return surface._rebuilt(surface.base, [*layers, (packed, round(depth - room, 9))]), PACKED_AT * room


@lru_cache(maxsize=256)
def _variants(own: tuple[Surface, ...], ponds: tuple[tuple[Surface, ...], ...]) -> tuple[tuple[Surface, ...], Records]:
    surfaces, rows = [*own, *(each for pooled in ponds for each in pooled)], []
    firsts = dict(enumerate(np.cumsum([len(own), *map(len, ponds)])[:-1] * [bool(each) for each in ponds]))

    def index_of(variant: Surface, index: int) -> int:
        if index >= len(own) or variant is surfaces[index]:
            return index
        surfaces.append(variant)
        return len(surfaces) - 1

    for index, surface in enumerate(surfaces):  # which grows
        (packed, rut), rubbed = _packed(surface), surface._rubbed
        worn_grip = rubbed.worn_grip / (friction.wear_factor(rubbed.worn_grip, rubbed.wear) or 1)
        others = index_of(_over_pit(surface), index), rut or math.inf, index_of(packed, index)
        rows.append((surface.pits, surface.seed, *others, worn_grip, rubbed.wear_life, firsts.get(index, 0)))
    return tuple(surfaces), np.array(rows, site.VARIANTS)


def _raster(name: str, raster: Raster) -> dict[str, float]:
    rows, columns = raster.values.shape
    figures = {"x": raster.x, "y": raster.y, "pace": 1 / raster.cell, "rows": rows, "columns": columns}
    return {f"{name}_{key}": value for key, value in figures.items()} | {f"{name}s": raster.values.ctypes.data}


def lay_out(plan: Plan, own: tuple[Surface, ...], marks: Marks, climate: Climate) -> Layout:
    (surfaces, variants), tiling = _variants(own, climate.ponds), plan.tiling
    surfaces = (*own, *surfaces[len(own) :])  # the cache has equal ones, which may go by other names
    fields = (
        _raster("tile", Raster(tiling.tiles, tiling.origin[0], tiling.origin[1], tiling.size))
        | _raster("region", plan.regions)
        | _raster("height", plan.heights)
        | {"slope_x": plan.slope[0], "slope_y": plan.slope[1], "tile_size": tiling.size}
        | {"edges": tiling.edges.ctypes.data, "variants": variants.ctypes.data}
        | {"marks": marks.table.ctypes.data, "mark_slots": len(marks.table), "mark_count": marks.count.ctypes.data}
    )
    ponds = 0 if climate.classes is None else climate.classes.ctypes.data
    has_pits = any(surface.pits for surface in own)
    return Layout(
        record(site.Site, has_pits=has_pits, ponds=ponds, **fields), surfaces, (plan, tiling, variants, marks, climate)
    )


class Probed(NamedTuple):
    surface: Ints  # an index into the layout's surfaces
    height: Floats
    rut: Floats
    grip: Floats  # the share that wear has left


def probe(sites: Records, which: Ints | int, x: Floats, y: Floats, *, with_pits: bool) -> Probed:
    """Look at points of any one shape, each on the site that `which` gives it."""
    chosen, xs, ys = (np.array(each, order="C") for each in np.broadcast_arrays(which, x, y))
    surfaces, out = np.empty(xs.size, np.int64), np.empty((3, xs.size))
    site.probe(sites, chosen.ravel().astype(np.int64, copy=False), xs.ravel(), ys.ravel(), with_pits, surfaces, out)
    return Probed(surfaces.reshape(xs.shape), *out.reshape(3, *xs.shape))


def mapped(plan: Plan, own: tuple[Surface, ...], x: Floats, y: Floats) -> Ints:
    """Which of its own surfaces a map has at some points, before any ponds or marks."""
    layout = lay_out(plan, own, Marks(), Climate())
    return probe(layout.site, 0, x, y, with_pits=False).surface
