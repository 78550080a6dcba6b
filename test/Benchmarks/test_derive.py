"""The derived forms have the properties that make a comparison fair."""

import pytest

from benchmarks.derive.parse import UnsupportedKernelError, parse
from benchmarks.kernel import Sizes, f64, kernel
from benchmarks.kernels import KERNELS
from benchmarks.operations import arithmetic_bytes
from benchmarks.setting import Problem


def sources(name, is_static=True):
    return Problem(KERNELS[name], KERNELS[name].sizes("large"), is_static).sources


def test_static_form_has_constant_sizes_and_no_aliasing():
    files = sources("gemm")
    assert "%c: memref<1000x1100xf64> {llvm.noalias}" in files[".mlir"]
    assert "scf." not in files[".mlir"]
    assert "double c[restrict 1000][1100]" in files[".c"]


def test_dynamic_form_promises_nothing():
    files = sources("gemm", is_static=False)
    assert "%c: memref<?x?xf64>" in files[".mlir"]
    assert "double c[ni][nj]" in files[".c"]
    for promise in ("affine.", "noalias", "restrict", "1000"):
        assert promise not in "".join(files.values())


@pytest.mark.parametrize(
    ("name", "carried", "buffers"),
    [
        ("matmul-f64", 0, 0),
        ("matmul-iter-arg", 1, 0),
        ("matmul-rank-0", 0, 1),
        ("ludcmp", 4, 0),
    ],
)
def test_accumulators_are_where_the_kernel_says(name, carried, buffers):
    text = sources(name)[".mlir"]
    assert (text.count("iter_args"), text.count("memref.alloca")) == (carried, buffers)


def test_pluto_gets_ascending_loops_affine_subscripts_and_no_branch_on_data():
    assert "j--" in sources("adi")[".c"]
    assert "j--" not in sources("adi")[".scop.c"]
    assert "if (" in sources("viterbi")[".c"]
    assert "if (" not in sources("viterbi")[".scop.c"]
    assert "c[(1100 * i) + j]" in sources("matmul-flat")[".scop.c"]


def test_unsupported_python_is_named_with_its_line():
    @kernel(Sizes((1,), (1,), (1,)), a=f64("n"))
    def spin(n, a):
        while n:
            a[0] = 1.0

    with pytest.raises(UnsupportedKernelError, match=r"test_derive.py:\d+: unsupported: while n"):
        parse(spin)


@pytest.mark.parametrize(
    ("name", "sizes", "expected"),
    [
        # One multiply-add for each instance: `alpha * a[i, k]` can be hoisted.
        ("gemm", {"ni": 2, "nj": 3, "nk": 5}, 8 * (2 * 3 + 2 * 3 * 5)),
        ("trisolv", {"n": 10}, 8 * (45 + 10)),
        ("floyd-warshall", {"n": 3}, 4 * 2 * 27),
    ],
)
def test_operation_count(name, sizes, expected, cache):
    assert arithmetic_bytes(Problem(KERNELS[name], sizes, True), cache) == expected
