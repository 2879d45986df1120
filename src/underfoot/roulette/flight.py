"""One spin, from the launch to a pocket.

The ball is stepped in its own frame, which goes round with it. There the track's normals stand still,
so going round costs no energy however long the step.
"""

import math

from underfoot.bodies import impulses
from underfoot.bodies.factors import restitution
from underfoot.bodies.impulses import Mass, arm_of, normal_of, speed_at
from underfoot.core.checks import Floats, Ints
from underfoot.core.constants import GRAVITY
from underfoot.core.jit import kernel, law, stage
from underfoot.core.records import Records
from underfoot.core.threads import all_done, claim
from underfoot.laws.curves import clamp
from underfoot.laws.vectors import Vector, dot, length, plus, scaled
from underfoot.roulette import wheel
from underfoot.roulette.wheel import BALL_MASS, BALL_RADIUS

LONGEST, SHORTEST = 0.005, 2e-4  # s
TOUCHING = 1e-4  # m
STRIDE = 0.6 * BALL_RADIUS  # m that it may go in a step among deflectors and frets
SETTLED_SPEED, SETTLED_TIME = 0.1, 0.2  # m/s against the rotor, far too slow to clear a fret; s
GIVE_UP = 300.0  # s
OUT, STUCK = -1, -2
PATH_STEP = 0.005  # s between the points of a path
_TURNING = 2.5 / (BALL_MASS * BALL_RADIUS**2)
_AXES = (0.0, 1.0, 0.0), (0.0, 0.0, 1.0), (1.0, 0.0, 0.0)


class Spin:
    angle: float  # rad, of the launch
    speed: float  # m/s, anticlockwise
    rotor: float  # rad, of the fret before the zero
    rotor_spin: float  # rad/s
    pocket: int  # clockwise from the zero, or OUT or STUCK
    time: float  # s
    leave_angle: float
    leave_speed: float
    leave_time: float


@law
def _pull(angle: float, tilt: float) -> Vector:
    """Gravity in the ball's frame. The wheel's +x side is the low one."""
    sideways = GRAVITY * math.sin(tilt)
    return (
        (sideways * math.cos(angle), -sideways * math.sin(angle), -GRAVITY * math.cos(tilt))
        if tilt
        else (0.0, 0.0, -GRAVITY)
    )


@stage
def _make(
    touches: Records, count: int, parts: Records, factors: Records, mass: Mass, velocity: Vector, spin: Vector
) -> tuple[int, float, bool]:
    """Bring the touches that are made to the front. Give their count, the time to the next, and whether one hits."""
    made, soonest, is_hit = 0, math.inf, False
    for index in range(count):
        closing = -dot(speed_at(touches[index], arm_of(touches[index]), velocity, spin), normal_of(touches[index]))
        if touches[index].gap > TOUCHING:
            soonest = min(soonest, touches[index].gap / max(closing + 0.03, 1e-9))
            continue
        if made != index:
            touches[made] = touches[index]
        touch = touches[made]
        bounce = restitution(factors[touch.surface].restitution, closing) if closing > 0.08 else 0.0
        touch.target, is_hit = closing * bounce, is_hit or bounce > 0.0
        if parts[made] != touch.patch or made != index or is_hit:  # else last step's impulses are a good first guess
            impulses.release(touch)
        parts[made], touch.patch = touch.patch, made
        impulses.take_factors(touch, factors, mass, velocity, spin, False)
        made += 1
    parts[0 if is_hit else made :] = -1
    return made, soonest, is_hit


@stage
def _fly(
    one: Spin, factors: Records, pockets: int, tilt: float, drag: float, touches: Records, parts: Records, path: Floats
) -> None:
    mass = Mass(1.0 / BALL_MASS, (_TURNING, _TURNING, _TURNING), _AXES, BALL_RADIUS, 0.0)
    radius, height, angle, time, calm = wheel.TRACK_RADIUS, wheel.TRACK_LEVEL, one.angle, 0.0, 0.0
    velocity, spin, noted, is_on_track = (0.0, one.speed, 0.0), (0.0, 0.0, -one.speed / BALL_RADIUS), 0, True
    one.pocket, one.leave_angle, one.leave_speed, one.leave_time, parts[:] = STUCK, angle, one.speed, 0.0, -1
    while time < GIVE_UP:
        rotor, is_low = one.rotor + one.rotor_spin * time, radius < wheel.POCKET_OUTER + 2.0 * BALL_RADIUS
        speed = length((velocity[0], velocity[1] - is_low * one.rotor_spin * radius, velocity[2]))
        is_clear = radius > wheel.DEFLECTOR_AT + 0.035
        step = LONGEST if is_clear else min(LONGEST, STRIDE / (speed + 1e-9))
        margin = (abs(velocity[0]) + abs(velocity[2]) + 0.1 if is_clear else speed + 0.1) * step + TOUCHING
        count = wheel.find_touches(touches, radius, height, angle, rotor, one.rotor_spin, pockets, margin)
        made, soonest, is_hit = _make(touches, count, parts, factors, mass, velocity, spin)
        step = SHORTEST if is_hit else clamp(soonest, min(SHORTEST, step), step)

        turning = velocity[1] / radius
        pull = plus(_pull(angle, tilt), (velocity[1] * turning, 0.0, 0.0), 1.0)
        velocity = plus(scaled(velocity, 1.0 / (1.0 + step * drag * length(velocity))), pull, step)
        outward = spin[0] + step * turning * spin[1]
        spin = outward, spin[1] - step * turning * outward, spin[2]
        if made:
            velocity, spin = impulses.solve(touches, made, mass, velocity, spin, 8, 1e-3)
        moved = radius + step * velocity[0]
        velocity = velocity[0], velocity[1] * radius / moved, velocity[2]
        radius, height, angle, time = (
            moved,
            height + step * velocity[2],
            angle + step * velocity[1] / moved,
            time + step,
        )
        for index in range(made):
            overlap = max(-touches[index].gap, 0.0)
            radius, height = radius + overlap * touches[index].nx, height + overlap * touches[index].nz
            if is_on_track and parts[index] == wheel.WALL and touches[index].push > 0.0:
                one.leave_angle, one.leave_speed, one.leave_time = angle % math.tau, velocity[1], time

        is_on_track &= radius > wheel.TRACK_RADIUS - BALL_RADIUS

        while noted < len(path) and noted * PATH_STEP <= time:
            path[noted, 0], path[noted, 1], path[noted, 2], path[noted, 3] = radius, angle, height, length(velocity)
            noted += 1
        is_down = wheel.POCKET_INNER < radius < wheel.POCKET_OUTER and height < BALL_RADIUS + 0.3 * wheel.FRET_HEIGHT
        calm = calm + step if is_down and speed < SETTLED_SPEED else 0.0
        if calm > SETTLED_TIME:
            one.pocket = int((one.rotor + one.rotor_spin * time - angle) % math.tau / math.tau * pockets) % pockets
            break
        if radius > wheel.RIM or radius < BALL_RADIUS:
            one.pocket = OUT
            break
    one.time = time


@kernel("the roulette wheel")
def fly(
    spins: Records, tickets: Ints, worker: int, factors: Records, pockets: int, tilt: float, drag: float,
    touches: Records, parts: Records, path: Floats,
) -> bool:  # fmt: skip
    """Run each spin. The rows of `path`, if it has any, get radius, angle, height and speed as time goes."""
    index = claim(tickets, worker, len(spins), -1)
    while index < len(spins):
        _fly(spins[index], factors, pockets, tilt, drag, touches, parts, path)
        index = claim(tickets, worker, len(spins), index)
    return all_done(tickets, len(spins))
