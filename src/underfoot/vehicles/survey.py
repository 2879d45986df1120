"""The stages that look things up, one car at a time: controls, gears, and the ground under each wheel."""

from underfoot.core.checks import Floats, Ints
from underfoot.core.jit import law
from underfoot.core.records import Records, lane, mix
from underfoot.ground.site import relief_at, spot_at
from underfoot.laws.curves import between, clamp
from underfoot.vehicles.state import Body, Chassis, Corner, Work

# The columns of a car's links: its place among the controls, its site, its gear ratios, and where
# the list of its front and its rear tyre's tables starts.
CAR, SITE, RATIOS, TABLES = 0, 1, 2, 3
LINKS = 5

LAZY_SHIFT, EAGER_SHIFT = 0.5, 0.95  # of the redline, off the throttle and at full throttle
SHIFT_GAP = 0.8  # of the shift speed, to which a lower gear must bring the engine
WHEELSPIN_IGNORED = 1.35  # of the ground speed, beyond which spinning wheels earn no higher gear
STEEPEST = 100.0


@law
def take_controls(work: Work, links: Ints, controls: Floats, first: int, last: int) -> None:
    for i in range(first, last):
        car, now = links[i, CAR], lane(work, i)
        now.throttle, now.brake = clamp(controls[0, car], -1.0, 1.0), clamp(controls[1, car], 0.0, 1.0)
        now.steer, now.handbrake = clamp(controls[2, car], -1.0, 1.0), clamp(controls[3, car], 0.0, 1.0)


@law
def _shift(body: Body, chassis: Chassis, work: Work, ratios: Floats) -> None:
    spin = min(abs(work.driven_spin), WHEELSPIN_IGNORED * abs(body.speed) / chassis.driven_radius)
    point = chassis.redline * between(LAZY_SHIFT, EAGER_SHIFT, work.throttle)
    gear = 0 if work.throttle < 0.0 or (work.throttle == 0.0 and body.gear == 0) else max(body.gear, 1)
    while gear > 0 and ratios[gear + 1] > 0.0 and spin * ratios[gear] > point:
        gear += 1
    while gear > 1 and spin * ratios[gear - 1] < SHIFT_GAP * point:
        gear -= 1
    body.gear, work.ratio = gear, ratios[gear]


@law
def wheel_place(body: Body, corner: Corner) -> tuple[float, float]:
    return (body.x + body.cos * corner.x - body.sin * corner.y, body.y + body.sin * corner.x + body.cos * corner.y)


@law
def read_slope_and_shift(
    bodies: Body, chassis: Chassis, corners: Records, work: Work, links: Ints, ratios: Floats, sites: Records,
    first: int, last: int,
) -> None:  # fmt: skip
    for i in range(first, last):
        body, site = lane(bodies, i), sites[links[i, SITE]]
        rise, side_rise = (
            body.cos * site.slope_x + body.sin * site.slope_y,
            body.cos * site.slope_y - body.sin * site.slope_x,
        )
        if site.height_rows:
            for index in range(len(corners)):
                corner = lane(corners[index], i)
                x, y = wheel_place(body, corner)
                height = relief_at(site, x, y)
                rise, side_rise = rise + corner.fit_x * height, side_rise + corner.fit_y * height
        body.rise, body.side_rise = clamp(rise, -STEEPEST, STEEPEST), clamp(side_rise, -STEEPEST, STEEPEST)
        _shift(body, lane(chassis, i), lane(work, i), ratios[links[i, RATIOS]])


@law
def read_ground(
    bodies: Body, wheels: Records, corners: Records, efforts: Records, footings: Records, links: Ints,
    sites: Records, starts: Ints, rows: Records, first: int, last: int,
) -> bool:  # fmt: skip
    """Find each wheel's footing at its load. Say whether any is in something that drags."""
    drags = False
    for i in range(first, last):
        body, site = lane(bodies, i), sites[links[i, SITE]]
        for index in range(len(wheels)):
            wheel, effort, footing = lane(wheels[index], i), lane(efforts[index], i), lane(footings[index], i)
            x, y = wheel_place(body, lane(corners[index], i))
            spot = spot_at(site, x, y, True)
            table, load = links[i, TABLES + (index > 1)] + spot.surface, max(wheel.pressed, spot.broken_by)
            row = wheel.row if starts[table] <= wheel.row < starts[table + 1] else starts[table]
            while load < rows[row].load:
                row -= 1
            while load >= rows[row + 1].load:
                row += 1
            mix(footing, rows[row].footing, rows[row + 1].footing, (load - rows[row].load) * rows[row].pace)
            wheel.row, effort.rut, effort.worn = row, spot.rut, spot.grip
            drags |= footing.sinkage + footing.wading + wheel.sinkage + wheel.drag + spot.rut > 0.0
    return drags
