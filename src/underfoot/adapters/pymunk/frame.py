"""Between a ground's metres, with y up, and a space's own units."""

from typing import NamedTuple


class Frame(NamedTuple):
    """Points and vectors are complex numbers."""

    scale: float  # units in a metre
    hand: float  # -1 where y runs down, which also turns every angle round
    origin: complex  # where the ground's (0, 0) lies in the space

    def to_space(self, vector: complex) -> complex:
        return complex(vector.real, self.hand * vector.imag) * self.scale

    def to_ground(self, vector: complex) -> complex:
        return complex(vector.real, self.hand * vector.imag) / self.scale


def pair(vector: complex) -> tuple[float, float]:
    return vector.real, vector.imag
