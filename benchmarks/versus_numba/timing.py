"""Times several versions of one kernel, by turns and on the same memory."""

import functools
import math
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from benchmarks.call import aligned_copy
from benchmarks.kernel import Argument, Array, Kernel

#: Each version runs at least once, and then until it has had this long.
_SECONDS = 0.3
#: An OpenMP runtime's threads spin for up to this long, and would slow another runtime's.
_SPIN_SECONDS = 0.2

#: Takes the arguments, and returns what to call.
Version = Callable[[Mapping[str, Argument]], Callable[[], float | None]]


class Timing(NamedTuple):
    seconds: float
    #: The arrays after one call.
    arrays: dict[str, Array]


def race(
    kernel: Kernel,
    sizes: Mapping[str, int],
    versions: Sequence[Version],
    threads: int,
    rounds: int = 1,
) -> list[Timing]:
    """The least time of each version.

    A call that needs slow preparation returns its own time. With one thread this reads the
    thread's own clock, which other programs hardly disturb.
    """
    clock = time.thread_time if threads == 1 else time.perf_counter
    inputs = kernel.inputs(sizes)
    arrays = {name: aligned_copy(inputs[name]) for name in kernel.arrays}  # type: ignore[arg-type]
    calls = [version({**inputs, **arrays}) for version in versions]
    timings = [Timing(math.inf, {})] * len(calls)
    for at, call in [*enumerate(calls)] * rounds:
        time.sleep(_SPIN_SECONDS * (threads > 1))
        best, end = timings[at].seconds, time.monotonic() + _SECONDS / rounds
        while True:
            for name, array in arrays.items():
                array[...] = inputs[name]
            start = clock()
            own_time = call()
            best = min(best, own_time or clock() - start)
            if time.monotonic() > end:
                break
        timings[at] = Timing(best, timings[at].arrays or {k: v.copy() for k, v in arrays.items()})
    return timings


def calling(function: Callable[..., None]) -> Version:
    return lambda arguments: functools.partial(function, *arguments.values())
