"""Times the matrix product of the OpenBLAS that NumPy's wheels carry."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass

from benchmarks.setting import Problem

# OpenBLAS reads its thread count and chooses its kernels when it is loaded.
_SCRIPT = """\
import sys, time, timeit, numpy as np
m, n, k, threads = map(int, sys.argv[2:])
a, b, c = (np.random.rand(*s).astype(sys.argv[1]) for s in ((m, k), (k, n), (m, n)))
clock = time.perf_counter if threads > 1 else time.thread_time
timer = timeit.Timer(lambda: np.matmul(a, b, out=c), timer=clock)
print(min(timer.repeat(repeat=20, number=1)))
"""


@dataclass(frozen=True)
class OpenBlas:
    #: The CPU whose kernels OpenBLAS chose.
    core: str
    seconds: float


def time_product(problem: Problem, threads: int) -> OpenBlas | None:
    """None if NumPy uses another BLAS."""
    sizes = [str(problem.sizes[name]) for name in "mnk"]
    dtype = problem.kernel.arrays["c"].dtype.name
    run = subprocess.run(
        [sys.executable, "-c", _SCRIPT, dtype, *sizes, str(threads)],
        env=os.environ | {"OPENBLAS_NUM_THREADS": str(threads), "OPENBLAS_VERBOSE": "2"},
        capture_output=True,
        text=True,
        check=True,
    )
    core = re.search(r"Core: (\w+)", run.stderr)
    return OpenBlas(core[1], float(run.stdout)) if core else None
