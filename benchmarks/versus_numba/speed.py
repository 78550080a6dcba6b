"""The kernels, and their first calls, under `polymlir.jit` and under Numba."""

import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any

import numba
import numpy as np

import polymlir
from benchmarks.kernel import Kernel
from benchmarks.versus_numba.prange import with_prange
from benchmarks.versus_numba.timing import Timing, calling, race

njit: Callable[..., Any] = numba.njit


def _warm_up() -> None:
    """Pays for what each compiler does once in a process."""

    def clear(a: Any) -> None:
        for i in range(len(a)):
            a[i] = 0

    for function in (polymlir.jit(cache=False)(clear), njit(clear)):
        function(np.ones(4))


def _first_call(function: Callable[..., Any], kernel: Kernel, size_class: str) -> float:
    small = kernel.inputs({name: min(n, 8) for name, n in kernel.sizes(size_class).items()})
    start = time.thread_time()
    function(*small.values())
    return time.thread_time() - start


def _agree(kernel: Kernel, ours: Timing, theirs: Timing) -> bool:
    """By tolerance, since Numba computes in float64 where NumPy 2 stays in float32."""
    for name, spec in kernel.arrays.items():
        x, y = ((spec.stable or np.asarray)(timing.arrays[name]) for timing in (ours, theirs))
        if not np.allclose(x, y, rtol=0, atol=1e-3 * np.abs(y.astype(float)).max()):
            return False
    return True


def report(kernels: Sequence[Kernel], size_class: str, threads: int) -> list[str]:
    """Prints a table, and returns the kernels whose results differ."""
    numba.set_num_threads(threads)
    _warm_up()
    print(f"{'':22}{'ms':>10}{'Numba, ms':>12}{'speed-up':>10}{'compiling, s':>14}{'Numba, s':>10}")
    speed_ups, compile_ratios, wrong = {}, [], []
    for kernel in kernels:
        functions = [
            polymlir.jit(parallel=threads > 1, cache=False)(kernel.function),
            njit(kernel.function),
        ]
        if threads > 1 and (threaded := with_prange(kernel, numba.prange)):
            functions.append(njit(threaded, parallel=True))
        compiling = [_first_call(function, kernel, size_class) for function in functions]
        ours, *theirs = race(kernel, kernel.sizes(size_class), [*map(calling, functions)], threads)
        best = min(timing.seconds for timing in theirs)
        speed_ups[kernel.name] = best / ours.seconds
        compile_ratios.append(compiling[0] / compiling[1])
        if not all(_agree(kernel, ours, timing) for timing in theirs):
            wrong.append(kernel.name)
        print(
            f"{kernel.name:22}{1e3 * ours.seconds:10.3f}{1e3 * best:12.3f}"
            f"{speed_ups[kernel.name]:10.2f}{compiling[0]:14.2f}{compiling[1]:10.2f}",
            flush=True,
        )
    worst = min(speed_ups, key=speed_ups.__getitem__)
    print(f"geometric mean of the speed-ups: {statistics.geometric_mean(speed_ups.values()):.2f}")
    print(f"worst: {worst}, {speed_ups[worst]:.2f}")
    print(f"first call, median over serial Numba's: {statistics.median(compile_ratios):.2f}")
    return wrong
