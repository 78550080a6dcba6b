"""Common ways to write loops reach the optimiser whole, and run its version of them."""

import numba
import numpy as np
import pytest

import polymlir
from python_oracle import agree, define, numbers

BODIES = {
    "temporary": "row = a[i] * 2; b[i] = row + row[::-1]",
    "scratch": "row = np.zeros(n); row[1:] = a[i, 1:]; b[i] += row",
    "shifted": "a[i, 1:-1] += a[i, 2:] + a[i - 1, :-2]",
    "shifted both ways": "a[i, 1:-1] = a[i, 2:] + a[i, :-2]",
    "halo": "b[i, k:-k] = a[i, k:-k] + a[i, -k]",
    "column": "b[:i] += a[:i] * column[i] + column.T",
    "mask": "b[i, a[i] > 0] = 0",
    "check": "if i >= len(a): raise ValueError('too short')\n        b[i] = a[i]",
    "indices": "for p, q in np.ndindex(2, n): b[i, q] += a[i - p, q]",
    "periodic": "for j in range(n): b[i, j] = a[i - 2, (j + 2) % n] + a[(i + 1) % n, (j - 1) % n]",
    "remainder": "for j in range(n): b[i, j] = j % k + (j - 3) // 4",
    "list": "for d in [-1, 0]: b[i] += a[i + d]",
}


def took_the_checked_version(function, *arguments):
    """Runs the function's MLIR with a failing assertion before each loop that is to be skipped."""
    lines = str(function.ir(*arguments)).splitlines()
    trap = '%never{0} = arith.constant false\ncf.assert %never{0}, "checked"'
    ends = [n for n, line in enumerate(lines) if "polymlir.skip" in line]
    for n in ends:
        lines[n] += "\n" + trap.format(n)
    try:
        polymlir.compile("\n".join(lines), parallel=False).kernel(*arguments)
    except AssertionError:
        return True
    return False


@pytest.mark.parametrize("name", BODIES)
def test_the_loop_is_raised(name):
    source = f"def f(a, b, column, n, k):\n    for i in numba.prange(1, n):\n        {BODIES[name]}"
    function = polymlir.jit(define(source, numba=numba), parallel=False)
    arguments = numbers(20, 20), numbers(20, 20, seed=1), numbers(20, 1), 20, 2
    assert agree(function, *arguments) is None
    report = str(function.explain(*arguments))
    assert "not raised" not in report
    assert "in each iteration" not in report
    assert not took_the_checked_version(function, *arguments)


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_an_index_from_memory_is_checked_outside_the_loop_that_keeps_it(dtype):
    @polymlir.jit(parallel=False)
    def f(a, b, shift, n, k):
        for i in range(len(a)):
            for j in range(n):
                if shift[i] <= j:
                    b[i, j] = a[i, j - shift[i]] + a[i, k + j - 1]

    a, b, shift = numbers(3, 20), numbers(3, 20, seed=1), np.array([0, 7, 99], dtype)
    assert "in each iteration" not in str(f.explain(a, b, shift, 20, dtype(1)))
    assert not took_the_checked_version(f, a, b, shift, 20, dtype(1))
    least = np.iinfo(dtype).min
    for shifts in ([0, 7, 99], [1, -1, 1], [1, least, 1], [1], []):
        for n, k in ((20, 1), (0, 1), (5, -3), (5, least)):
            agree(f, a, b, np.array(shifts, dtype), n, dtype(k))


def test_an_index_that_the_loop_changes_is_loaded_anew():
    @polymlir.jit
    def f(a, place, other):
        for i in range(len(place)):
            for j in range(3):
                a[place[i]] += j
                other[i] += 1

    @polymlir.jit
    def g(a, place):
        f(a, place, place)

    place = np.arange(4)
    agree(f, numbers(9), place, place)
    agree(g, numbers(9), place)


def test_an_index_that_wraps_takes_the_checked_version():
    function = polymlir.jit(define("def f(a, k):\n    for i in range(9): a[i + k] += 1"))
    assert not took_the_checked_version(function, np.ones(20), 1)
    assert took_the_checked_version(function, np.ones(20), -1)


def test_loops_over_indices_may_end_early():
    def f(a):
        for at, x in np.ndenumerate(a):
            if x > 0.9:
                return at
        return -1, -1

    for a in (numbers(5, 3, 4)[0], numbers(9, 9).T, numbers(3, 0)):
        agree(f, a)
