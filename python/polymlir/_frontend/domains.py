"""The errors that Python raises for floats where IEEE 754 gives infinity or NaN."""

import math
import sys
from collections.abc import Sequence
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from polymlir._frontend import checks, intervals, ufuncs
from polymlir._frontend.builder import Builder, Value
from polymlir._frontend.intervals import Interval


class Error(NamedTuple):
    type: type[Exception]
    message: str


DOMAIN_ERROR = Error(ValueError, "math domain error")
RANGE_ERROR = Error(OverflowError, "math range error")
POWER_OVERFLOW = Error(OverflowError, "the result of ** is out of range")
_ZERO_DIVISION = Error(ZeroDivisionError, "division by zero")
_INFINITY = Interval(math.inf)
_ZERO = Interval(0.0, 0.0)
_NEGATIVE = Interval(-sys.float_info.max, -math.ulp(0.0))


class _Exclusion(NamedTuple):
    """A function raises `error` if its operand, or else that one's magnitude, is in `interval`."""

    interval: Interval
    error: Error = DOMAIN_ERROR
    is_of_magnitude: bool = False


def _exclude_below(limit: float) -> _Exclusion:
    return _Exclusion(Interval(high=math.nextafter(limit, -math.inf)))


def _exclude_overflow(limit: float, is_of_magnitude: bool = False) -> _Exclusion:
    """`limit` is the largest operand with a finite result."""
    interval = Interval(math.nextafter(limit, math.inf), sys.float_info.max)
    return _Exclusion(interval, RANGE_ERROR, is_of_magnitude)


_EXCLUSIONS = {
    "sqrt": _exclude_below(0.0),
    "acosh": _exclude_below(1.0),
    "log1p": _Exclusion(Interval(high=-1.0)),
    "atanh": _Exclusion(Interval(1.0), is_of_magnitude=True),
    "exp2": _exclude_overflow(math.nextafter(1024.0, 0.0)),
    **dict.fromkeys(("log", "log2", "log10"), _Exclusion(Interval(high=0.0))),
    **dict.fromkeys(("sin", "cos", "tan"), _Exclusion(_INFINITY, is_of_magnitude=True)),
    **dict.fromkeys(
        ("asin", "acos"), _Exclusion(Interval(math.nextafter(1.0, 2.0)), is_of_magnitude=True)
    ),
    **dict.fromkeys(("exp", "expm1"), _exclude_overflow(709.782712893384)),
    **dict.fromkeys(("sinh", "cosh"), _exclude_overflow(710.4758600739439, is_of_magnitude=True)),
}

#: A value and an interval. It holds if the value is in the interval, which NaN never is.
_Membership = tuple[Value, Interval]


def _test_membership(b: Builder, value: Value, interval: Interval) -> list[Value]:
    if interval.low == interval.high:
        return [b.compare("oeq", value, b.constant(interval.low, value.type))]
    tests = (
        [b.compare("oge", value, b.constant(interval.low, value.type))]
        if interval.low > -math.inf
        else []
    )
    # A subnormal limit would be zero if another library has made the CPU flush those.
    if interval.high == -math.ulp(0.0):
        tests.append(b.compare("olt", value, b.constant(0, value.type)))
    elif interval.high < math.inf:
        tests.append(b.compare("ole", value, b.constant(interval.high, value.type)))
    return tests


def _find_sufficient_addends(b: Builder, memberships: Sequence[_Membership]) -> list[Value]:
    """Variables from outside the nest that, if all are positive, make a membership false."""
    if b.deferral and (block := b.deferral.outer_block):
        for value, interval in memberships:
            addends = intervals.find_addends(value, block)
            if intervals.compute_interval(b, value, addends).intersect(interval).is_empty:
                return addends
    return []


def _raise_if(b: Builder, error: Error, memberships: Sequence[_Membership], *others: Value) -> None:
    """Raises `error` if all `memberships` and all `others` hold."""
    if b.is_probing:
        return
    for value, interval in memberships:
        if intervals.compute_interval(b, value).intersect(interval).is_empty:
            return
    tests = [test for membership in memberships for test in _test_membership(b, *membership)]
    has_failed = reduce(partial(b.op, "arith.andi"), [*tests, *others])
    addends = _find_sufficient_addends(b, memberships)
    checks.require_deferrable(b, b.negate(has_failed), *error, addends)


