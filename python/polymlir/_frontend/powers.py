"""Small constant powers of floats, by multiplication.

Each number is a pair whose sum has twice the precision, so the result is rounded only once, as
that of libm's `pow` is. Unlike a call of `pow`, this takes a few cycles and can be vectorised.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from polymlir._frontend.builder import Builder, Value
from polymlir._frontend.values import Constant, Item

_MAX_EXPONENT = 16
#: The types for which `np.power` does not call `pow` if its exponent is a scalar -1, 0.5 or 2.
SHORTCUT_DTYPES = (np.dtype(np.float32), np.dtype(np.float64))


class _Pair(NamedTuple):
    high: Value
    low: Value


def _fma(b: Builder, *operands: Value) -> Value:
    return b.op("math.fma", *operands)


def _multiply(b: Builder, x: _Pair, y: _Pair) -> _Pair:
    high = b.op("arith.mulf", x.high, y.high)
    low = _fma(b, x.high, y.high, b.op("arith.negf", high))
    for own, other in ((x, y), (y, x)):
        if own.low is not b.constant(0, high.type):
            low = _fma(b, own.low, other.high, low)
    return _Pair(high, low)


def _reciprocal(b: Builder, x: _Pair) -> _Pair:
    one = b.constant(1, x.high.type)
    high = b.op("arith.divf", one, x.high)
    subtract_product = partial(_fma, b, b.op("arith.negf", high))
    residue = subtract_product(x.low, subtract_product(x.high, one))
    return _Pair(high, b.op("arith.mulf", residue, high))


def _root(b: Builder, x: Value) -> _Pair:
    """To `pow`, the roots of -0.0 and of minus infinity are positive."""
    is_least = b.compare("oeq", x, b.constant(-math.inf, x.type))
    high = b.op("math.absf", b.select(is_least, x, b.op("math.sqrt", x)))
    residue = _fma(b, b.op("arith.negf", high), high, x)
    return _Pair(high, b.op("arith.divf", residue, b.op("arith.addf", high, high)))


def small_exponent(item: Item) -> float | None:
    """The value of `item`, if `power` takes it. LLVM knows the powers from -1 to 1."""
    if not isinstance(item, Constant) or type(item.value) not in (int, float):
        return None
    is_small = 1 < abs(item.value) <= _MAX_EXPONENT or item.value == -0.5
    return item.value if is_small and 2 * item.value % 1 == 0 else None


def power_by_scalar(b: Builder, x: Value, exponent: Value) -> Value:
    """As `np.power` with one exponent for all elements."""
    if x.type == "f16":
        widened = (b.cast("arith.extf", operand, "f32") for operand in (x, exponent))
        return b.cast("arith.truncf", power_by_scalar(b, *widened), "f16")
    shortcuts = {
        -1.0: b.op("arith.divf", b.constant(1, x.type), x),
        0.5: b.op("math.sqrt", x),
        2.0: b.op("arith.mulf", x, x),
    }
    result = b.op("math.powf", x, exponent)
    if exponent.literal is not None:
        return shortcuts.get(exponent.literal, result)
    for number, value in shortcuts.items():
        result = b.select(b.compare("oeq", exponent, b.constant(number, x.type)), value, result)
    return result


def power(b: Builder, x: Value, exponent: float) -> Value:
    wide = b.cast("arith.extf", x, "f64")
    zero = b.constant(0, "f64")
    base = _root(b, wide) if exponent % 1 else _Pair(wide, zero)
    # Inverting first, nothing overflows unless the result does.
    result = base = _reciprocal(b, base) if exponent < 0 else base
    for bit in f"{int(abs(exponent) * (2 if exponent % 1 else 1)):b}"[1:]:
        result = _multiply(b, result, result)
        if bit == "1":
            result = _multiply(b, result, base)
    if x.type != "f64":
        return b.cast("arith.truncf", result.high, x.type)
    total = b.op("arith.addf", *result)
    # Zeros and infinities have no low part.
    is_plain = b.op("arith.ori", b.compare("uno", total, total), b.compare("oeq", total, zero))
    return b.select(is_plain, result.high, total)
