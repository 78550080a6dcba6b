"""Compares a contender's arrays with those of the unoptimised program."""

from collections.abc import Mapping

import numpy as np

from benchmarks.kernel import Array, Kernel

EXACT = "exact"
CLOSE = "close"

_TOLERANCES = {"float32": 2e-4, "float64": 1e-11}


def _bits(array: Array) -> Array:
    return array.view(f"u{array.itemsize}")


def _relative_error(actual: Array, expected: Array) -> float:
    """The scale includes the mean, since an element may be small by cancellation."""
    scale = np.abs(expected)
    scale += max(scale.mean(), np.finfo(scale.dtype).tiny)
    with np.errstate(all="ignore"):
        return float((np.abs(actual - expected) / scale).max())


def check(
    kernel: Kernel,
    actual: Mapping[str, Array],
    expected: Mapping[str, Array],
    exact: bool,
) -> str:
    """EXACT, CLOSE, or what is wrong. Integers must always be exact."""
    verdict = EXACT
    for name, spec in kernel.arrays.items():
        left, right = actual[name], expected[name]
        if np.array_equal(_bits(left), _bits(right)):
            continue
        if exact or spec.dtype.kind != "f":
            places = np.argwhere(_bits(left) != _bits(right))
            return f"wrong: {len(places)} in {name}, first at {places[0].tolist()}"
        if spec.stable:
            left, right = spec.stable(left), spec.stable(right)
        error = _relative_error(left, right)
        if not error <= (kernel.traits.tolerance or _TOLERANCES[spec.dtype.name]):
            return f"wrong: {name} is off by {error:.1e}"
        verdict = CLOSE
    return verdict
