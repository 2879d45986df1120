"""Random controls over random vehicles, stacks, slopes and step sizes, for a long time.

    python benchmarks/soak.py [VEHICLE-MINUTES]

It stops at the first state that is not finite, and at the first car that gains energy with no throttle.
"""

import sys
import tracemalloc

import numpy as np

import underfoot as uf

PRESETS = ("hatchback", "rally", "sports", "offroader", "truck", "rc")
TYRES = ("summer", "all-season", "winter", "studded", "slick", "off-road")
GRAVITY = 9.81
SLACK = 1e-3  # of the kinetic energy, plus that of ten tyre radii of height


def pick(random, choices):
    return choices[random.integers(len(choices))]


def random_vehicle(random, wheels):
    base = uf.vehicle(pick(random, PRESETS), tyre=pick(random, TYRES), wheels=wheels)
    mass, pressure = (each * 2 ** random.uniform(-1, 1) for each in (base.mass, base.tyre.pressure))
    inertias = {"yaw_inertia": 0.25 * mass * base.wheelbase**2, "wheel_inertia": 0.01 * mass * base.tyre.radius**2}
    aids = {name: bool(random.integers(2)) for name in ("abs", "traction_control")}
    layout = {"drive": pick(random, ("front", "rear", "all")), "differential": pick(random, ("open", "limited-slip"))}
    return base.replace(mass=mass, pressure=pressure, **inertias, **aids, **layout)


def random_ground(random):
    layers = [(pick(random, uf.materials()), 10 ** random.uniform(-4, -0.3)) for _ in range(random.integers(3))]
    stack = uf.Surface(pick(random, uf.materials()), layers, random.uniform(-20, 20))
    return uf.Ground(stack if random.random() < 0.9 else uf.Surface.ideal(random.random()), random.normal(0, 0.1, 2))


def energies(fleet, specs):
    """Kinetic energy; and all of it, with height and the tyres' springs."""
    mass, yaw, wheel = np.array([(each.mass, each.yaw_inertia, each.wheel_inertia) for each in specs]).T
    wheels = fleet.wheels
    tyres = [[each.tyre] * 2 + [each.rear_tyre or each.tyre] * (each.wheels - 2) for each in specs]
    along, across = np.array([[tyre.shift_stiffness for tyre in each] for each in tyres]).transpose(2, 0, 1)
    kinetic = (
        mass * (fleet.speed**2 + fleet.side_speed**2) + yaw * fleet.yaw_rate**2 + wheel * (wheels.spin**2).sum(1)
    ) / 2
    springs = (along * wheels.shift_along**2 + across * wheels.shift_across**2).sum(1) / 2
    return kinetic, kinetic + springs + mass * GRAVITY * fleet.z


def soak(vehicle_minutes, seed=0, count=256, minutes=20):
    """Give the greatest gain of energy with no throttle, as a share of the slack."""
    random, worst = np.random.default_rng(seed), -np.inf
    for _ in range(int(np.ceil(vehicle_minutes / count / minutes))):
        wheels = pick(random, (3, 4, 4, 6))
        specs = [random_vehicle(random, wheels) for _ in range(count)]
        fleet = uf.Fleet(specs, [random_ground(random) for _ in specs], heading=random.uniform(0, 7, count))
        floor, time = np.array([each.mass * GRAVITY * each.tyre.radius for each in specs]), 0.0
        while time < 60 * minutes:
            coasts, (kinetic, before) = random.random(count) < 0.4, energies(fleet, specs)
            for dt in 10 ** random.uniform(-3, 0.7, 30):
                throttle, brake, steer, handbrake = random.normal([[0.4], [-0.5], [0], [-1]], 0.6, (4, count))
                fleet.step(dt, throttle * ~coasts, brake, steer, handbrake)
                time += dt
            later, after = energies(fleet, specs)
            assert np.isfinite([after, fleet.x, fleet.y]).all(), "a state is not finite"
            gains = ((after - before) / (SLACK * (np.maximum(kinetic, later) + 10 * floor)))[coasts]
            assert gains.max() < 1, f"{specs[np.flatnonzero(coasts)[gains.argmax()]]} gained energy"
            worst = max(worst, gains.max())
    return worst


if __name__ == "__main__":
    total = float(sys.argv[1]) if sys.argv[1:] else 1e6
    print(f"{total:,.0f} vehicle-minutes; the greatest gain of energy is {soak(total):.2f} of the slack")
    fleet = uf.Fleet("rally", uf.load_ground("rally"), 256)
    tracemalloc.start()
    sizes = []
    for _ in range(2):
        for _ in range(3000):
            fleet.step(0.1, throttle=0.5, steer=0.1)
        sizes.append(tracemalloc.get_traced_memory()[0])
    print(f"Memory grew by {sizes[1] - sizes[0]} bytes over the second 3,000 steps")
