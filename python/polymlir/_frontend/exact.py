"""Python's exact comparison of an int with a float, and its correctly rounded `int / int`."""

import math
import operator
import sys

import numpy as np

from polymlir._frontend import checks, conversions, integers, ufuncs
from polymlir._frontend.affine import ZERO
from polymlir._frontend.builder import Block, Builder, Value
from polymlir._frontend.values import COMPLEX, FLOAT, INT, Constant, Item

#: Every integer up to this magnitude is a float.
_MAX_EXACT = 2**53
#: The bits of a quotient that are computed: more than a float has, and fewer than an i64 has.
_QUOTIENT_BITS = 60


def is_exact_as_float(b: Builder, item: Item) -> bool:
    """Whether the Python integer or boolean `item` is sure to equal a float."""
    if isinstance(item, Constant):
        return bool(abs(item.value) <= sys.float_info.max and float(item.value) == item.value)
    form = conversions.to_form(b, item)
    return max(-form.low, form.high) <= _MAX_EXACT


def compare_with_float(b: Builder, ufunc: np.ufunc, x: Item, y: Item) -> Value:
    """Compares a Python int with a Python float or complex number, in either order.

    Rounding is monotonic, so the floats decide unless they are equal. Then the sign of the
    integer's rounding error does.
    """
    is_first = conversions.number_type(x) == INT
    whole, other = (x, y) if is_first else (y, x)
    if isinstance(whole, Constant):
        nearest = float(max(-sys.float_info.max, min(whole.value, sys.float_info.max)))
        sign = (whole.value > nearest) - (whole.value < nearest)
        rounded, error = b.constant(nearest, "f64"), b.constant(sign, "f64")
    else:
        value = conversions.convert(b, whole, INT.dtype)
        rounded = b.cast("arith.sitofp", value, "f64")
        # Both halves are floats, and neither the difference nor the sum is rounded.
        low = b.op("arith.andi", value, b.constant(2**32 - 1, "i64"))
        high, low = (
            b.cast("arith.sitofp", v, "f64") for v in (b.op("arith.subi", value, low), low)
        )
        error = b.op("arith.addf", b.op("arith.subf", high, rounded), low)
    if conversions.number_type(other) == COMPLEX:
        real, imaginary = ufuncs.parts(b, conversions.convert(b, other, COMPLEX.dtype))
        is_real = b.compare("oeq", imaginary, b.constant(0, "f64"))
        number = b.select(is_real, real, b.constant(math.nan, "f64"))
    else:
        number = conversions.convert(b, other, FLOAT.dtype)
    is_tie = b.compare("oeq", rounded, number)
    pair = [b.select(is_tie, error, rounded), b.select(is_tie, b.constant(0, "f64"), number)]
    return ufuncs.EMITTERS["f"][ufunc](b, *(pair if is_first else pair[::-1]))


def _get_magnitude(b: Builder, item: Item, type_: str) -> Value:
    if isinstance(item, Constant):
        return b.constant(abs(item.value), type_)
    return b.op("math.absi", b.index(conversions.to_form(b, item), type_))


def _divide_wide(b: Builder, x: Item, y: Item) -> Value:
    """The magnitude of `x / y`, rounded once. `y` must not be zero."""
    constants = [item.value.bit_length() for item in (x, y) if isinstance(item, Constant)]
    # LLVM expands a division of more than 128 bits inline, with no call of a runtime library.
    type_ = f"i{64 * math.ceil(max([64, *constants]) / 64) + 128}"
    dividend, divisor = (_get_magnitude(b, item, type_) for item in (x, y))
    zero = b.constant(0, type_)
    zero_counts = (b.op("math.ctlz", operand) for operand in (dividend, divisor))
    shift = b.op("arith.addi", b.op("arith.subi", *zero_counts), b.constant(_QUOTIENT_BITS, type_))
    exponent = b.op("arith.subi", zero, shift)
    dividend = b.op("arith.shli", dividend, b.op("arith.maxsi", shift, zero))
    divisor = b.op("arith.shli", divisor, b.op("arith.maxsi", exponent, zero))
    quotient = b.define(f"arith.divui {dividend}, {divisor} : {type_}", type_)
    is_inexact = b.compare("ne", b.op("arith.muli", quotient, divisor), dividend)
    sticky_bit = b.cast("arith.extui", is_inexact, "i64")
    bits = b.op("arith.ori", b.cast("arith.trunci", quotient, "i64"), sticky_bit)
    result = b.cast("arith.sitofp", bits, "f64")
    # In two steps, since 2 to the whole exponent may not be a normal float.
    exponent = b.cast("arith.trunci", exponent, "i64")
    half = b.op("arith.shrsi", exponent, b.constant(1, "i64"))
    for part in (half, b.op("arith.subi", exponent, half)):
        biased = b.op("arith.addi", part, b.constant(1023, "i64"))
        scale = b.op("arith.shli", biased, b.constant(52, "i64"))
        result = b.op("arith.mulf", result, b.cast("arith.bitcast", scale, "f64"))
    return result


def _test_exact_as_float(b: Builder, item: Item) -> list[Value]:
    """The conditions, if any, under which `item` equals a float."""
    if is_exact_as_float(b, item):
        return []
    if isinstance(item, Constant):
        return [b.constant(False, "i1")]
    form = conversions.to_form(b, item)
    bounds = (form + _MAX_EXACT, -form + _MAX_EXACT)
    return [] if checks.assume(b, *bounds) else [checks.all_hold(b, bounds)]


def divide(b: Builder, x: Item, y: Item) -> Value:
    """`x / y`, for Python integers or booleans."""
    if isinstance(y, Constant):
        is_nonzero = b.constant(operator.truth(y.value), "i1")
    else:
        is_nonzero = integers.condition(b, np.not_equal, conversions.to_form(b, y), ZERO)
    checks.require_true(b, is_nonzero, ZeroDivisionError, "division by zero")
    quotient = b.op("arith.divf", *(conversions.convert(b, item, FLOAT.dtype) for item in (x, y)))
    conditions = [*_test_exact_as_float(b, x), *_test_exact_as_float(b, y)]
    if not conditions:
        return quotient
    is_exact = b.op("arith.andi", *conditions) if len(conditions) > 1 else conditions[0]
    if checks.assume_or_defer(b, is_exact):
        return quotient
    with b.inside(Block(b.block)) as rare:
        b.effect(f"scf.yield {b.op('math.copysign', _divide_wide(b, x, y), quotient)} : f64")
    head = f"scf.if {is_exact} -> f64 {{ scf.yield {quotient} : f64 }} else {{"
    return b.region_op(["f64"], head, rare, "} {polymlir.skip}")[0]
