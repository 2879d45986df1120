"""Radiation from the sky, where it was not measured."""

import numpy as np
from numpy.typing import ArrayLike

from underfoot.core.checks import Floats
from underfoot.laws.heat import KELVIN, STEFAN_BOLTZMANN


def longwave(temperature: ArrayLike, vapour_pressure: ArrayLike, cloud: ArrayLike) -> Floats:
    """W/m² from the air's temperature (C), its vapour pressure (Pa) and the share of cloud, as in NORTRIP."""
    kelvin, overcast = np.add(temperature, KELVIN), np.square(cloud)
    clear = 0.23 + 0.48 * np.divide(vapour_pressure, kelvin) ** 0.125
    return np.asarray(STEFAN_BOLTZMANN * kelvin**4 * (clear * (1 - overcast) + 0.97 * overcast))
