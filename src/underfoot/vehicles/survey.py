"""The stages that look things up, one car at a time: controls, gears, and the ground under each wheel."""

from underfoot.core.checks import Floats, Ints
from underfoot.core.jit import law, stage
from underfoot.core.records import MIXED, Records, lane, mix, unsigned
from underfoot.ground.site import relief_at, spot_at
from underfoot.laws.curves import between, clamp
from underfoot.laws.footing import Footing
from underfoot.vehicles.state import Body, Chassis, Corner, Effort, Wheel, Work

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
        car, now = links[unsigned(i), CAR], lane(work, i)
        now.throttle, now.brake = clamp(controls[0, car], -1.0, 1.0), clamp(controls[1, car], 0.0, 1.0)
        now.steer, now.handbrake = clamp(controls[2, car], -1.0, 1.0), clamp(controls[3, car], 0.0, 1.0)


@law
def _shift(body: Body, chassis: Chassis, work: Work, ratios: Floats) -> None:
    spin = min(abs(work.driven_spin), WHEELSPIN_IGNORED * abs(body.speed) / chassis.driven_radius)
    point = chassis.redline * between(LAZY_SHIFT, EAGER_SHIFT, work.throttle)
    gear = 0 if work.throttle < 0.0 or (work.throttle == 0.0 and body.gear == 0) else max(body.gear, 1)
    while gear > 1 and ratios[gear] == 0.0:  # of an earlier spec
        gear -= 1
    while gear > 0 and ratios[gear + 1] > 0.0 and spin * ratios[gear] > point:
        gear += 1
    while gear > 1 and spin * ratios[gear - 1] < SHIFT_GAP * point:
        gear -= 1
    body.gear, work.ratio = gear, ratios[gear]


@law
def wheel_place(body: Body, corner: Corner) -> tuple[float, float]:
    return (body.x + body.cos * corner.x - body.sin * corner.y, body.y + body.sin * corner.x + body.cos * corner.y)


@stage
def shift_gears(bodies: Body, chassis: Chassis, work: Work, links: Ints, ratios: Floats, first: int, last: int) -> None:
    for i in range(first, last):
        _shift(lane(bodies, i), lane(chassis, i), lane(work, i), ratios[links[unsigned(i), RATIOS]])


@stage
def read_ground(
    bodies: Body, corners: Records, efforts: Records, links: Ints, sites: Records, first: int, last: int
) -> None:
    """Find what each wheel is on, and the slope of the plane through the wheels."""
    for i in range(first, last):
        body, site = lane(bodies, i), sites[links[unsigned(i), SITE]]
        rise = body.cos * site.slope_x + body.sin * site.slope_y
        side_rise = body.cos * site.slope_y - body.sin * site.slope_x
        for w in range(len(corners)):
            corner, effort = lane(corners[w], i), lane(efforts[w], i)
            x, y = effort.x, effort.y
            if site.height_rows:
                height = relief_at(site, x, y)
                rise, side_rise = rise + corner.fit_x * height, side_rise + corner.fit_y * height
            spot = spot_at(site, x, y, True)
            effort.table = links[unsigned(i), TABLES + (w > 1)] + spot.surface
            effort.rut, effort.worn, effort.broken_by = spot.rut, spot.grip, spot.broken_by
        body.rise, body.side_rise = clamp(rise, -STEEPEST, STEEPEST), clamp(side_rise, -STEEPEST, STEEPEST)


@stage
def find_rows(wheels: Wheel, efforts: Effort, starts: Ints, rows: Records, first: int, last: int) -> None:
    for i in range(first, last):
        wheel, effort = lane(wheels, i), lane(efforts, i)
        load = max(wheel.pressed, effort.broken_by)
        start, end = starts[unsigned(effort.table)], starts[unsigned(effort.table + 1)]
        row = wheel.row if (start <= wheel.row) & (wheel.row < end) else start
        # Most moves are by one, and need no branch.
        row += (load >= rows[unsigned(row + 1)].load) - (load < rows[unsigned(row)].load)
        while load < rows[unsigned(row)].load:
            row -= 1
        while load >= rows[unsigned(row + 1)].load:
            row += 1
        wheel.row, effort.share = row, (load - rows[unsigned(row)].load) * rows[unsigned(row)].pace


@stage
def read_footings(wheels: Wheel, efforts: Effort, footings: Footing, rows: Records, first: int, last: int) -> None:
    """Lanes are filled in whole fours. Those that are not ours get a neighbour's footing, which nothing reads."""

    def place(i: int) -> tuple[int, float]:
        own = min(max(i, first), last - 1)
        return lane(wheels, own).row, lane(efforts, own).share

    for i in range(first - first % MIXED, last, MIXED):
        mix(lane(footings, i), rows, (place(i), place(i + 1), place(i + 2), place(i + 3)))
