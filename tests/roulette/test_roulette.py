import math

import numpy as np
import pytest
from pytest import approx
from scipy.stats import chisquare

import underfoot as uf


@pytest.mark.parametrize("zeros", [1, 2])
def test_a_level_wheel_is_fair_and_the_ball_leaves_at_the_speed_of_its_slope(zeros):
    wheel = uf.Roulette(zeros)
    spins = wheel.spin(2000, seed=1)
    assert set(spins.pockets) == set(wheel.labels) == {*map(str, range(37)), "0" * zeros}
    assert chisquare(np.unique(spins.pockets, return_counts=True)[1]).pvalue > 0.01
    assert spins.leave_speed == approx(wheel.leave_speed, rel=0.05)


def test_a_slight_tilt_skews_where_the_ball_drops():
    level, tilted = (uf.Roulette(tilt=each).spin(400, seed=2).leave_angle for each in (0, math.radians(0.2)))
    assert abs(np.exp(1j * level).mean()) < 0.15 < 0.4 < abs(np.exp(1j * tilted).mean())


def test_a_seed_gives_the_same_pockets_on_any_threads():
    one, two = (uf.Roulette().spin(150, seed=3, threads=each) for each in (1, 2))
    assert np.array_equal(one.pockets, two.pockets)
    assert np.array_equal(one.time[:7], uf.Roulette().spin(7, seed=3).time)


def test_the_ball_ends_in_the_pocket_that_is_named():
    wheel = uf.Roulette()
    spins = wheel.spin(5, seed=4)
    for index, label in enumerate(spins.pockets):
        end = {name: values[-1] for name, values in wheel.path(spins, index).items()}
        behind = (end["rotor"] - math.atan2(end["y"], end["x"])) % math.tau
        assert (wheel.labels[int(behind / math.tau * 37)], 0.15 < math.hypot(end["x"], end["y"]) < 0.19) == (
            label,
            True,
        )


def test_the_command_counts_and_draws(command):
    found = command("roulette", "--spins", 200, "--seed", 1, "--tilt", "0.2deg", "--json").json
    assert (sum(found["counts"].values()), found["pocket"]) == (
        200,
        uf.Roulette(tilt=math.radians(0.2)).spin(1, 1).pockets[0],
    )
    assert command("roulette", "--zeros", 3).code == 2
