"""What a call costs besides the loops: on tiny arrays, and the first in a new process."""

import os
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np

import polymlir


def _tiny_call(decorate: Callable[[Any], Any]) -> float:
    def add(a: Any, b: Any, c: Any) -> None:
        for i in range(len(a)):
            c[i] = a[i] + b[i]

    scope = {"f": decorate(add), "a": np.ones(4), "b": np.ones(4), "c": np.ones(4)}
    return min(timeit.repeat("f(a, b, c)", repeat=20, number=10_000, globals=scope)) / 10_000


_START = """
import time
import numpy as np
start = time.process_time()
import {package}

@{decorator}
def matmul(a, b, c):
    for i in range(a.shape[0]):
        for j in range(b.shape[1]):
            s = 0.0
            for k in range(a.shape[1]):
                s += a[i, k] * b[k, j]
            c[i, j] = s

matmul(np.ones((4, 4)), np.ones((4, 4)), np.ones((4, 4)))
print(time.process_time() - start)
"""


def _cached_start(decorator: str) -> float:
    """From before the import to the end of the first call, in a new process with a warm cache."""
    with tempfile.TemporaryDirectory() as directory:
        script = Path(directory, "start.py")
        script.write_text(_START.format(package=decorator.split(".")[0], decorator=decorator))
        environment = {**os.environ, "POLYMLIR_CACHE_DIR": directory, "OPENBLAS_NUM_THREADS": "1"}
        runs = [
            subprocess.check_output([sys.executable, script], env=environment) for _ in range(3)
        ]
    return min(map(float, runs[1:]))


def report() -> None:
    ours, theirs = (1e9 * _tiny_call(decorate) for decorate in (polymlir.jit, numba.njit))
    print(f"call on tiny arrays: {ours:.0f} ns, Numba {theirs:.0f} ns")
    ours, theirs = map(_cached_start, ("polymlir.jit", "numba.njit(cache=True)"))
    print(f"start with a warm cache: {ours:.2f} s, Numba {theirs:.2f} s")
