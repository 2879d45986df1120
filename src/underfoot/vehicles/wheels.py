"""Between a wheel and the ground: grip for the glance, and the tyre's force in each substep."""

from underfoot.core.constants import TINY
from underfoot.core.jit import law
from underfoot.laws import films, motion, tread
from underfoot.laws.curves import FRICTION_FLOOR, between, clamp, reach
from underfoot.laws.footing import Footing
from underfoot.vehicles.drivetrain import hub
from underfoot.vehicles.state import Body, Chassis, Corner, Effort, Wheel, Work

RECOVERY = 0.3  # m of travel in which the ground forgets a higher load
BROKEN_RECOVERY = 0.05  # of that pace, while the wheel is in broken ground


@law
def hub_velocity(body: Body, wheel: Wheel, corner: Corner) -> tuple[float, float]:
    """Along and across the wheel."""
    x, y = body.speed - body.yaw_rate * corner.y, body.side_speed + body.yaw_rate * corner.x
    return wheel.cos * x + wheel.sin * y, wheel.cos * y - wheel.sin * x


@law
def skidding(wheel: Wheel, corner: Corner, speed: float) -> float:
    """0 for a wheel that rolls or spins, and 1 for one that is locked or slides sideways."""
    return clamp(1.0 - abs(wheel.spin) * corner.radius / (speed + TINY), 0.0, 1.0)


@law
def take_grip(body: Body, wheel: Wheel, corner: Corner, footing: Footing, effort: Effort, span: float) -> float:
    """Finish the footing for this speed and load. Give the slip at the peak."""
    along, across = hub_velocity(body, wheel, corner)
    speed = reach(along, across, 0.0)
    peak, sliding = motion.speed_factors(footing, speed, skidding(wheel, corner, speed))
    peak, sliding = peak * effort.worn, sliding * effort.worn
    slip_x = tread.peak_slip(peak * footing.peak, footing.give)
    slip_y = tread.peak_slip(peak * footing.peak_across, footing.give_across)
    effort.peak_x = max(wheel.load * peak * footing.peak, FRICTION_FLOOR)
    effort.peak_y = max(wheel.load * peak * footing.peak_across, FRICTION_FLOOR)
    effort.sliding_x = max(wheel.load * sliding * footing.sliding, FRICTION_FLOOR)
    effort.sliding_y = max(wheel.load * sliding * footing.sliding_across, FRICTION_FLOOR)
    effort.per_peak_x, effort.per_peak_y = 1.0 / slip_x, 1.0 / slip_y
    effort.give_x, effort.give_y = 0.5 * slip_x / effort.peak_x, 0.5 * slip_y / effort.peak_y
    effort.brake = (footing.rolling_roughness + footing.flexing) * wheel.load * corner.radius
    wheel.aquaplaning, wheel.cracked = films.lift(speed, footing.planing_pace), footing.cracked
    forgetting = min(speed * span * (1.0 / RECOVERY), 1.0) * between(1.0, BROKEN_RECOVERY, footing.cracked)
    wheel.pressed = wheel.load + (wheel.pressed - wheel.load) * (1.0 - forgetting)
    return slip_x


@law
def push_body(work: Work, wheel: Wheel, corner: Corner, along: float, across: float) -> None:
    x, y = wheel.cos * along - wheel.sin * across, wheel.sin * along + wheel.cos * across
    work.force_x += x
    work.force_y += y
    work.torque += corner.x * y - corner.y * x


@law
def roll(body: Body, chassis: Chassis, wheel: Wheel, corner: Corner, work: Work, effort: Effort, step: float) -> None:
    """One substep of the tyre of `laws.tread`, and of the wheel's spin."""
    along, across = hub_velocity(body, wheel, corner)
    rolling, sliding = abs(along), wheel.spin * corner.radius - along
    slip_speed, per_speed = reach(sliding, across, corner.bulge), 1.0 / (rolling + tread.STICKING_SPEED)
    progress = reach(sliding * effort.per_peak_x, across * effort.per_peak_y, corner.bulge) * per_speed
    past = tread.past_peak(progress, slip_speed * per_speed, corner.sliding_slip)
    per_limit_x = 1.0 / between(effort.peak_x, effort.sliding_x, past)
    per_limit_y = 1.0 / between(effort.peak_y, effort.sliding_y, past)

    # The tread gives as the curve says, or as sliding does once that is more.
    creeping, slipping = rolling * tread.softening(progress), slip_speed - tread.STICKING_SPEED
    window = step + chassis.damping_time
    x = tread.spring(wheel.held_x, corner.stiffness_x * window, max(creeping * effort.give_x, slipping * per_limit_x))
    y = tread.spring(wheel.held_y, corner.stiffness_y * window, max(creeping * effort.give_y, slipping * per_limit_y))

    # Spin is solved implicitly as if the tread held, then again with the force that it can give.
    gain = step * corner.mobility
    eased = 1.0 / (1.0 + gain * corner.radius * corner.radius * x.damping)
    coasting = (wheel.spin - gain * corner.radius * (x.held - x.damping * along)) * eased
    gripping = hub(coasting, gain * eased, along, corner, work, effort)
    force_x, force_y = x.held + x.damping * (gripping * corner.radius - along), y.held - y.damping * across
    demand = reach(force_x * per_limit_x, force_y * per_limit_y, corner.bulge)
    scale = 1.0 / max(demand, 1.0)
    force_x, force_y = force_x * scale, force_y * scale
    wheel.spin = hub(wheel.spin - gain * corner.radius * force_x, gain, along, corner, work, effort)

    taken = step / window
    wheel.held_x, wheel.held_y = between(wheel.held_x, force_x, taken), between(wheel.held_y, force_y, taken)
    wheel.force_x, wheel.force_y, wheel.grip = force_x, force_y, min(demand, 1.0)
    push_body(work, wheel, corner, force_x, force_y)
