"""Wheels leave their marks on the ground, one car after another, so that threads change nothing."""

import math

import numpy as np

from underfoot.core.checks import Ints
from underfoot.core.jit import kernel, law
from underfoot.core.records import LANES, Records, borrowed, lane
from underfoot.ground.marks import CELL, FULLEST, Mark, cell_at
from underfoot.ground.site import Site, mapped_at, mark_of, variants_of
from underfoot.laws import friction, soil
from underfoot.laws.curves import between, reach
from underfoot.vehicles.state import Body, Corner, Wheel
from underfoot.vehicles.survey import SITE, wheel_place
from underfoot.vehicles.wheels import hub_velocity

SHALLOWEST = 1e-3  # m of rut that is worth a cell
SLOWEST_WEAR = 1e-3  # a second, that is worth a cell
MOST_STEPS = 64  # along one wheel's way in one glance
ROOM = 6 * (MOST_STEPS + 1)  # cells that one car may need


@law
def _claim(site: Site, key: int) -> Mark:
    mark = mark_of(site, key)
    borrowed(site.mark_count, 1, np.int64)[0] += mark.key == 0
    mark.key = key
    return mark


@law
def _press(site: Site, wheel: Wheel, x: float, y: float) -> None:
    """Rut the cells that the wheel has left on its way to (x, y). It never meets its own fresh mark."""
    wheel.trail_depth = max(wheel.trail_depth, wheel.digging)
    cell, surface = cell_at(wheel.trail_x, wheel.trail_y), mapped_at(site, wheel.trail_x, wheel.trail_y)
    steps = int(min(reach(x - wheel.trail_x, y - wheel.trail_y, 0.0) * (2.0 / CELL) + 1.0, MOST_STEPS))
    for step in range(1, steps + 1):
        at_x, at_y = (between(x, wheel.trail_x, 1.0 - step / steps), between(y, wheel.trail_y, 1.0 - step / steps))
        if cell_at(at_x, at_y) != cell:
            mark = _claim(site, cell)
            mark.rut = soil.in_rut(wheel.trail_depth, wheel.room, mark.rut)[0]
            mark.broken_by = max(mark.broken_by, wheel.cracked * wheel.pressed)
            cell, wheel.trail_depth = cell_at(at_x, at_y), wheel.digging
            if step < steps and mapped_at(site, at_x, at_y) != surface:
                break


@law
def _rub(site: Site, body: Body, wheel: Wheel, corner: Corner, x: float, y: float, span: float) -> None:
    along, across = hub_velocity(body, wheel, corner)
    pace = wheel.load * reach(wheel.spin * corner.radius - along, across, 0.0) / (CELL * CELL)
    variants = variants_of(site, mapped_at(site, x, y))
    if variants.worn_grip != 1.0 and pace > SLOWEST_WEAR * variants.wear_life:
        mark = _claim(site, cell_at(x, y))
        mark.wear = friction.wear_after(mark.wear, pace * span, variants.wear_life)


@kernel("wheel marks")
def leave(
    bodies: Records, wheels: Records, corners: Records, links: Ints, sites: Records, slots: Ints, first: int,
    span: float,
) -> int:  # fmt: skip
    """Mark for the cars from `first` on. Give the first whose ground has no room left, or the count."""
    for car in range(first, len(slots)):
        block, i, site = slots[car] // LANES, slots[car] % LANES, sites[links[slots[car], SITE]]
        if borrowed(site.mark_count, 1, np.int64)[0] + ROOM > math.floor(FULLEST * site.mark_slots):
            return car
        body = lane(bodies[block], i)
        for index in range(wheels.shape[1]):
            wheel, corner = lane(wheels[block, index], i), lane(corners[block % len(corners), index], i)
            x, y = wheel_place(body, corner)
            if max(wheel.digging, wheel.trail_depth) > SHALLOWEST or wheel.cracked > 0.0:
                _press(site, wheel, x, y)
            if wheel.digging <= SHALLOWEST and cell_at(x, y) != cell_at(wheel.trail_x, wheel.trail_y):
                wheel.trail_depth = 0.0
            wheel.trail_x, wheel.trail_y = x, y
            _rub(site, body, wheel, corner, x, y, span)
    return len(slots)
