"""The comparison with Numba gives it `prange` on the right loops."""

import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.kernels import KERNELS
from benchmarks.versus_numba.prange import with_prange


@pytest.mark.parametrize(
    ("name", "loops"), [("gemm", 1), ("jacobi-2d", 2 * 3), ("layer-norm", 1), ("seidel-2d", 0)]
)
def test_prange_goes_on_the_outermost_parallel_loops(name, loops):
    kernel, entered = KERNELS[name], []
    function = with_prange(kernel, lambda *bounds: entered.append(bounds) or range(*bounds))
    assert (function is None) == (loops == 0)
    if function:
        function(**kernel.inputs(dict.fromkeys(kernel.size_names, 3)))
    assert len(entered) == loops


@pytest.mark.parametrize("measure", ["speed", "command-line"])
def test_a_kernel_gives_the_same_results_each_way(measure):
    command = [sys.executable, "-m", "benchmarks.versus_numba", "atax", "--size", "cache"]
    done = subprocess.run(
        [*command, "--measure", measure],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.splitlines()[1].startswith("atax")
