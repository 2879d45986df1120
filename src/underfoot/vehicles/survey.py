"""The stages that look things up, one car at a time: controls, gears, and the ground under each wheel."""

from underfoot.core.checks import Floats, Ints
from underfoot.core.jit import law, stage
from underfoot.core.records import Records, lane, mix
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


@stage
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


@stage
def find_spots(
    bodies: Body, wheels: Wheel, corners: Corner, efforts: Effort, axle: int, links: Ints, sites: Records, first: int,
    last: int,
) -> None:  # fmt: skip
    """Find what one wheel of each car is on. This and the next two are apart so that many cars' loads overlap."""
    for i in range(first, last):
        effort = lane(efforts, i)
        x, y = wheel_place(lane(bodies, i), lane(corners, i))
        spot = spot_at(sites[links[i, SITE]], x, y, True)
        effort.table, effort.rut, effort.worn = links[i, TABLES + axle] + spot.surface, spot.rut, spot.grip
        effort.load = max(lane(wheels, i).pressed, spot.broken_by)


@stage
def find_rows(wheels: Wheel, efforts: Effort, starts: Ints, rows: Records, first: int, last: int) -> None:
    for i in range(first, last):
        wheel, table, load = lane(wheels, i), lane(efforts, i).table, lane(efforts, i).load
        row = wheel.row if (starts[table] <= wheel.row) & (wheel.row < starts[table + 1]) else starts[table]
        row += (load >= rows[row + 1].load) - (load < rows[row].load)  # most moves are by one, and need no branch
        while load < rows[row].load:
            row -= 1
        while load >= rows[row + 1].load:
            row += 1
        wheel.row = row


@stage
def read_footings(wheels: Wheel, efforts: Effort, footings: Footing, rows: Records, first: int, last: int) -> bool:
    """Say whether any of these wheels is in something that drags."""
    dragging = 0.0
    for i in range(first, last):
        wheel, effort, footing = lane(wheels, i), lane(efforts, i), lane(footings, i)
        row = rows[wheel.row]
        mix(footing, row.footing, rows[wheel.row + 1].footing, (effort.load - row.load) * row.pace)
        dragging += footing.sinkage + footing.wading + wheel.sinkage + wheel.drag + effort.rut
    return dragging > 0.0
