"""The result check accepts rounding and nothing else."""

import copy

import numpy as np
import pytest

from benchmarks.check import CLOSE, EXACT, check
from benchmarks.kernels import KERNELS


def verdict(name, array, change, exact=False):
    kernel = KERNELS[name]
    expected = kernel.inputs({"n": 20})
    actual = copy.deepcopy(expected)
    actual[array][3, 4] = change(actual[array][3, 4])
    return check(kernel, actual, expected, exact)


def test_equal_bits_are_exact():
    assert verdict("lu", "a", lambda x: x, exact=True) == EXACT


def test_one_last_place_passes_only_by_tolerance():
    assert verdict("lu", "a", lambda x: np.nextafter(x, 9)) == CLOSE
    assert verdict("lu", "a", lambda x: np.nextafter(x, 9), exact=True) == (
        "wrong: 1 in a, first at [3, 4]"
    )


@pytest.mark.parametrize("error", [1e-9, np.nan, np.inf])
def test_one_wrong_float_fails(error):
    assert verdict("lu", "a", lambda x: x + error).startswith("wrong: a is off by")


def test_integers_have_no_tolerance():
    assert verdict("floyd-warshall", "path", lambda x: x + 1).startswith("wrong")


def test_a_write_to_an_input_fails():
    assert verdict("mvt", "a", lambda x: x + 1).startswith("wrong")
