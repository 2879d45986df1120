"""What speed and slip do to a footing. These have only algebra, so that a loop over wheels is vector code."""

import math

from underfoot.core.constants import TINY
from underfoot.core.jit import law
from underfoot.laws import films, soil
from underfoot.laws.curves import between, smoothstep
from underfoot.laws.footing import Footing

PLANING_GRIP = 0.05  # the share of wet grip that is left when the liquid carries everything
PEAK_FADE = 1 / 3  # of sliding grip's fade with speed
RUBBLE_SPAN = 3.0  # threshold speeds over which all the grains come to roll
SHEARED_RUBBLE = 0.5  # of the loss to speed, lost again past the peak
WEDGE = 0.75  # the share of those losses that the wedge before a locked wheel wins back
DIGGING_DRAG = 0.68  # a depth that the wheel has dug out costs this share of one that it has to press
SLIDING_FLEX = 0.5  # of the cost of flattening in rolling; a locked tyre has none, as its patch stands still
DRY_SHOD = 0.01  # m of liquid that do not count as sinkage


@law
def speed_factors(footing: Footing, speed: float, locked: float) -> tuple[float, float]:
    """What is left of the peak and the sliding grip at a speed. `locked` is 1 for a wheel that skids."""
    touching = 1.0 - (1.0 - PLANING_GRIP) * films.lift(speed, footing.planing_pace)
    rolling = smoothstep((speed * footing.rubble_pace - 1.0) * (1.0 / RUBBLE_SPAN))
    peak = (1.0 - footing.rubble * rolling) / (1.0 + PEAK_FADE * footing.wet_fade * speed)
    lost = footing.rubble * (rolling + SHEARED_RUBBLE) * (1.0 - WEDGE * locked)
    return touching * peak, touching * (1.0 - lost) / (1.0 + footing.wet_fade * speed)


@law
def pit_drag(footing: Footing, depth: float, locked: float, radius: float) -> tuple[float, float]:
    """The ground's resistance per newton of load, along and across, when the pit is `depth` deep.

    Pushing through never costs more than climbing out.
    """
    deeper = between(1.0, depth / (footing.sinkage + TINY), DIGGING_DRAG)
    pushing = max(locked, smoothstep(2.0 * depth / radius - 1.0))  # sunk to its axle, a wheel is a wall too
    along = (footing.compaction + pushing * footing.bulldozing) * deeper
    across = (footing.compaction + footing.side_wall) * deeper
    most = soil.climb(depth, radius)
    return min(along, most), min(across, most)


@law
def wading_drag(footing: Footing, along: float, across: float) -> tuple[float, float]:
    """A liquid's push in N, given the object's velocity through it."""
    speed = math.sqrt(along * along + across * across)
    return -footing.wading * speed * along, -footing.wading_across * speed * across


@law
def depth_reached(footing: Footing, pit_depth: float) -> float:
    """Sinkage as it is reported: the pit, and any liquid deeper than a film."""
    return pit_depth + max(footing.water - DRY_SHOD, 0.0)
