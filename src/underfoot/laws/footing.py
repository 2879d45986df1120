"""All that depends on an object, a surface and a load, resolved into one small record.

This is the costly half of a contact. `motion` finishes it for a speed and a slip, by algebra alone.
"""

import math

from underfoot.core.constants import GRAVITY, TINY
from underfoot.core.jit import law, stage
from underfoot.core.records import Records
from underfoot.laws import films, fluid, friction
from underfoot.laws.matter import BALL, BOX, TYRE, Form, Matter, Setting
from underfoot.laws.patch import flexing
from underfoot.laws.seat import LIGHTEST, Seat, chord, seat
from underfoot.laws.skin import Skin, skin

RUBBLE_FROUDE = 8.0  # of sqrt(g * grain size): the speed at which grains start to roll
BREAKING_WORK = 0.4  # of the pressure times the thickness, lost in breaking a layer
SOIL_GIVE = 0.5  # of Janosi's initial slip; his own figure is for a patch that starts unloaded


class Footing:
    """Forces are per newton of load."""

    sliding: float  # friction at low speed, along the object
    peak: float
    sliding_across: float
    peak_across: float
    give: float  # slip for each unit of friction used, in the straight part of the curve
    give_across: float
    wet_fade: float  # s/m
    planing_pace: float  # s/m
    rubble: float
    rubble_pace: float  # s/m
    rolling_roughness: float
    flexing: float
    sinkage: float  # m, in solid and loose layers
    room: float  # m that could be dug
    compaction: float
    bulldozing: float  # when it slides ahead
    side_wall: float  # when it slides sideways
    water: float  # m
    wading: float  # N s²/m²
    wading_across: float
    current_x: float  # m/s
    current_y: float
    cracked: float  # 1 if so


@law
def _ideal_grip(into: Footing, setting: Setting) -> None:
    into.sliding, into.peak = setting.friction, setting.static_friction
    into.sliding_across = setting.across
    into.peak_across = setting.across * (setting.static_friction / setting.friction if setting.friction else 1.0)
    into.rolling_roughness, into.flexing = setting.rolling_resistance, 0.0


@law
def _grip(into: Footing, form: Form, matter: Matter, at: Seat, met: Skin, load: float) -> None:
    grounded = 1.0 - at.buoyancy / load
    into.sliding, into.peak = met.sliding * grounded, met.peak * grounded
    into.sliding_across, into.peak_across = (into.sliding * matter.across_ratio, into.peak * matter.across_ratio)
    texture = matter.texture_depth + met.texture_depth
    into.rolling_roughness = into.sliding * friction.rolling_share(texture, 0.5 * form.height)
    into.flexing = flexing(form, matter, at.touch) * grounded * at.flat_load / max(load - at.buoyancy, LIGHTEST)


@law
def _slip(into: Footing, form: Form, at: Seat, met: Skin, load: float) -> None:
    """The object's give and the soil's, in series."""
    length = math.hypot(at.touch.length, chord(form, at.pit.depth))
    soil = SOIL_GIVE * 2.0 * met.shear_travel / (length * met.peak + TINY)
    along = form.slip_stiffness * friction.load_factor(form.slip_falloff, load, form.rated_load)
    across = form.cornering_stiffness * friction.load_factor(form.cornering_falloff, load, form.rated_load)
    into.give, into.give_across = 1.0 / along + min(soil, 1.0), 1.0 / across + min(soil, 1.0)
    into.rubble = met.rubble
    into.rubble_pace = math.sqrt(met.rubble / (GRAVITY * met.grain_size + TINY)) / RUBBLE_FROUDE


@law
def _pit(into: Footing, form: Form, at: Seat, load: float) -> None:
    depth = at.pit.depth + at.broken
    width = 4.0 / 3.0 * chord(form, depth) if form.kind == BALL else form.width
    side = form.length if form.kind == BOX else width if form.kind == BALL else 4.0 / 3.0 * chord(form, depth)
    breaking = BREAKING_WORK * at.broken * (load - at.buoyancy) / at.area
    into.sinkage, into.room = depth, at.pit.room + at.broken
    into.compaction = width * (at.pit.wasted + breaking) / load
    into.bulldozing, into.side_wall = width * at.pit.wall / load, side * at.pit.wall / load
    into.cracked = 1.0 if at.cracked else 0.0


@law
def _water(into: Footing, form: Form, setting: Setting, at: Seat, met: Skin, load: float) -> None:
    into.water, into.current_x, into.current_y = at.water, setting.current_x, setting.current_y
    into.wet_fade = into.planing_pace = into.wading = into.wading_across = 0.0
    if at.water > 0.0:
        pressure = form.pressure if form.kind == TYRE else load / at.area
        into.wet_fade = films.wet_fade(met.wetness, met.texture_depth, friction.baldness(form))
        into.planing_pace = films.planing_pace(met.film, at.density, pressure, form.tread_depth, met.texture_depth)
        into.wading = fluid.form_drag(form, at.density, fluid.front_area(form, at.water))
        into.wading_across = fluid.form_drag(form, at.density, fluid.side_area(form, at.water))


@stage
def stand(
    into: Footing, form: Form, matter: Matter, stack: Records, setting: Setting, load: float, is_simple: bool
) -> tuple[Seat, Skin]:
    """Fill `into` for an object that presses on a surface with `load` newtons."""
    load = max(load, LIGHTEST)
    at = seat(form, matter, stack, load, is_simple)
    met = skin(form, matter, stack, setting.temperature, at, load)
    if setting.is_ideal:
        _ideal_grip(into, setting)
    else:
        _grip(into, form, matter, at, met, load)
    _slip(into, form, at, met, load)
    _pit(into, form, at, load)
    _water(into, form, setting, at, met, load)
    return at, met
