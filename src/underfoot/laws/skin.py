"""What an object's underside meets: the grip of a stack, blended from its base upwards."""

from typing import NamedTuple

from underfoot.core.constants import TINY
from underfoot.core.jit import law, stage
from underfoot.core.records import Records
from underfoot.laws import films, friction, soil
from underfoot.laws.curves import between
from underfoot.laws.matter import BOX, LIQUID, LOOSE, SOLID, TYRE, Form, Matter
from underfoot.laws.seat import Seat

KEYING_DEPTH = 5e-3  # m of loose stuff that gives half of its gain over a slippery base
BURIAL_DEPTH = 0.02  # m of sinkage at which broken ice has half left the touch
SMOOTH_TYRE = 0.86  # of a soil's shear strength that a tyre with no lugs can use
WRAP = 0.25  # gain in a round shape's friction when it is sunk to its middle


class Skin(NamedTuple):
    sliding: float  # friction
    peak: float
    object_share: float  # of the roughness forces
    texture_depth: float  # m
    wet_grip: float  # the share of this grip that a liquid would leave
    wetness: float  # the share of the touch that is wet
    film: float  # m of liquid in the way
    rubble: float
    grain_size: float  # m, times `rubble`
    shear_travel: float  # m


@law
def _blend(low: Skin, top: Skin, cover: float) -> Skin:
    return Skin(
        films.covered_grip(low.sliding, top.sliding, cover),
        films.covered_grip(low.peak, top.peak, cover),
        between(low.object_share, top.object_share, cover),
        between(low.texture_depth, top.texture_depth, cover),
        between(low.wet_grip, top.wet_grip, cover),
        between(low.wetness, top.wetness, cover),
        between(low.film, top.film, cover),
        between(low.rubble, top.rubble, cover),
        between(low.grain_size, top.grain_size, cover),
        between(low.shear_travel, top.shear_travel, cover),
    )


@law
def _dry(form: Form, matter: Matter, layer: Matter, temperature: float, scale: float) -> Skin:
    hold = layer.hold * friction.frost_factor(layer.thaw, temperature)
    if layer.thaw > 0.0:
        hold *= friction.tread_factor(form, layer.texture_depth)
    nominal = friction.pair_friction(matter.roughness, matter.hold, layer.roughness, hold)
    wear = friction.wear_factor(matter.worn_grip, matter.wear) * friction.wear_factor(layer.worn_grip, layer.wear)
    sliding = (nominal if layer.measured < 0.0 else layer.measured) * wear * scale
    share = matter.roughness / (matter.roughness + layer.roughness + TINY)
    peak = sliding * (matter.static_factor * layer.static_factor)
    return Skin(sliding, peak, share, layer.texture_depth, layer.wet_grip, 0.0, 0.0, 0.0, 0.0, 0.0)


@law
def _on_soil(grip: float, under: float, limit: float, lugs: float, depth: float) -> float:
    """The touch or the soil gives first, unless lugs key in. A thin layer slides on a slippery base."""
    own = between(min(grip, limit), limit, lugs)
    return own if own <= under else between(under, own, depth / (depth + KEYING_DEPTH))


@law
def _loose(low: Skin, dry: Skin, layer: Matter, form: Form, pressure: float, sunk: float) -> Skin:
    wrap = 1.0 if form.kind == BOX else 1.0 + WRAP * min(2.0 * sunk / form.height, 1.0)
    limit, lugs = soil.shear_limit(layer, max(pressure, layer.cohesion)), form.lugs
    limit *= between(SMOOTH_TYRE, 1.0, lugs) if form.kind == TYRE else 1.0
    sliding = _on_soil(dry.sliding * wrap, low.sliding, limit, lugs, layer.depth)
    peak = _on_soil(dry.peak * wrap, low.peak, limit, lugs, layer.depth)
    texture, rubble, travel = layer.texture_depth, layer.rubble, layer.shear_travel
    grain = rubble * layer.grain_size
    return Skin(sliding, peak, dry.object_share, texture, layer.wet_grip, 0.0, 0.0, rubble, grain, travel)


@law
def _wet(low: Skin, own: Skin, layer: Matter) -> Skin:
    """A liquid leaves a share of the grip under it, and no more than its own."""
    kept = between(low.wet_grip, 1.0, low.wetness)
    sliding, peak = min(kept * low.sliding, own.sliding), min(kept * low.peak, own.peak)
    film, grain = low.film + layer.depth, low.grain_size
    return Skin(
        sliding, peak, low.object_share, low.texture_depth, low.wet_grip, 1.0, film, low.rubble, grain,
        low.shear_travel,
    )  # fmt: skip


@stage
def skin(form: Form, matter: Matter, stack: Records, temperature: float, at: Seat, load: float) -> Skin:
    """The grip at low speed, under a `load` above zero."""
    scale = friction.load_factor(form.load_sensitivity, load, form.rated_load) if form.kind == TYRE else 1.0
    result = _dry(form, matter, stack[len(stack) - 1], temperature, scale)
    for index in range(len(stack) - 2, -1, -1):
        layer = stack[index]
        own = _dry(form, matter, layer, temperature, scale)
        texture = min(result.texture_depth, films.WETTED_TEXTURE) if layer.phase == LIQUID else result.texture_depth
        cover = films.cover(layer.depth, layer.film_scale, texture)
        if layer.phase == LOOSE:
            own = _loose(result, own, layer, form, load / at.area, at.pit.depth)
        elif layer.phase == LIQUID:
            own = _wet(result, own, layer)
        elif layer.phase == SOLID and index < at.floor:
            cover /= 1.0 + ((at.broken + at.pit.depth + at.water) / BURIAL_DEPTH) ** 2
        result = _blend(result, own, cover)
    return result
