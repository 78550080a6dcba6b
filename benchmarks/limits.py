"""An estimate of the least time that arithmetic units and memory allow for a kernel."""

import ctypes
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.build import support_library
from benchmarks.cache import Cache, digest
from benchmarks.call import aligned_copy
from benchmarks.operations import arithmetic_bytes
from benchmarks.setting import Problem, Setting


@dataclass(frozen=True)
class Limit:
    kind: str
    seconds: float


def _best_rate(work: Callable[[], int]) -> float:
    rates = []
    for _ in range(10):
        start = time.thread_time()
        amount = work()
        rates.append(amount / (time.thread_time() - start))
    return max(rates)


class Machine:
    """One core's rates, multiplied by the number of threads."""

    def __init__(self, setting: Setting, cache: Cache, reuse: bool) -> None:
        self.setting, self.cache, self.reuse = setting, cache, reuse
        source = Path(__file__).with_suffix(".c").read_text()
        flags = f"-march={setting.cpu}", "-mprefer-vector-width=512"
        self.path = support_library(source, cache, *flags)
        self.library = ctypes.CDLL(str(self.path))
        self.library.multiplyAdd.restype = self.library.readMemory.restype = ctypes.c_size_t
        steps = ctypes.c_size_t(1_000_000)
        self.arithmetic_rate = self._rate(
            0, lambda: _best_rate(lambda: self.library.multiplyAdd(steps))
        )

    @property
    def peak_gflops(self) -> float:
        """In f64, with a multiply-add as two operations."""
        return self.arithmetic_rate / 8 * 2 / 1e9

    def _rate(self, footprint: int, measure: Callable[[], float]) -> float:
        key = digest(self.path.parent.name, footprint)
        rate: float | None = self.cache.recall("rate", key) if self.reuse else None
        if rate is None:
            rate = measure()
            self.cache.remember("rate", key, rate)
        return rate * self.setting.threads

    def _read_rate(self, footprint: int) -> float:
        data = aligned_copy(np.zeros(footprint, np.uint8))
        sizes = map(ctypes.c_size_t, (data.ctypes.data, footprint, 1 + (8 << 20) // footprint))
        arguments = tuple(sizes)
        return _best_rate(lambda: self.library.readMemory(*arguments))

    def limit(self, problem: Problem) -> Limit:
        arrays = problem.kernel.arrays.values()
        total = sum(math.prod(a.extents(problem.sizes)) * a.dtype.itemsize for a in arrays)
        touched = int(total * problem.kernel.traits.touched)
        # The footprint decides which level of cache the data comes from.
        footprint = max(touched, 4096)
        reading = touched / self._rate(footprint, lambda: self._read_rate(footprint))
        computing = arithmetic_bytes(problem, self.cache) / self.arithmetic_rate
        return Limit("memory", reading) if reading > computing else Limit("arithmetic", computing)
