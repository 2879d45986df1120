"""The single environment, and the options that both kinds share."""

import copy
import pickle
import runpy

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from helpers import ROOT

import underfoot as uf
from underfoot.gym import RallyEnv

ID = "underfoot/Rally-v0"
DRAWS = {"surfaces": {"asphalt": ["asphalt", "ice"]}, "tyre": ["summer", "studded"], "mass": (1000, 1600)}


def straight(length=60, **options):
    return uf.Ground.from_centre_line([(0, 0), (length, 0)], **options)


def seen(env, observation):
    return dict(zip(env.observation_names, observation.tolist(), strict=True))


def drive(env, policy, steps=4000):
    observation, total = env.reset(seed=0)[0], 0.0
    for _ in range(steps):
        observation, reward, ended, _, info = env.step(policy(seen(env, observation)))
        total += reward
        if ended:
            break
    return total, info


def follow(sees):
    return 1.5 * sees["bearing_1"], 3 * (0.35 - sees["speed"])


@pytest.mark.parametrize("options", [{}, DRAWS | {"track": [1, 2], "random_start": True, "wheels": True}])
def test_gymnasiums_checker_passes_in_silence(options, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    check_env(gym.make(ID, **options).unwrapped)


@pytest.mark.parametrize("vehicle", ["rally", "truck", "rc"])
def test_the_rewards_of_a_lap_add_up_to_its_length(vehicle):
    env = RallyEnv(track=3, vehicle=vehicle, laps=1, random_start=True)
    total, info = drive(env, follow)
    line = env.fleet.grounds[0].centre_line
    assert info["finished"]
    assert total == pytest.approx(np.hypot(*(line - np.roll(line, 1, 0)).T).sum(), rel=0.002)
    assert total == pytest.approx(info["progress"])


def test_an_episode_ends_at_the_end_of_the_road_off_it_or_stuck():
    assert drive(RallyEnv(track=straight()), lambda _: (0, 1))[1]["finished"]
    env = RallyEnv(track=straight(right=4), off_road_margin=2)
    assert drive(env, lambda _: (0.2, 0.3))[1]["off_road"]
    assert 6 < env.fleet.y[0] < 6.6
    assert drive(RallyEnv(track=straight(), vehicle=uf.vehicle(torque=0)), lambda _: (0, 1))[1]["stuck"]


def test_the_time_limit_truncates():
    env = gym.make(ID, max_episode_steps=3)
    env.reset()
    assert [env.step(np.zeros(2, np.float32))[3] for _ in range(3)] == [False, False, True]


def test_it_sees_ice_before_it_gets_there_and_its_wheels_spin():
    ground = straight(200)
    ground.paint([(20, -9), (99, -9), (99, 9), (20, 9)], "ice")
    env = RallyEnv(track=ground)
    sees = seen(env, env.reset()[0])
    assert sees["friction_4"] < 0.3 * sees["friction_0"]
    while env.fleet.x[0] < 30:
        sees = seen(env, env.step((0, 1))[0])
    assert sees["slip_along_2"] == pytest.approx(env.fleet.wheels.slip_ratio[0, 2])
    assert sees["slip_along_2"] > 0.1


def test_each_episode_moves_just_as_a_car_with_what_it_drew():
    env, drawn = RallyEnv(**DRAWS, start_speed=8, random_start=True, wheels=["load"]), set()
    env.reset(seed=1)
    for _ in range(24):
        env.reset()
        told, fleet = env.conditions, env.fleet
        drawn.add((told["surfaces"]["asphalt"], told["tyre"]))
        spec = uf.vehicle("rally", tyre=told["tyre"], mass=told["mass"])
        place = {name: getattr(fleet, name)[0] for name in ("x", "y", "heading", "speed")}
        car = uf.Car(spec, uf.load_ground("rally").copy(told["surfaces"]), **place)
        for pedal in [1.0] * 10 + [-0.5] * 5:
            info = env.step((0.1, pedal))[4]
            car.step(0.05, throttle=max(pedal, 0), brake=max(-pedal, 0), steer=0.1)
        assert (fleet.x[0], fleet.y[0], fleet.speed[0]) == pytest.approx((car.x, car.y, car.speed), abs=1e-9)
        assert info["wheels"]["load"] == pytest.approx(car.wheels.load)
    assert len(drawn) == 4


def test_weather_is_drawn_and_leaves_the_given_ground_alone():
    ground = straight()
    env, frictions = RallyEnv(track=ground, weather=[None, "freezing rain"]), {}
    for seed in range(12):
        sees = seen(env, env.reset(seed=seed)[0])
        frictions[env.conditions["weather"]] = sees["friction_0"]
    assert frictions["freezing rain"] < 0.5 * frictions[None]
    assert ground.surface_at(5, 0) == uf.surface("asphalt")


def test_a_track_comes_from_a_file_or_a_seed(tmp_path):
    (tmp_path / "road.csv").write_text("x,y,right,left\n0,0,4,4\n0,50,4,4\n0,100,4,4\n")
    assert drive(RallyEnv(track=tmp_path / "road.csv"), lambda _: (0, 1))[0] == pytest.approx(100, abs=1)
    first, again, other = (RallyEnv(track=seed).fleet.grounds[0].centre_line for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_bit_for_bit(clone):
    env = RallyEnv(**DRAWS, random_start=True, weather=["shower", None])
    drive(env, follow, 40)
    twin = clone(env)
    for _ in range(2):
        for _ in range(20):
            ours, theirs = env.step((0.1, 1)), twin.step((0.1, 1))
            assert (ours[0].tolist(), *ours[1:]) == (theirs[0].tolist(), *theirs[1:])
        assert np.array_equal(env.reset()[0], twin.reset()[0])


def test_a_frame_shows_the_car_on_its_road_and_the_window_shows_that_frame(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    import pygame

    env, human = (RallyEnv(mode, track=straight()) for mode in ("rgb_array", "human"))
    env.reset(), human.reset()
    pixels = env.render()
    (red, green, _), (verge_red, verge_green, _) = pixels[184, 230].tolist(), pixels[20, 400].tolist()
    assert red > 2 * green
    assert verge_green > verge_red
    assert np.array_equal(pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1), pixels)
    human.close()
    assert not pygame.display.get_init()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"trak": 1}, "'track'"),
        ({"track": "raly"}, "'rally'"),
        ({"track": -1}, "seed"),
        ({"track": []}, "choices"),
        ({"track": uf.Ground()}, "centre line"),
        ({"surfaces": ["ice"]}, "mapping"),
        ({"surfaces": {"steel": "ice"}}, "no track has"),
        ({"weather": "showr"}, "'shower'"),
        ({"weather": [None] * 100, "surfaces": {"asphalt": ["ice"] * 100}}, "limits"),
        ({"tyre": ["wintr"]}, "'winter'"),
        ({"mass": (1400, 1000)}, "lightest"),
        ({"mass": float("nan")}, "mass"),
        ({"dt": 0}, "dt"),
        ({"wheels": ["lod"]}, "'load'"),
        ({"render_mode": "ansi"}, "rgb_array"),
    ],
)
def test_a_bad_option_is_refused(options, said):
    with pytest.raises(uf.InputError, match=said):
        RallyEnv(**options)


@pytest.mark.parametrize("action", [(np.nan, 0), (0, np.inf), (0, 0, 0), 1.0, "left", None])
def test_a_bad_action_is_refused_and_moves_nothing(action):
    env = RallyEnv(start_speed=10)
    with pytest.raises(ResetNeeded):
        env.step((0, 0))
    env.reset()
    with pytest.raises(uf.InputError, match="action"):
        env.step(action)
    assert env.fleet.distance[0] == 0


def test_the_training_example_learns_and_plots(tmp_path):
    example = runpy.run_path(str(ROOT / "examples" / "train.py"))
    _, curve = example["train"](generations=8)
    example["plot"](curve, tmp_path / "learning.png")
    assert curve[-1, 2] > 0.2
    assert curve[-1, 1] > 2 * curve[0, 2]  # the policy has left the best of the random ones behind
    assert (tmp_path / "learning.png").read_bytes().startswith(b"\x89PNG")
