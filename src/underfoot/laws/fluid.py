"""What a gas or a liquid does to an object: buoyancy, drag and suction."""

import math

from underfoot.core.constants import ATMOSPHERE
from underfoot.core.jit import law
from underfoot.laws.curves import clamp
from underfoot.laws.matter import BALL, BOX, Form

BOX_DRAG, BALL_DRAG, WHEEL_DRAG = 1.05, 0.47, 0.7  # drag coefficients
BREAKAWAY_TIME = 1.0  # s in which a touch rides up over its own texture


@law
def _segment(diameter: float, depth: float) -> float:
    """The area of a circle below a level `depth` above its lowest point."""
    angle = 4.0 * math.asin(math.sqrt(clamp(depth / diameter, 0.0, 1.0)))
    return diameter * diameter * (angle - math.sin(angle)) / 8.0


@law
def side_area(form: Form, depth: float) -> float:
    """The area up to `depth`, seen from the side."""
    return form.length * min(depth, form.height) if form.kind == BOX else _segment(form.height, depth)


@law
def front_area(form: Form, depth: float) -> float:
    """The area up to `depth`, seen from ahead."""
    return _segment(form.height, depth) if form.kind == BALL else form.width * min(depth, form.height)


@law
def volume(form: Form, depth: float) -> float:
    """The volume up to `depth`."""
    if form.kind == BALL:
        cap = min(depth, form.height)
        return math.pi * cap * cap * (0.5 * form.height - cap / 3.0)
    return form.width * side_area(form, depth)


@law
def draft(form: Form, displaced: float) -> float:
    """The depth at which an object displaces this volume."""
    low, high = 0.0, form.height
    for _ in range(50):
        middle = 0.5 * (low + high)
        low, high = (middle, high) if volume(form, middle) < displaced else (low, middle)
    return high


@law
def form_drag(form: Form, density: float, area: float) -> float:
    """Drag over speed squared, in N s²/m²."""
    coefficient = BOX_DRAG if form.kind == BOX else BALL_DRAG if form.kind == BALL else WHEEL_DRAG
    return 0.5 * density * coefficient * area


@law
def viscous_drag(viscosity: float, area: float) -> float:
    """Drag over speed, in N s/m: Stokes's law for the ball that shows the same area."""
    return 6.0 * viscosity * math.sqrt(math.pi * area)


@law
def suction(viscosity: float, area: float, gap: float) -> float:
    """The force (N) that holds a touch down as fluid seeps in under it: Stefan's adhesion.

    The gap has to open by its own height in `BREAKAWAY_TIME`, and cannot hold more than a vacuum.
    """
    return min(1.5 / math.pi * viscosity * area * area / (gap * gap * BREAKAWAY_TIME), ATMOSPHERE * area)
