"""What `Car` and `Fleet` share: readouts, resets, snapshots and pickling."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

import numpy as np

from underfoot.core import checks, limits
from underfoot.core.checks import Floats, Ints
from underfoot.core.errors import InputError, shown
from underfoot.ground.ground import Ground, GroundState, as_ground
from underfoot.ground.layout import probe
from underfoot.vehicles.batch import Batch, Columns
from underfoot.vehicles.lookup import vehicle
from underfoot.vehicles.readouts import Wheels
from underfoot.vehicles.roster import Roster, roster
from underfoot.vehicles.vehicle import Vehicle

V = TypeVar("V")

STUCK_AFTER = 1.0  # s under throttle without moving
PLACING = {
    "x": (limits.DISTANCE, "length"),
    "y": (limits.DISTANCE, "length"),
    "heading": (1e9, "angle"),
    "speed": (limits.SPEED, "speed"),
}


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """Cars and their grounds at one moment, for `restore`. It can be used many times, and pickled."""

    _specs: Roster[Vehicle]
    _grounds: Roster[GroundState]
    _body: Columns
    _wheel: Columns


class Traffic(Generic[V]):
    """One car or many. `V` is the type of a readout: a float, or an array with one entry a car."""

    _batch: Batch
    _cars: int | slice  # what picks this object's own out of an array for all the cars

    def _field(self, name: str) -> V:
        raise NotImplementedError

    def _own(self, values: Any) -> Any:
        return values if isinstance(self._cars, slice) else values.item()

    def _adopt(self, batch: Batch) -> None:
        self._batch = batch

    @property
    def x(self) -> V:
        """The centre of mass's place on the map, in m."""
        return self._field("x")

    @property
    def y(self) -> V:
        """The centre of mass's place on the map, in m."""
        return self._field("y")

    @property
    def z(self) -> V:
        """The ground's height under the centre of mass, in m."""
        batch = self._batch
        x, y = batch.read(batch.bodies, "x"), batch.read(batch.bodies, "y")
        linked = batch.link()
        return cast(V, self._own(probe(linked.sites, batch.grounds.which, x, y, with_pits=False).height))

    @property
    def heading(self) -> V:
        """In rad, anticlockwise from x. It counts on through whole turns."""
        return self._field("heading")

    @property
    def pitch(self) -> V:
        """The ground's slope under the car, in rad; positive is nose up."""
        return cast(V, np.arctan(cast(Any, self._field("rise"))))

    @property
    def roll(self) -> V:
        """The ground's slope under the car, in rad; positive is left side up."""
        return cast(V, np.arctan(cast(Any, self._field("side_rise"))))

    @property
    def speed(self) -> V:
        """Forward, with sign, in m/s."""
        return self._field("speed")

    @property
    def side_speed(self) -> V:
        """To the left, in m/s."""
        return self._field("side_speed")

    @property
    def yaw_rate(self) -> V:
        """In rad/s, anticlockwise."""
        return self._field("yaw_rate")

    @property
    def acceleration(self) -> V:
        """Forward, in m/s²."""
        return self._field("acceleration")

    @property
    def side_acceleration(self) -> V:
        """To the left, in m/s²."""
        return self._field("side_acceleration")

    @property
    def distance(self) -> V:
        """Travelled along the ground since the last reset, in m."""
        return self._field("distance")

    @property
    def engine_speed(self) -> V:
        """On the gearbox's side of the clutch, in rad/s."""
        return self._field("engine_speed")

    @property
    def gear(self) -> Any:
        """From 1 up, or -1 in reverse."""
        gears = self._batch.read(self._batch.bodies, "gear")
        return self._own(np.where(gears == 0, -1, gears))

    @property
    def tipping(self) -> Any:
        """Whether a real car would be going over. This one stays down, on its outer wheels."""
        return cast(Any, self._field("tipping")) > 0

    @property
    def stuck(self) -> Any:
        """Whether it has stood still for a second under throttle, with no brake on."""
        return cast(Any, self._field("stalled_for")) >= STUCK_AFTER

    @property
    def broken_through(self) -> Any:
        """Whether a wheel has broken a crust or a sheet of ice, and dropped by a tenth of its radius."""
        _, wheel, corner = self._batch.figures()
        return self._own(((wheel.cracked > 0) & (wheel.sinkage > 0.1 * corner.radius)).any(1))

    @property
    def wheels(self) -> Wheels:
        """Readouts for each wheel."""
        return Wheels(self._batch, self._cars)

    @property
    def marks(self) -> bool:
        """Whether its wheels leave ruts and wear on the ground."""
        return self._batch.marks

    def snapshot(self) -> Snapshot:
        """A copy of the whole state, the ground's included."""
        grounds = self._batch.grounds
        states = Roster(tuple(ground.__getstate__() for ground in grounds.items), grounds.which)
        return Snapshot(self._batch.specs, states, *self._batch.state())

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a snapshot, bit for bit. The ground goes back too, for every car that is on it."""
        batch = self._batch
        if not isinstance(snapshot, Snapshot):
            raise InputError(f"the snapshot is {shown(snapshot)}; give what snapshot() returned.")
        if (shape := snapshot._wheel["spin"].shape) != (batch.count, batch.wheel_count):
            here = f"{batch.count:,} with {batch.wheel_count}"
            raise InputError(f"the snapshot is of {shape[0]:,} cars with {shape[1]} wheels, and here are {here}.")
        grounds = batch.grounds
        if np.array_equal(grounds.which, snapshot._grounds.which):
            for ground, state in zip(grounds.items, snapshot._grounds.items, strict=True):
                ground._restore(state)
        else:
            grounds = Roster(tuple(map(Ground._of, snapshot._grounds.items)), snapshot._grounds.which)
        if snapshot._specs is not batch.specs or grounds is not batch.grounds:
            batch.refit(snapshot._specs, grounds)
        batch.write(np.arange(batch.count), snapshot._body, snapshot._wheel)

    def __getstate__(self) -> tuple[Any, ...]:
        batch = self._batch
        return batch.specs, batch.grounds, batch.marks, batch.most_threads, *batch.state()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._adopt(Batch(*state[:4]))
        self._batch.write(np.arange(self._batch.count), *state[4:])

    def _rosters(self, cars: Ints, spec: Any, ground: Any) -> tuple[Roster[Vehicle], Roster[Ground]]:
        """The rosters, with other specs or grounds for some cars where those are not None."""
        batch = self._batch
        specs, grounds = batch.specs, batch.grounds
        if spec is not None:
            new = roster("spec", spec, len(cars), vehicle)
            if odd := [each for each in new.items if each.wheels != batch.wheel_count]:
                raise InputError(f"the {odd[0]} has {odd[0].wheels} wheels; give a vehicle with {batch.wheel_count}.")
            specs = specs.with_some(cars, new)
        if ground is not None:
            grounds = grounds.with_some(cars, roster("ground", ground, len(cars), as_ground))
        return specs, grounds


def placing(grounds: Roster[Ground], cars: Ints, given: dict[str, Any]) -> dict[str, Floats]:
    """Checked x, y, heading and speed for some cars. What is None comes from their ground's start.

    An array has an entry for every car, or for each of these.
    """
    count, placed = len(grounds.which), {}
    for column, (name, (limit, kind)) in enumerate(PLACING.items()):
        if given[name] is None:
            placed[name] = np.array([(*each.start, 0.0)[column] for each in grounds.items])[grounds.which[cars]]
            continue
        values = checks.array(name, given[name], -limit, limit, kind)
        if values.shape not in ((), (count,), cars.shape):
            raise InputError(f"{name} has the shape {values.shape}; give a number, or one for each of {count:,} cars.")
        placed[name] = values[cars] if values.shape == (count,) else np.broadcast_to(values, cars.shape)
    return placed
