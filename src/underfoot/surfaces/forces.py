"""The compiled side of `contact()`: a footing, finished for one speed and direction."""

import math

from underfoot.core.constants import GRAVITY, TINY
from underfoot.core.jit import kernel, law
from underfoot.core.records import Records
from underfoot.laws import films, fluid, motion, soil, tread
from underfoot.laws.curves import between, bulge_of, in_direction
from underfoot.laws.footing import Footing, stand
from underfoot.laws.matter import BALL, BOX, TYRE, Form, Matter
from underfoot.laws.seat import Seat
from underfoot.laws.skin import Skin

NARROWEST_GAP = 1e-7  # m


class Question:
    load: float
    speed: float
    direction: float
    slip: float
    rut: float


class Answer:
    friction: float
    static_friction: float
    object_roughness: float
    surface_roughness: float
    object_softness: float
    surface_softness: float
    resistance: float
    thrust: float
    side_force: float
    escape_force: float
    drag: float
    buoyancy: float
    suction: float
    area: float
    length: float
    width: float
    pressure: float
    flattening: float
    sinkage: float
    aquaplaning: float
    pit_depth: float
    cracked: float
    floating: float


@law
def _roughness(
    out: Answer, ask: Question, form: Form, matter: Matter, footing: Footing, cos: float, sin: float, rolls: bool
) -> float:
    """Set the coefficients and the thrust, and give the roughness forces over the load."""
    speed, bulge = abs(ask.speed), bulge_of(matter.cross_point)
    peak, skidding = motion.speed_factors(footing, speed, 0.0 if form.kind == BOX else 1.0)
    out.friction = skidding * in_direction(footing.sliding, footing.sliding_across, cos, sin, bulge)
    static = in_direction(footing.peak, footing.peak_across, cos, sin, bulge)
    out.static_friction = max(static * (peak if form.kind == TYRE else 1.0), out.friction)
    out.aquaplaning, out.thrust, out.side_force = films.lift(speed, footing.planing_pace), 0.0, 0.0
    if not rolls:
        return out.friction
    sliding = motion.speed_factors(footing, speed, max(-ask.slip, 0.0))[1]
    slip = abs(ask.slip) / (1.0 - max(ask.slip, 0.0) + TINY)
    pull = tread.steady_grip(slip, peak * footing.peak, sliding * footing.sliding, footing.give, form.sliding_slip)
    out.thrust = math.copysign(pull * ask.load, ask.slip)
    if form.kind == BALL:
        return footing.rolling_roughness
    peak, sliding = peak * footing.peak_across, sliding * footing.sliding_across
    side = tread.steady_grip(sin / (cos + TINY), peak, sliding, footing.give_across, form.sliding_slip)
    out.side_force = side * ask.load
    return footing.rolling_roughness * cos + side * sin


@law
def _softness(out: Answer, ask: Question, form: Form, footing: Footing, cos: float, sin: float, rolls: bool) -> None:
    radius = 0.5 * form.height
    fresh = soil.dug(footing.sinkage, footing.room, max(ask.slip, 0.0))
    out.pit_depth, left = soil.in_rut(fresh, footing.room, ask.rut)
    along, across = motion.pit_drag(footing, fresh, 0.0 if rolls else 1.0, radius)
    pushing = along if form.kind == BALL else math.sqrt((along * cos) ** 2 + (across * sin) ** 2)
    flex = 1.0 if rolls else 0.0 if form.kind == TYRE else motion.SLIDING_FLEX
    out.object_softness, out.surface_softness = flex * footing.flexing * ask.load, left * pushing * ask.load
    out.sinkage, out.escape_force = (
        motion.depth_reached(footing, out.pit_depth),
        soil.climb(out.pit_depth, radius) * ask.load,
    )


@law
def _touch(out: Answer, ask: Question, at: Seat) -> None:
    bed_load = max(ask.load - at.buoyancy, 0.0)
    size = 1.0 if bed_load > 0.0 else 0.0
    out.area, out.length, out.width = size * at.area, size * at.touch.length, size * at.touch.width
    out.pressure, out.flattening = bed_load / at.area, size * at.touch.flattening
    out.cracked, out.floating = 1.0 if at.cracked else 0.0, 1.0 - size if at.water > 0.0 else 0.0


@law
def _fluids(
    out: Answer, ask: Question, form: Form, footing: Footing, at: Seat, gap: float, density: float, viscosity: float
) -> None:
    out.drag, out.buoyancy, out.suction = 0.0, min(at.buoyancy, ask.load), 0.0
    if at.water == 0.0 and density == 0.0 and viscosity == 0.0:
        return
    cos, sin = math.cos(ask.direction), math.sin(ask.direction)
    push = motion.wading_drag(footing, ask.speed * cos - footing.current_x, ask.speed * sin - footing.current_y)
    front = fluid.front_area(form, form.height) - fluid.front_area(form, at.water)
    side = fluid.side_area(form, form.height) - fluid.side_area(form, at.water)
    area, speed = between(front, side, sin * sin), abs(ask.speed)
    stirring = fluid.form_drag(form, density, area) * speed + fluid.viscous_drag(viscosity, area)
    out.drag = math.hypot(push[0], push[1]) + stirring * speed
    out.buoyancy += density * GRAVITY * (fluid.volume(form, form.height) - fluid.volume(form, at.water))
    out.suction = fluid.suction(viscosity, out.area, max(gap, NARROWEST_GAP))


@law
def _answer(
    out: Answer, ask: Question, form: Form, matter: Matter, footing: Footing, at: Seat, met: Skin, rolls: bool
) -> None:
    cos, sin = abs(math.cos(ask.direction)), abs(math.sin(ask.direction))
    roughness = ask.load * _roughness(out, ask, form, matter, footing, cos, sin, rolls)
    out.object_roughness = roughness * met.object_share
    out.surface_roughness = roughness - out.object_roughness
    _softness(out, ask, form, footing, cos, sin, rolls)
    out.resistance = out.object_roughness + out.surface_roughness + out.object_softness + out.surface_softness
    _touch(out, ask, at)


@kernel("the contact model")
def solve(
    answers: Records,
    questions: Records,
    footings: Records,
    forms: Records,
    matters: Records,
    stack: Records,
    settings: Records,
    rolls: bool,
    is_simple: bool,
    density: float,
    viscosity: float,
) -> None:
    """Answer each question. A footing is kept while the load stays the same; one slot for them is enough."""
    form, matter, index = forms[0], matters[0], 0
    while index < len(questions):
        load, footing = questions[index].load, footings[index % len(footings)]
        at, met = stand(footing, form, matter, stack, settings[0], load, is_simple)
        gap = matter.texture_depth + met.texture_depth
        while index < len(questions) and questions[index].load == load:
            _answer(answers[index], questions[index], form, matter, footing, at, met, rolls)
            _fluids(answers[index], questions[index], form, footing, at, gap, density, viscosity)
            index += 1
