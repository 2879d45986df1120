import math
import pickle

import numpy as np
import pytest
from helpers import G, drive, plain_car
from pytest import approx

import underfoot as uf

CORNERS = [(1.3, 0.75), (1.3, -0.75), (-1.3, 0.75), (-1.3, -0.75)]


def test_each_wheel_carries_the_share_of_the_opposite_box():
    boxes = np.outer([1.3 + 0.4, 1.3 - 0.4], [0.75 - 0.2, 0.75 + 0.2]).ravel()
    assert uf.wheel_loads(1200, CORNERS, (0.4, -0.2, 0.5)) == approx(1200 * G * boxes / boxes.sum())


def test_tilt_moves_load_downhill():
    loads = uf.wheel_loads(1200, CORNERS, (0, 0, 0.5), pitch=0.2)
    assert loads[2:].sum() == approx(1200 * G * (math.cos(0.2) / 2 + math.sin(0.2) * 0.5 / 2.6))
    assert np.diff(uf.wheel_loads(1200, CORNERS, (0, 0, 0.5), roll=0.2))[0] > 0


@pytest.mark.parametrize("seed", range(40))
def test_any_layout_balances_with_no_negative_load(seed):
    random = np.random.default_rng(seed)
    wheels = random.normal(size=(random.integers(3, 10), 2))
    centre, pressed = (random.dirichlet(np.full(len(wheels), each)) @ wheels for each in (2, 0.4))
    loads = uf.wheel_loads(100, wheels, (*centre, 1), acceleration=G * (centre - pressed))
    assert loads.min() >= 0
    assert not loads.tipping
    assert (loads.sum(), *(loads @ wheels / loads.sum())) == approx((100 * G, *pressed), abs=1e-7)


def test_tipping_is_reported():
    with pytest.warns(RuntimeWarning, match="tips over"):
        loads = uf.wheel_loads(1200, CORNERS, (0, 0, 1), acceleration=(0, 9))
    assert loads.tipping
    assert loads == approx([0, 600 * G, 0, 600 * G])
    with pytest.raises(uf.InputError, match="one line"):
        uf.wheel_loads(10, [(0, 0), (1, 1), (2, 2)])


def test_a_car_lifts_a_wheel_as_the_function_does_and_says_when_it_would_tip():
    slope = (0.45, 0.55)
    car = drive(uf.Car(plain_car(centre_height=1.1), uf.Ground("ideal 3", slope)), 6, brake=1)
    roll = math.atan(slope[1] * math.cos(car.pitch))
    assert car.wheels.load.min() == approx(0, abs=1e-6)
    assert car.wheels.load == approx(uf.wheel_loads(1200, CORNERS, (0, 0, 1.1), car.pitch, roll), rel=0.01, abs=20)
    assert not car.tipping
    assert drive(uf.Car(plain_car(centre_height=1.6), uf.Ground("ideal 3", slope)), 2, brake=1).tipping


def test_tipping_survives_a_copy():
    with pytest.warns(RuntimeWarning):
        loads = uf.wheel_loads(1200, CORNERS, (0, 0, 2), acceleration=(0, 9))
    assert [each.tipping for each in (loads.copy(), pickle.loads(pickle.dumps(loads)))] == [True, True]