def _is_infinite(b: Builder, value: Value) -> _Membership:
    return b.op("math.absf", value), _INFINITY


def _is_finite(b: Builder, value: Value) -> _Membership:
    return b.op("math.absf", value), Interval(high=sys.float_info.max)


def _split(b: Builder, value: Value) -> Sequence[Value]:
    return ufuncs.parts(b, value) if value.type.startswith("complex") else [value]


def require_operand(b: Builder, name: str, operand: Value) -> None:
    """Raises as the function `name` of `math` does for `operand`."""
    if exclusion := _EXCLUSIONS.get(name):
        value = b.op("math.absf", operand) if exclusion.is_of_magnitude else operand
        _raise_if(b, exclusion.error, [(value, exclusion.interval)])


def require_divisor(b: Builder, divisor: Value) -> None:
    _raise_if(b, _ZERO_DIVISION, [(part, _ZERO) for part in _split(b, divisor)])
    b.block.known["nonzero", divisor, b.block] = divisor


def require_fmod_operands(b: Builder, x: Value, y: Value) -> None:
    _raise_if(b, DOMAIN_ERROR, [_is_infinite(b, x)], b.compare("ord", y, y))
    _raise_if(b, DOMAIN_ERROR, [(y, _ZERO)], b.compare("ord", x, x))


def _is_whole(exponent: Value) -> bool:
    is_constant = exponent.literal is not None and exponent.literal.is_integer()
    return is_constant or exponent.operation == "arith.sitofp"


def _test_fractional(b: Builder, exponent: Value) -> Value:
    return b.compare("one", b.op("math.floor", exponent), exponent)


def test_complex_power(b: Builder, base: Value, exponent: Value) -> Value | None:
    """The condition under which `base ** exponent` is complex. None if it is sure not to be."""
    if _is_whole(exponent) or intervals.compute_interval(b, base).low >= 0:
        return None
    tests = [*_test_membership(b, base, _NEGATIVE), _test_fractional(b, exponent)]
    return reduce(partial(b.op, "arith.andi"), tests)


def compute_complex_power(b: Builder, base: Value, exponent: Value) -> Value:
    """`base ** exponent` for a negative `base`, by the steps of CPython."""
    magnitude = b.op("math.powf", b.op("math.absf", base), exponent)
    require_no_overflow(b, magnitude, [], POWER_OVERFLOW)
    angle = b.op("arith.mulf", b.constant(math.pi, "f64"), exponent)
    parts = (b.op("arith.mulf", magnitude, b.op(name, angle)) for name in ("math.cos", "math.sin"))
    return ufuncs.make_complex(b, *parts)


def require_power_operands(b: Builder, base: Value, exponent: Value, is_operator: bool) -> None:
    """Raises as `base ** exponent` does if `is_operator`, or else as `math.pow` does."""
    pole = Error(ZeroDivisionError, "zero to a negative power") if is_operator else DOMAIN_ERROR
    _raise_if(b, pole, [(base, _ZERO), (exponent, _NEGATIVE)])
    if not _is_whole(exponent):
        message = "a negative number to a fractional power is complex; write complex(base)"
        error = Error(ValueError, message) if is_operator else DOMAIN_ERROR
        _raise_if(b, error, [(base, _NEGATIVE)], _test_fractional(b, exponent))


def require_no_overflow(b: Builder, result: Value, operands: Sequence[Value], error: Error) -> None:
    """Raises `error` if a part of `result` is infinite although all `operands` are finite."""
    finite = [_is_finite(b, part) for operand in operands for part in _split(b, operand)]
    for part in _split(b, result):
        _raise_if(b, error, [_is_infinite(b, part), *finite])


def require_power_in_range(
    b: Builder, result: Value, base: Value, exponent: Value, error: Error
) -> None:
    if exponent.literal is None or not 0 <= exponent.literal <= 1:
        require_no_overflow(b, result, [base, exponent], error)


def compute_complex_exponential(b: Builder, z: Value) -> Value:
    """As `cmath.exp`."""
    real, imaginary = ufuncs.parts(b, z)
    _raise_if(b, DOMAIN_ERROR, [_is_infinite(b, imaginary), (real, Interval(-sys.float_info.max))])
    result = ufuncs.EMITTERS["c"][np.exp](b, z)
    require_no_overflow(b, result, [z], RANGE_ERROR)
    return result
