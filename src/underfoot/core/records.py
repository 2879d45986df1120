"""Records that Python and compiled code share, described by a class's annotations.

A *block* holds each field of a record for `LANES` items side by side. `lane(block, i)` is item `i`,
which reads and writes like a plain record. So a loop over lanes is written as scalar code, and
compiles to vector instructions.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

LANES = 32
Records: TypeAlias = NDArray[Any]
T = TypeVar("T")


@cache
def record_type(description: type, lanes: tuple[int, ...] = ()) -> np.dtype[np.void]:
    """The NumPy type with the fields of `description`: a `float` or an `int` each."""
    kinds = {float: np.float64, int: np.int64}
    return np.dtype([(name, kinds[kind], lanes) for name, kind in description.__annotations__.items()], True)


def record(description: type, **values: float) -> Records:
    """An array of one record. Fields that are left out are zero."""
    dtype = record_type(description)
    result = np.array([tuple(values.pop(name, 0) for name in description.__annotations__)], dtype)
    if values:
        raise TypeError(f"{description.__name__} has no field {next(iter(values))}")
    return result


def blocks(description: type, *shape: int) -> Records:
    """Zeroed blocks that start on a cache line, so that no vector load straddles two."""
    dtype = record_type(description, (LANES,))
    size = int(np.prod(shape)) * dtype.itemsize
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(dtype).reshape(shape)


def _lane(_context: Any, block: Any, index: Any) -> Any:
    fields = [
        (name, {"type": field.type.dtype, "offset": field.offset}) for name, field in block.fields.items()
    ]
    item = types.Record(fields, block.size, True)

    def step_along(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        words = builder.bitcast(args[0], context.get_value_type(types.float64).as_pointer())
        return builder.bitcast(builder.gep(words, [args[1]], inbounds=True), context.get_value_type(item))

    return item(block, types.intp), step_along


lane = cast(Callable[[T, int], T], intrinsic(_lane))
