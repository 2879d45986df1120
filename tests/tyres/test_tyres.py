import re

import numpy as np
import pandas as pd
import pytest
from helpers import drive, sample
from pytest import approx

import underfoot as uf
from underfoot.tyres.magic_formula import MagicFormula
from underfoot.tyres.tir import read_tir

WITH_ORACLE = ["chrono_185_80R14", "mfeval_mf52", "mfeval_mf61", "mfpy_mf52"]
OTHERS = [
    "goodyear_335_65R22_5_60psi",
    "goodyear_335_65R22_5_95psi",
    "mfeval_mf62",
    "teasit_fsae_mf61",
    "tum_passenger",
]
TIR = """[UNITS]
LENGTH = 'meter'
FORCE = 'newton'
[DIMENSION]
UNLOADED_RADIUS = 0.3 $ free
WIDTH = 0.2
[VERTICAL]
FNOMIN = 4000
VERTICAL_STIFFNESS = 200000
[LONGITUDINAL_COEFFICIENTS]
PCX1 = 1.5
PDX1 = 1.1
PKX1 = 20
[LATERAL_COEFFICIENTS]
PCY1 = 1.3
PDY1 = 1.0
PKY1 = -18
PKY2 = 1.8
"""


@pytest.mark.parametrize(
    "text", ["205/55R16", "P205/55 R16 91V", "205/55zr16", "winter 205/55R16", "205/55R16 all season"]
)
def test_a_sidewall_gives_the_size(text):
    assert (uf.tyre(text).radius, uf.tyre(text).width) == approx((0.2032 + 0.11275, 0.205))


def test_a_new_tyre_keeps_the_vehicles_size_unless_it_states_its_own():
    assert uf.vehicle("truck", tyre="winter").tyre.radius == uf.vehicle("truck").tyre.radius
    fitted = uf.vehicle("truck", tyre=uf.tyre("winter", pressure=5e5)).tyre
    assert (fitted.pressure, fitted.width) == (5e5, 0.285)
    assert uf.vehicle("truck", tyre="205/55R16").tyre.width == 0.205


@pytest.mark.parametrize("name", WITH_ORACLE + OTHERS)
def test_a_real_file_loads_fits_and_drives(name):
    tyre = uf.tyre(sample(f"tir/{name}.tir"))
    assert 0 < tyre.fit_error < 0.06
    assert drive(uf.Car(uf.vehicle("offroader", tyre=tyre)), 3, throttle=0.5).speed > 4


@pytest.mark.parametrize("name", WITH_ORACLE)
def test_the_formula_and_the_fitted_tyre_match_other_evaluators(name):
    path = sample(f"tir/{name}.tir")
    oracle = pd.read_csv(sample("tir/oracle_forces.csv")).query("tir_file == @path.name and gamma_rad == 0")
    x, y, formula, tyre = (
        oracle.query("alpha_rad == 0"),
        oracle.query("kappa == 0"),
        MagicFormula(read_tir(path)),
        uf.tyre(path),
    )

    def gaps(along, across):
        return np.concatenate([(along - x.Fx_N) / x.Fz_N, (across - y.Fy_N) / y.Fz_N])

    assert np.abs(gaps(formula.along(x.Fz_N, x.kappa), formula.across(y.Fz_N, np.tan(y.alpha_rad)))).max() < 0.005
    along = uf.contact(tyre, "asphalt", x.Fz_N, 16.7, rolling=True, slip=x.kappa / (1 + x.kappa.clip(0))).thrust
    across = uf.contact(tyre, "asphalt", y.Fz_N, 16.7, rolling=True, direction=y.alpha_rad).side_force
    assert np.sqrt(np.mean(gaps(along, -np.sign(y.alpha_rad) * across) ** 2)) < 0.06


def load(tmp_path, text):
    (tmp_path / "own.tir").write_text(text)
    return uf.tyre(tmp_path / "own.tir")


def test_units_are_honoured(tmp_path):
    text = TIR
    for old, new in {
        "'meter'": "'mm'",
        "'newton'": "'kiloNewton'",
        "0.3 $": "300 $",
        "0.2\n": "200\n",
        "4000": "4",
        "200000": "0.2",
    }.items():
        text = text.replace(old, new)
    metric, other = load(tmp_path, TIR), load(tmp_path, text)
    for name in ("radius", "width", "rated_load", "pressure", "vertical_stiffness", "roughness"):
        assert getattr(other, name) == approx(getattr(metric, name))
    assert uf.tyre(metric, pressure=metric.pressure / 2).shift_stiffness[0] < 0.7 * metric.shift_stiffness[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("PDX1 = 1.1", "PDX1 = 1.1.1", "line 12: PDX1 is '1.1.1'"),
        ("PDX1 = 1.1", "PDX1 1.1", "line 12: cannot read 'PDX1 1.1'"),
        ("PDX1 = 1.1", "PDX1 = 0", "line 12: PDX1 is 0"),
        ("PKX1 = 20", "PKX1 = 20\nPKX1 = 21", "line 14: PKX1 was given another value"),
        ("FNOMIN = 4000", "FNOMIN = -4000", "line 8: FNOMIN"),
        ("FNOMIN = 4000", "", "FNOMIN is missing"),
        ("'meter'", "'furlong'", "line 2: LENGTH: unknown unit"),
        ("PDY1 = 1.0", "PDY1 = 1e6", "line 16: PDY1 is"),
    ],
)
def test_a_broken_file_names_the_line_and_the_key(tmp_path, old, new, message):
    with pytest.raises(uf.InputError, match=f"own.tir.*{re.escape(message)}"):
        load(tmp_path, TIR.replace(old, new))
