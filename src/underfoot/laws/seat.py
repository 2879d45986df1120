"""How load passes down a stack: what yields, what cracks, and where the object comes to sit."""

import math
from typing import NamedTuple

from underfoot.core.constants import GRAVITY, TINY
from underfoot.core.jit import law, stage
from underfoot.core.records import Records
from underfoot.laws import fluid, soil
from underfoot.laws.curves import between
from underfoot.laws.matter import BALL, BOX, LIQUID, LOOSE, SOLID, Form, Matter
from underfoot.laws.patch import Patch, compliance, hysteresis, patch

LIGHTEST = 1e-9  # N; stands in for no load
SKIN = 5e-3  # m of a solid layer that gives half of the floor's compliance
SHEET_FLEX, SHEET_SAG = 0.1, 0.03  # of its thickness and of the object's breadth, by which a sheet can sag


class Pit(NamedTuple):
    depth: float  # m
    lasting: float  # m that do not spring back
    work: float  # J/m² to press it
    wasted: float  # J/m² of that which are lost
    wall: float  # N/m to push its wall
    room: float  # m of loose ground that could be dug


class Seat(NamedTuple):
    touch: Patch  # the flattened part
    flat_load: float  # N on that part; the pit's walls carry the rest
    pit: Pit
    area: float  # m², walls included
    softness: float  # the pair's compliance, 1/Pa
    floor: int  # the first solid layer that is whole
    broken: float  # m of solid layers above it
    water: float  # m of liquid that the object stands or floats in
    density: float  # of that liquid
    buoyancy: float  # N
    cracked: bool


@law
def breadth_of(form: Form) -> float:
    """The size of the plate that the object stands for."""
    return 0.25 * form.width if form.kind == BALL else min(form.length, form.width)


@law
def _next_solid(stack: Records, start: int) -> int:
    while stack[start].phase != SOLID:
        start += 1
    return start


@law
def _bearing_root(layer: Matter) -> float:
    """Solid layers carry the square of the sum of these: Gold's `load = strength * thickness²`."""
    return layer.depth * math.sqrt(layer.bearing_strength)


@stage
def _pit(stack: Records, top: int, floor: int, load: float, pressure: float, breadth: float) -> Pit:
    """The layers from `top` yield in series, under a pressure that spreads on its way down.

    A whole sheet passes on nothing until it is overloaded, and then more and more.
    """
    depth = lasting = work = wasted = wall = room = above = root = 0.0
    for index in range(top, len(stack)):
        layer = stack[index]
        if layer.phase != SOLID:
            pressure, root = pressure * max(1.0 - root * root / load, 0.0) ** 2, 0.0
        elif index >= floor:
            root += _bearing_root(layer)
        if pressure <= 0.0:
            break
        if layer.phase == LIQUID or (layer.phase == SOLID and index < floor):
            continue
        widening = (1.0 + above / breadth) ** 2
        sinkage, pressing = soil.press(layer, pressure / widening, breadth)
        above += layer.depth - sinkage
        depth += sinkage
        work += pressing * widening
        if layer.phase == LOOSE:
            lasting += sinkage
            wasted += pressing * widening
            wall += soil.wall_force(layer, sinkage)
            room += soil.room_in(layer)
        else:
            lasting += sinkage * (1.0 - layer.hardening)
            wasted += pressing * widening * between(1.0, hysteresis(layer.bounce), layer.hardening)
    return Pit(depth, lasting, work, wasted, wall, room)


@law
def chord(form: Form, depth: float) -> float:
    """How far a round shape's touch reaches ahead of its centre in a pit so deep."""
    return min(math.sqrt(form.height * depth), 0.5 * form.height)


@law
def _wall_area(form: Form, depth: float) -> float:
    if form.kind == BOX:
        return 0.0
    ahead = chord(form, depth)
    return math.pi * ahead * ahead if form.kind == BALL else form.width * ahead


@stage
def _carried(
    form: Form,
    matter: Matter,
    stack: Records,
    floor: int,
    softness: float,
    load: float,
    flat_load: float,
    is_rigid: bool,
) -> tuple[Patch, Pit, float]:
    """Press the flattened part with `flat_load`, and see what the pit that it digs carries with it."""
    touch = patch(form, matter, softness, flat_load, is_rigid)
    pressure = flat_load / touch.area
    pit = _pit(stack, 0, floor, load, pressure, breadth_of(form))
    mean_share = pit.work / (pressure * pit.depth + TINY)
    fullness = mean_share if form.kind == BALL else soil.wheel_fullness(mean_share)
    return touch, pit, math.hypot(flat_load, fullness * pressure * _wall_area(form, pit.depth))


