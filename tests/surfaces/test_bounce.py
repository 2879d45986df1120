import numpy as np
from pytest import approx

import underfoot as uf

LIVELY = uf.Material("lively", roughness=0.2, hold=1, modulus=2e9, poisson=0, bounce=1)


def test_an_elastic_ball_follows_hertz():
    found = uf.bounce(LIVELY, LIVELY, shape=uf.Ball(0.03), mass=0.1, speed=4)
    stiffness = 4 / 3 * 1e9 * 0.03**0.5
    deepest = (5 * 0.1 * 16 / (4 * stiffness)) ** 0.4
    expected = (1, 4, deepest, stiffness * deepest**1.5, 2.9433 * deepest / 4, 1.4716 * deepest / 4)
    figures = (
        found.restitution,
        found.rebound_speed,
        found.compression,
        found.peak_force,
        found.contact_time,
        found.recovery_time,
    )
    assert figures == approx(expected, rel=0.003)


def test_the_softer_side_sets_the_bounce():
    dead = LIVELY.replace(bounce=0.2, modulus=6e9)
    assert uf.bounce(LIVELY, dead, speed=1e-3).restitution == approx(0.75 * 1 + 0.25 * 0.2, rel=0.003)


def test_restitution_falls_with_speed():
    for ball in ("rubber", "steel"):
        assert (np.diff(uf.bounce(ball, "concrete", speed=[0.5, 2, 8, 30]).restitution) < 0).all()


def test_yielding_ground_swallows_a_bounce_and_a_hard_hit_cracks():
    assert max(uf.bounce("steel", floor, speed=4).restitution for floor in ("sand", "snow", "mud", "lake")) < 0.02
    for floor in ("glass", "ice", "water + 2cm ice"):
        assert uf.bounce("steel", floor, speed=[0.05, 40]).cracked.tolist() == [False, True]


def test_no_everyday_bounce_cracks_anything():
    for ball in ("rubber", "steel", "glass", "wood", "acetal"):
        assert not any(
            uf.bounce(ball, floor, speed=7).cracked for floor in ("concrete", "stone", "wood", "steel", "brass")
        )
