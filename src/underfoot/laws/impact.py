"""A bounce, from the same force against depth that a slow press would meet."""

import math
from typing import NamedTuple

from underfoot.core.constants import TINY
from underfoot.core.jit import law, stage
from underfoot.core.records import Records
from underfoot.laws import fluid
from underfoot.laws.curves import between
from underfoot.laws.matter import BALL, BOX, TYRE, Form, Matter
from underfoot.laws.patch import compliance, hysteresis
from underfoot.laws.seat import Seat, floor_response, seat

SPEED_LOSS = 0.05  # s/m for a wholly lossy pair, in Hunt and Crossley's 1 / (1 + c v)
LOAD_STEP = 1.04  # between the forces at which the curve is sampled
SLOWEST = 1e-6  # m/s; stands in for no speed
SMOTHERING = 0.05  # of its height, sunk in loose ground, that leaves an object 1/e of its rebound
PUNCH = 0.95  # a square punch sinks by this times force * compliance / side
HERTZ_TIME, SPRING_TIME = 1.4716, 0.5 * math.pi  # to unload, in units of depth over speed


class Impact(NamedTuple):
    restitution: float
    compression: float  # m
    peak_force: float  # N
    squeeze_time: float  # s
    recovery_time: float  # s
    cracked: bool


@law
def _springy_depth(form: Form, matter: Matter, at: Seat, force: float) -> float:
    """The part of the approach that both sides give back."""
    if form.kind == TYRE:
        return at.touch.flattening
    if form.kind == BALL:
        return 0.75 * force * at.softness * math.sqrt(math.pi / at.area)
    if form.kind == BOX:
        floor = PUNCH * math.sqrt(at.area) * (at.softness - compliance(matter))
        return force / at.area * (0.5 * form.height / matter.modulus + floor)
    line_load = force / form.width
    return 2.0 / math.pi * line_load * at.softness * math.log(2.0 + 2.0 * form.height * form.width / at.area)


@law
def _depth(form: Form, matter: Matter, at: Seat, force: float) -> float:
    lasting = at.broken + at.pit.lasting + (1.0 - matter.hardening) * at.touch.flattening
    return _springy_depth(form, matter, at, force) + lasting


@law
def _liveliness(matter: Matter, stack: Records, at: Seat) -> float:
    """The two bounce factors, each weighted by how much of the bending is on its side."""
    return between(floor_response(stack, at.floor)[1], matter.bounce, compliance(matter) / at.softness)


@stage
def impact(form: Form, matter: Matter, stack: Records, mass: float, speed: float) -> Impact:
    """Press until the kinetic energy is spent. Only what was stored elastically can come back."""
    speed = max(speed, SLOWEST)
    energy = 0.5 * mass * speed * speed
    left, force, depth, time = energy, 0.0, 0.0, 0.0
    trial = 1e-5 * energy / (form.height + 1.0)
    while True:
        at = seat(form, matter, stack, trial, False)
        advance = max(_depth(form, matter, at, trial) - depth, 0.0)
        work = 0.5 * (force + trial) * advance
        share = min(left / (work + TINY), 1.0)
        after = max(left - work, 0.0)
        time += 2.0 * share * advance / (speed * (math.sqrt(left / energy) + math.sqrt(after / energy)))
        left, force, depth = after, between(force, trial, share), depth + share * advance
        if left == 0.0 or trial > 1e30:
            break
        trial *= LOAD_STEP
    cracked = at.cracked
    at = seat(form, matter, stack, force, False)
    springy = min(_springy_depth(form, matter, at, force), depth)
    returned = math.sqrt(min((0.4 if form.kind == BALL else 0.5) * force * springy / energy, 1.0))
    lively = _liveliness(matter, stack, at)
    wading = fluid.form_drag(form, at.density, form.length * form.width) * at.water / mass
    buried = min(at.pit.depth, at.pit.room) / (SMOTHERING * form.height)
    cushion = math.exp(-2.0 * wading - buried) * max(1.0 - at.water / form.height, 0.0)
    restitution = returned * lively * cushion / (1.0 + SPEED_LOSS * hysteresis(lively) * speed)
    unloading = (HERTZ_TIME if form.kind == BALL else SPRING_TIME) * springy / (speed * returned + TINY)
    return Impact(restitution, depth, force, time, unloading / math.sqrt(max(lively, 0.1)), cracked)
