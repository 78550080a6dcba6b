"""The builtin `sum` follows the version of Python that runs."""

import array
import math

import numpy as np
import pytest

import polymlir
from polymlir._frontend import summation
from python_oracle import define


def compile_sum(monkeypatch, minor_version, expression="sum(items, start)"):
    monkeypatch.setattr(summation, "PYTHON_MINOR_VERSION", minor_version)
    return polymlir.jit(define(f"def f(items, start):\n    return {expression}"), cache=False)


# The expected values are those of CPython 3.13.0.
@pytest.mark.parametrize(
    ("items", "start", "expected"),
    [
        ((0.1,) * 10, 0, 1.0),
        ((1e100, 1.0, -1e100), 0, 1.0),
        ((1, 2, 1e100, 1.0, -1e100), 0, 1.0),
        ((1e100, 1, -1e100), 0.0, 0.0),
        ((1e100, 1.0, -1e100), True, 0.0),
        ((1e100, 1.0, -1e100, 1j), 0, 1 + 1j),
        ((1e100, 1.0, -1e100), 0j, 0j),
        ((-0.0, -0.0), -0.0, -0.0),
        ((math.inf, 1.0), 0, math.inf),
        ((1e308, 1e308, -1e308), 0, math.inf),
        ((1e100, -1e100), 1, 0.0),
        ((1e100, -1e100), 1.0, 1.0),
        ((1, True), 0, 2),
        (array.array("d", [0.1] * 10), 0, 1.0),
        (array.array("d"), 0, 0),
    ],
)
def test_sum_matches_python_3_13(monkeypatch, items, start, expected):
    assert repr(compile_sum(monkeypatch, 13)(items, start)) == repr(expected)


# The expected values follow from `builtin_sum_impl` in the source of CPython 3.14.
@pytest.mark.parametrize(
    ("items", "start", "expected"),
    [
        ((1e100, 1, -1e100), 0.0, 1.0),
        ((1e100, 1.0, -1e100), 0j, 1 + 0j),
        ((1e100j, 1j, 2, -1e100j), 0, 2 + 1j),
        (np.array([1e100, 1.0, -1e100]), 0j, 1 + 0j),
    ],
)
def test_python_3_14_compensates_integers_and_complex_numbers(monkeypatch, items, start, expected):
    assert repr(compile_sum(monkeypatch, 14)(items, start)) == repr(expected)


def test_python_3_11_does_not_compensate(monkeypatch):
    assert compile_sum(monkeypatch, 11)((1e100, 1.0, -1e100), 0) == 0.0


def test_numpy_scalar_ends_compensation(monkeypatch):
    items = (1e100, 1.0, -1e100, np.float64(2), 1e100, -1e100)
    function = compile_sum(monkeypatch, 13, "sum(items[:4]), sum(items)")
    assert repr(function(items, 0)) == repr((np.float64(3), np.float64(0)))


@pytest.mark.parametrize("items", [np.ones(3), np.ones(3, np.int8), np.ones((3, 2)), b"abc"])
@pytest.mark.parametrize("minor_version", [13, 14])
def test_sum_with_no_python_float_terms_emits_no_compensation(monkeypatch, items, minor_version):
    expected = str(compile_sum(monkeypatch, 11).ir(items, 0))
    assert str(compile_sum(monkeypatch, minor_version).ir(items, 0)) == expected


def test_array_term_receives_the_compensated_total(monkeypatch):
    result = compile_sum(monkeypatch, 13)((1e100, 1.0, -1e100, np.ones(2)), 0)
    np.testing.assert_array_equal(result, [2.0, 2.0])
