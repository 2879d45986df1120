"""The one place where pixels with y down become metres with y up, and back."""

from dataclasses import dataclass
from typing import TypeVar

from underfoot.core import checks
from underfoot.core.checks import Floats

USUAL_SCALE = 20.0  # pixels a metre, at which a car is some 80 pixels long

Numbers = TypeVar("Numbers", float, Floats)


@dataclass(frozen=True)
class Screen:
    """A picture of the ground, in which the world's origin is at the pixel (`origin_x`, `origin_y`).

    >>> screen = Screen(20, origin_y=600)
    >>> screen.to_screen(1, 2), screen.to_world(20, 560)
    ((20.0, 560.0), (1.0, 2.0))
    """

    pixels_per_metre: float = USUAL_SCALE
    origin_x: float = 0.0
    origin_y: float = 0.0

    def __post_init__(self) -> None:
        for name, low, high in (("pixels_per_metre", 1e-3, 1e6), ("origin_x", -1e15, 1e15), ("origin_y", -1e15, 1e15)):
            object.__setattr__(self, name, checks.number(name, getattr(self, name), low, high))

    def to_screen(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        """The pixel at a point, or at arrays of points."""
        return self.origin_x + x * self.pixels_per_metre, self.origin_y - y * self.pixels_per_metre

    def to_world(self, px: Numbers, py: Numbers) -> tuple[Numbers, Numbers]:
        """The point (m) at a pixel, or at arrays of pixels."""
        return (px - self.origin_x) / self.pixels_per_metre, (self.origin_y - py) / self.pixels_per_metre

    def angle_to_screen(self, heading: Numbers) -> Numbers:
        """A heading as radians from the screen's x towards its y, which looks clockwise."""
        return 0.0 - heading

    def angle_to_world(self, angle: Numbers) -> Numbers:
        """The heading of an angle (rad) that looks clockwise on the screen."""
        return 0.0 - angle
