"""Where each car is on its road, what it observes, and whether its episode is over."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from underfoot.core.checks import Floats, Ints
from underfoot.core.jit import kernel, law
from underfoot.core.records import LANES, Records, lane
from underfoot.ground.site import spot_at
from underfoot.laws.curves import clamp
from underfoot.vehicles.route import Waypoint
from underfoot.vehicles.state import Body
from underfoot.vehicles.survey import SITE, TABLES
from underfoot.vehicles.wheels import hub_velocity

AHEAD = np.array([1.0, 3.0, 6.0, 10.0, 16.0, 24.0])  # wheelbases along the road
BOUND = 10.0  # of every observation
SPEED_UNIT = 12.0  # m/s for each root of a metre of wheelbase, so that a model car observes like a real one
SLOW = 0.05  # speed units, under which slip is not magnified any further
BEND_UNIT = 10.0  # wheelbases
STUCK_AFTER = 3.0  # s under throttle without moving
DRIVING, OFF_ROAD, STUCK, FINISHED = range(4)
MOTION = ("speed", "side_speed", "yaw_rate", "rise", "side_rise", "left_edge", "right_edge", "road_cos", "road_sin")
FIRST_WHEEL = len(MOTION)


class Run:
    """One car's road, and its place on it."""

    first: int  # waypoint
    count: int
    closed: int
    length: float  # m
    spacing: float  # m between waypoints
    index: int  # of the waypoint last passed
    lap: int  # times that it has passed the first waypoint
    origin: float  # m along the road at which it began
    progress: float  # m since then
    gain: float  # m in the last step
    outcome: int


def labels(wheels: int) -> tuple[str, ...]:
    slips = [f"{name}_{index}" for index in range(wheels) for name in ("slip_along", "slip_across", "grip_used")]
    road = [f"{name}_{index}" for index in range(len(AHEAD)) for name in ("bearing", "bend", "friction")]
    return (*MOTION, *slips, *road)


@law
def _past(point: Waypoint, body: Body) -> float:
    return (body.x - point.x) * point.cos + (body.y - point.y) * point.sin


@law
def _follow(run: Run, routes: Records, body: Body) -> None:
    """Walk on from the last known waypoint, so that a road which crosses itself offers no short cut."""
    passed, last = run.index, run.count - 1
    for _ in range(run.count):
        following = 0 if passed == last else passed + 1
        if (passed == last and not run.closed) or _past(routes[run.first + following], body) < 0.0:
            break
        passed, run.lap = following, run.lap + (following == 0)
    for _ in range(run.count):
        if (passed == 0 and not run.closed) or _past(routes[run.first + passed], body) >= 0.0:
            break
        passed, run.lap = last if passed == 0 else passed - 1, run.lap - (passed == 0)
    point = routes[run.first + passed]
    along = point.distance + min(_past(point, body) / point.step, 1.0) * run.spacing
    progress = run.lap * run.length + along - run.origin
    run.index, run.gain, run.progress = passed, progress - run.progress, progress


@law
def _outcome(run: Run, body: Body, margin: float, laps: float) -> int:
    if run.progress >= laps * run.length or (not run.closed and run.index == run.count - 1):
        return FINISHED
    if margin < 0.0:
        return OFF_ROAD
    return STUCK if body.stalled_for >= STUCK_AFTER else DRIVING


@kernel("the environment's observations")
def observe(
    cars: Ints, runs: Records, routes: Records, bodies: Records, wheels: Records, corners: Records, links: Ints,
    sites: Records, frictions: Floats, wheelbase: float, off_road: float, laps: float, out: NDArray[Any],
) -> None:  # fmt: skip
    """Move some cars' runs on, and fill in their rows of `out` in the order of `labels`."""
    scale = math.sqrt(wheelbase)
    unit = SPEED_UNIT * scale
    for car in cars:
        block, i, run, row = car // LANES, car % LANES, runs[car], out[car]
        body, site, specs = lane(bodies[block], i), sites[links[car, SITE]], min(block, len(corners) - 1)
        _follow(run, routes, body)
        point = routes[run.first + run.index]
        offset = (body.y - point.y) * point.cos - (body.x - point.x) * point.sin
        left, right = point.left - offset, point.right + offset
        run.outcome = _outcome(run, body, min(left, right) + off_road, laps)
        row[0], row[1], row[2] = body.speed / unit, body.side_speed / unit, body.yaw_rate * scale
        row[3], row[4], row[5], row[6] = body.rise, body.side_rise, left / wheelbase, right / wheelbase
        row[7], row[8] = point.cos * body.cos + point.sin * body.sin, point.sin * body.cos - point.cos * body.sin
        column = FIRST_WHEEL
        for index in range(wheels.shape[1]):
            wheel, corner = lane(wheels[block, index], i), lane(corners[specs, index], i)
            along, across = hub_velocity(body, wheel, corner)
            rim = wheel.spin * corner.radius
            per_speed = 1.0 / max(abs(rim), abs(along), abs(across), SLOW * unit)
            row[column], row[column + 1], row[column + 2] = (rim - along) * per_speed, -across * per_speed, wheel.grip
            column += 3
        stride = wheelbase / run.spacing
        for reach in AHEAD:
            place = run.index + int(reach * stride + 0.5)
            if place >= run.count:
                place = place % run.count if run.closed else run.count - 1
            point = routes[run.first + place]
            row[column] = ((point.y - body.y) * body.cos - (point.x - body.x) * body.sin) / (reach * wheelbase)
            row[column + 1] = point.curvature * BEND_UNIT * wheelbase
            spot = spot_at(site, point.x, point.y, False)
            row[column + 2] = frictions[links[car, TABLES] + spot.surface] * spot.grip
            column += 3
        for column in range(len(row)):
            row[column] = clamp(row[column], -BOUND, BOUND)
