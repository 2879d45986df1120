"""A pool of threads for kernels, which a forked child replaces with its own."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(cores(), thread_name_prefix="underfoot")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def share(work: Callable[[int, slice], object], items: int, workers: int) -> None:
    """Cut `items` into one slice a worker, and call `work(worker, slice)` on each. The caller is worker 0."""
    slices = [slice(items * worker // workers, items * (worker + 1) // workers) for worker in range(workers)]
    others = [_pool().submit(work, worker, slices[worker]) for worker in range(1, workers)]
    try:
        work(0, slices[0])
    finally:
        wait(others)
    for other in others:
        other.result()
