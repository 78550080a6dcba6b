"""Each derived form of each kernel computes what its Python function does."""

import copy
import inspect
from pathlib import Path

import pytest

from benchmarks import contenders
from benchmarks.build import build
from benchmarks.call import bind, stopwatch_library
from benchmarks.check import CLOSE, EXACT, check
from benchmarks.contenders import CLANG, LIBRARY, Contender
from benchmarks.derive.tree import written_arrays
from benchmarks.kernel import SIZE_CLASSES
from benchmarks.kernels import KERNELS
from benchmarks.setting import Problem

# NumPy's versions of these differ from the C library's in the last place.
CALLS_LIBM = {"bilateral", "monte-carlo", "attention", "deriche", "kernel-density"}
SMALL_SIZES = {
    "opening": (9, 10, 2),
    "separable-blur": (7, 9, 2),
    "template-match": (8, 9, 3),
    "conv-relu": (2, 3, 4, 5),
    "quantised-dense": (3, 4, 50),
}


def unoptimised_c(suffix):
    flags = ("-ffp-contract=off", "-w", "-shared", "-fPIC", "-lm", "-o", LIBRARY)
    return Contender("c", suffix, ((CLANG, f"kernel{suffix}", *flags),))


def unoptimised_mlir():
    *lower, back_end = contenders.stock("native").commands
    return Contender("mlir", ".mlir", (*lower, (*back_end, "-O0")))


@pytest.mark.parametrize("is_static", [True, False], ids=["static", "dynamic"])
@pytest.mark.parametrize("name", KERNELS)
def test_derived_forms_agree_with_python(name, is_static, cache, tmp_path):
    kernel = KERNELS[name]
    values = SMALL_SIZES.get(name, (7, 9, 8, 6, 5))
    problem = Problem(kernel, dict(zip(kernel.size_names, values, strict=False)), is_static)
    inputs = kernel.inputs(problem.sizes)
    expected = copy.deepcopy(inputs)
    kernel.function(**expected)
    changed = {k for k in kernel.arrays if (inputs[k] != expected[k]).any()}
    assert changed == written_arrays(problem.program.body)

    stopwatch = stopwatch_library(problem, cache)
    for contender in (
        unoptimised_mlir(),
        unoptimised_c(".c"),
        unoptimised_c(".scop.c"),
    ):
        built = build(contender, problem.sources[contender.suffix], tmp_path / contender.suffix)
        assert built.cost.error is None
        actual = copy.deepcopy(inputs)
        bind(problem, built, stopwatch, actual)()
        verdict = check(kernel, actual, expected, exact=name not in CALLS_LIBM)
        assert verdict in (EXACT, CLOSE), contender.suffix


@pytest.mark.parametrize("name", KERNELS)
def test_every_size_class_gives_every_array_a_shape(name):
    kernel = KERNELS[name]
    for size_class in SIZE_CLASSES:
        for spec in kernel.arrays.values():
            assert min(spec.extents(kernel.sizes(size_class))) > 0


def test_a_third_of_the_new_kernels_is_set_aside():
    suites = [kernel.suite for kernel in KERNELS.values()]
    assert [suites.count(s) for s in ("polybench", "new", "set-aside")] == [30, 16, 8]


def test_the_documented_example_is_a_real_kernel():
    page = (Path(__file__).parents[2] / "docs/benchmarks.md").read_text()
    assert inspect.getsource(KERNELS["fir"].function) in page
