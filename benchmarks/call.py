"""Calls a built kernel on NumPy arrays, with the clock read in C around the call."""

import ctypes
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from benchmarks.build import Build, support_library
from benchmarks.cache import Cache
from benchmarks.derive.c import C_TYPES
from benchmarks.kernel import Argument, Array
from benchmarks.setting import Problem

_STOPWATCH = """\
double time_{language}(void (*kernel)({types}), void **arguments, clockid_t clock) {{
  struct timespec start, end;
  clock_gettime(clock, &start);
  kernel({values});
  clock_gettime(clock, &end);
  return (end.tv_sec - start.tv_sec) + 1e-9 * (end.tv_nsec - start.tv_nsec);
}}
"""


def _passed(problem: Problem) -> list[str]:
    fixed = problem.sizes if problem.is_static else {}
    return [name for name in problem.kernel.parameters if name not in fixed]


def stopwatch_library(problem: Problem, cache: Cache) -> Path:
    """A library that times a function with the signature of the problem's C or MLIR."""
    parameters = [p for p in problem.program.parameters if p.name in _passed(problem)]
    source = "#include <time.h>\n"
    for language, size_type in (("c", "int"), ("mlir", "long")):
        types, values = [], []
        for position, parameter in enumerate(parameters):
            scalar = C_TYPES[parameter.type]
            stored, passed = ("long", size_type) if parameter.is_size else (scalar, scalar)
            types.append("void *" if parameter.shape else passed)
            values.append(f"*({stored} *)" * (not parameter.shape) + f"arguments[{position}]")
        source += _STOPWATCH.format(
            language=language, types=", ".join(types), values=", ".join(values)
        )
    return support_library(source, cache)


def aligned_copy(array: Array) -> Array:
    """A copy that starts on a cache line."""
    memory = np.empty(array.nbytes + 64, np.uint8)
    start = -memory.ctypes.data % 64
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def _descriptor(array: Array) -> Array:
    strides = (stride // array.itemsize for stride in array.strides)
    return np.array([array.ctypes.data, array.ctypes.data, 0, *array.shape, *strides], np.int64)


def bind(
    problem: Problem, build: Build, stopwatch: Path, arguments: Mapping[str, Argument]
) -> Callable[[], float]:
    """A function that runs the kernel on `arguments` and returns its seconds."""
    is_mlir = build.contender.suffix == ".mlir"
    kernel = ctypes.CDLL(str(build.library))["_mlir_ciface_kernel" if is_mlir else "kernel"]
    timed = ctypes.CDLL(str(stopwatch))["time_mlir" if is_mlir else "time_c"]
    timed.restype = ctypes.c_double
    boxes = [np.asarray(arguments[name]) for name in _passed(problem)]
    if is_mlir:
        boxes = [_descriptor(box) if box.ndim else box for box in boxes]
    # A thread's own clock does not run while another process has its core.
    threaded = build.contender.threads > 1
    clock = time.CLOCK_MONOTONIC if threaded else time.CLOCK_THREAD_CPUTIME_ID

    def call() -> float:
        pointers = (ctypes.c_void_p * len(boxes))(*(box.ctypes.data for box in boxes))
        return float(timed(kernel, pointers, clock))

    return call
