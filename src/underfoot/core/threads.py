"""A pool of threads for kernels, which a forked child replaces with its own."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import Any, cast

import numpy as np
from numba import types
from numba.extending import intrinsic

from underfoot.core import checks
from underfoot.core.checks import Ints
from underfoot.core.jit import law

PATIENCE = 5000  # looks at a counter, some tens of microseconds, before a thread would rather sleep


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def allowed(threads: object) -> int:
    """How many threads to use, given a user's cap or None."""
    return cores() if threads is None else min(checks.whole("threads", threads, 1, 4096), cores())


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(cores(), thread_name_prefix="underfoot")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def race(work: Callable[[Ints, int], bool], workers: int) -> None:
    """Call `work(tickets, worker)` on each, for a kernel that takes its items with `claim` and gives `all_done`.

    The caller is worker 0, and starts at once. It does not wait for a thread to wake: one that is late
    finds nothing left to claim.
    """
    tickets = np.zeros(2, np.int64)
    others, is_done = [_pool().submit(work, tickets, worker) for worker in range(1, workers)], False
    try:
        is_done = work(tickets, 0)
    finally:
        if not is_done:
            wait(others)


def _add(_context: Any, counters: Any, index: Any, amount: Any) -> Any:
    def add_atomically(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        return builder.atomic_rmw("add", builder.gep(data, [args[1]]), args[2], "acq_rel")

    return types.int64(counters, types.intp, types.int64), add_atomically


_fetch_and_add = cast(Callable[[Ints, int, int], int], intrinsic(_add))


@law
def claim(tickets: Ints, done: int) -> int:
    """The next item to take, after the one just `done` (-1 at first).

    `tickets` is two zeros that racing threads share, or empty for a thread that works alone.
    """
    if len(tickets) == 0:
        return done + 1
    _fetch_and_add(tickets, 1, 1 if done >= 0 else 0)
    return _fetch_and_add(tickets, 0, 1)


@law
def all_done(tickets: Ints, count: int) -> bool:
    """Whether every item is finished, after a short wait for those that other threads hold."""
    for _ in range(PATIENCE):  # noqa: SIM110 (Numba has no generators)
        if len(tickets) == 0 or _fetch_and_add(tickets, 1, 0) == count:
            return True
    return False
