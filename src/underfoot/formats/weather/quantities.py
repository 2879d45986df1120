"""What a weather file can hold, and the units that each thing comes in."""

import re
from typing import NamedTuple

from underfoot.core.constants import KELVIN
from underfoot.core.errors import InputError, shown


class Unit(NamedTuple):
    factor: float
    zero: float = 0
    per_row: bool = False  # an amount since the row before, and so not yet a rate


_TEMPERATURE = {"C": Unit(1), "F": Unit(5 / 9, 32), "K": Unit(1, KELVIN)}
_WIND = {"m/s": Unit(1), "km/h": Unit(1 / 3.6), "mph": Unit(0.44704), "kn": Unit(1852 / 3600), "ft/s": Unit(0.3048)}
_WATER = {
    "mm/h": Unit(1),
    "in/h": Unit(25.4),
    "mm/day": Unit(1 / 24),
    "mm": Unit(1, 0, True),
    "in": Unit(25.4, 0, True),
}
_RADIATION = {"W/m2": Unit(1), "Wh/m2": Unit(1, 0, True), "J/cm2": Unit(1e4 / 3600, 0, True)}
_RADIATION |= {"J/m2": Unit(1 / 3600, 0, True), "MJ/m2": Unit(1e6 / 3600, 0, True)}
_SHARE = {"%": Unit(1), "fraction": Unit(100)}

# Each quantity's column in underfoot's own layout, and its units. That column is in the first.
QUANTITIES = {
    "air_temperature": ("air_temperature_c", _TEMPERATURE),
    "humidity": ("humidity_pct", _SHARE),
    "dew_point": ("dew_point_c", _TEMPERATURE),
    "wind": ("wind_m_s", _WIND),
    "rain": ("rain_mm_h", _WATER),
    "snow": ("snow_mm_h", _WATER),
    "precipitation": ("precipitation_mm_h", _WATER),
    "cloud": ("cloud_pct", _SHARE | {"oktas": Unit(12.5), "tenths": Unit(10)}),
    "shortwave": ("shortwave_w_m2", _RADIATION),
    "longwave": ("longwave_w_m2", _RADIATION),
    "traffic": ("traffic_per_h", {"1/h": Unit(1), "1/day": Unit(1 / 24), "count": Unit(1, 0, True)}),
    "salt": ("salt_g_m2", {"g/m2": Unit(1)}),
}
_SPELLINGS = {"celsius": "c", "fahrenheit": "f", "kelvin": "k", "kph": "km/h", "kmh": "km/h", "mp/h": "mph"}
_SPELLINGS |= {"kt": "kn", "kts": "kn", "knots": "kn", "inch": "in", "inches": "in", "mm/hr": "mm/h", "in/hr": "in/h"}
_SPELLINGS |= {"pct": "%", "percent": "%", "1/8": "oktas", "okta": "oktas", "inch/h": "in/h"}


def unit_of(quantity: str, typed: str) -> Unit:
    """
    >>> unit_of("air_temperature", "°F").zero
    32
    """
    units = QUANTITIES[quantity][1]
    text = re.sub(r"[\s°º^\u00c2]|deg(rees)?", "", typed.replace("²", "2"), flags=re.IGNORECASE).casefold()
    for name, unit in units.items():
        if name.casefold() == _SPELLINGS.get(text, text):
            return unit
    raise InputError(f"the unit of {quantity} is {shown(typed)}; give one of {', '.join(units)}.")