@stage
def _settle(
    form: Form, matter: Matter, stack: Records, floor: int, softness: float, load: float, is_rigid: bool
) -> tuple[Patch, Pit, float]:
    """Find the one pressure at which the object's flattening and the pit together carry the load.

    The unknown is the logarithm of the flat part's share. It is bracketed, then found by false position.
    """
    low = high = low_miss = high_miss = guess = 0.0
    for _ in range(100):
        flat_load = load * math.exp(guess)
        touch, pit, carried = _carried(form, matter, stack, floor, softness, load, flat_load, is_rigid)
        miss = math.log(carried / load)
        if abs(miss) < 1e-11 or guess < -300.0:
            break
        if miss > 0.0:
            high, high_miss, low_miss = guess, miss, 0.5 * low_miss
        else:
            low, low_miss, high_miss = guess, miss, high_miss * (0.5 if low_miss < 0.0 else 1.0)
        if low_miss < 0.0:
            guess = between(low, high, low_miss / (low_miss - high_miss))
        else:
            guess = max(2.0 * guess - 3.0 * miss, -301.0)
    return touch, pit, flat_load


@law
def floor_response(stack: Records, floor: int) -> tuple[float, float]:
    """The compliance and the bounce factor of the solid layers from `floor` down."""
    bottom = floor
    while bottom + 1 < len(stack) and stack[bottom + 1].phase == SOLID:
        bottom += 1
    softness, bounce = compliance(stack[bottom]), stack[bottom].bounce
    for index in range(bottom - 1, floor - 1, -1):
        layer = stack[index]
        share = layer.depth / (layer.depth + SKIN)
        softness = between(softness, compliance(layer), share)
        bounce = between(bounce, layer.bounce, share * compliance(layer) / softness)
    return softness, bounce


@stage
def _sheet_fails(form: Form, stack: Records, floor: int, load: float, pressure: float) -> bool:
    """Whether the solid layers from `floor` are overloaded as a sheet, and have room to sag.

    One that never cracks follows soft ground down, and fails only by going under in a liquid.
    """
    under, thickness, root, is_brittle = floor, 0.0, 0.0, True
    while stack[under].phase == SOLID:
        if under == len(stack) - 1:
            return False
        thickness, root = thickness + stack[under].depth, root + _bearing_root(stack[under])
        is_brittle &= stack[under].cracks_at < math.inf
        under += 1
    bed, breadth = _next_solid(stack, under), breadth_of(form)
    sag = _liquid(stack, under, bed)[0]
    if is_brittle:
        sag += _pit(stack, under, bed, load, pressure / (1.0 + thickness / breadth) ** 2, breadth).depth
    shared = form.company if stack[under].phase == LIQUID else 1.0
    return sag > SHEET_FLEX * thickness + SHEET_SAG * breadth and load * shared > root * root


@law
def _liquid(stack: Records, top: int, floor: int) -> tuple[float, float]:
    """The depth and the mean density of the liquid layers from `top` to `floor`."""
    depth = mass = 0.0
    for index in range(top, floor):
        if stack[index].phase == LIQUID:
            depth += stack[index].depth
            mass += stack[index].depth * stack[index].density
    return depth, mass / (depth + TINY)


@stage
def seat(form: Form, matter: Matter, stack: Records, load: float, is_simple: bool) -> Seat:
    """Lower an object on to a stack.

    The simple method digs the pit with a rigid object, flattens the object on a rigid floor, and adds the two.
    """
    load = max(load, LIGHTEST)
    floor, broken = _next_solid(stack, 0), 0.0
    while True:
        water, density = _liquid(stack, 0, floor)
        buoyancy = min(density * GRAVITY * fluid.volume(form, water), load)
        bed_load = max(load - buoyancy, LIGHTEST)
        floor_softness = floor_response(stack, floor)[0]
        softness = compliance(matter) + floor_softness
        digging = floor_softness if is_simple else softness
        touch, pit, flat_load = _settle(form, matter, stack, floor, digging, bed_load, is_simple)
        area = math.hypot(touch.area, _wall_area(form, pit.depth))
        if is_simple:
            touch, flat_load = patch(form, matter, softness, bed_load, False), bed_load
            area = touch.area + _wall_area(form, pit.depth)
        pressure = bed_load / area
        is_crushed = pressure > stack[floor].cracks_at
        if floor == len(stack) - 1 or not (is_crushed or _sheet_fails(form, stack, floor, bed_load, pressure)):
            break
        broken += stack[floor].depth
        floor = _next_solid(stack, floor + 1)
    if buoyancy == load:
        water = min(fluid.draft(form, load / (density * GRAVITY)), water)
    cracked = broken > 0.0 or is_crushed or pressure > matter.cracks_at
    return Seat(touch, flat_load, pit, area, softness, floor, broken, water, density, buoyancy, cracked)
