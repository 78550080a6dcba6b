"""Python's integers, as affine forms over 64-bit values. What does not fit raises.

A result that is not affine becomes a new atom, with facts that let guards reason about it.
"""

import numpy as np

from polymlir._frontend import affine, checks, ufuncs
from polymlir._frontend.affine import ALWAYS, INT64_MAX, INT64_MIN, ONE, ZERO, Cases, Linear
from polymlir._frontend.builder import Builder, Value

#: No array has a longer axis: the address space is no larger.
MAX_SIZE = 2**47
_MAX_FACTOR = 2**31
TOO_LARGE = "a Python int does not fit in 64 bits"


def atom(value: Value, low: int = INT64_MIN, high: int = INT64_MAX) -> Linear:
    value.low, value.high = max(value.low, low), min(value.high, high)
    return Linear.of(value)


def _within(form: Linear, limit: int) -> affine.System:
    return (form + limit, -form + limit)


def bounded(b: Builder, form: Linear, error: type[Exception] = OverflowError) -> Linear:
    """Makes sure that `form` fits in 64 bits."""
    if form.fits:
        return form
    checks.require(b, (form - INT64_MIN, -form + INT64_MAX), error, TOO_LARGE)
    if max(abs(factor) for _, factor in form.terms) <= MAX_SIZE:
        return form
    return Linear.of(b.index(form))


def compare(b: Builder, comparison: object, left: Linear, right: Linear) -> Value | bool:
    difference = left - right
    less, greater = (-difference - 1,), (difference - 1,)
    outcomes: dict[str, tuple[Cases, Cases]] = {
        "lt": ((less,), ((difference,),)),
        "gt": ((greater,), ((-difference,),)),
        "eq": ((affine.equal(left, right),), (less, greater)),
    }
    name = ufuncs.COMPARISONS[comparison]
    truth = outcomes.get(name) or outcomes[{"ge": "lt", "le": "gt", "ne": "eq"}[name]][::-1]
    for outcome, cases in zip((False, True), truth, strict=True):
        if all(any(form.high < 0 for form in system) for system in cases):
            return outcome
    predicate = ufuncs.integer_predicate(comparison, "s")
    result = b.compare(predicate, b.index(left), b.index(right))
    result.truth = truth
    return result


def condition(b: Builder, comparison: object, left: Linear, right: Linear) -> Value:
    result = compare(b, comparison, left, right)
    return b.constant(result, "i1") if isinstance(result, bool) else result


def describe_choice(
    result: Value, truth: tuple[Cases, Cases], if_true: Linear, if_false: Linear
) -> None:
    """Records that `result` is one of two forms, depending on a condition."""
    if result in (*if_true.atoms, *if_false.atoms):
        return
    chosen = atom(result, min(if_true.low, if_false.low), max(if_true.high, if_false.high))
    result.facts = affine.either(
        affine.both((affine.equal(chosen, if_true),), truth[0]),
        affine.both((affine.equal(chosen, if_false),), truth[1]),
    )
    result.bounded_by = (if_true, if_false)


def choose(b: Builder, test: Value | bool, if_true: Linear, if_false: Linear) -> Linear:
    if isinstance(test, bool) or if_true == if_false:
        return if_true if test else if_false
    result = b.select(test, b.index(if_true), b.index(if_false))
    describe_choice(result, test.truth or (ALWAYS, ALWAYS), if_true, if_false)
    return Linear.of(result)


def _extreme(b: Builder, name: str, comparison: object, x: Linear, y: Linear) -> Linear:
    test = compare(b, comparison, x, y)
    if isinstance(test, bool):
        return x if test else y
    result = b.op(f"arith.{name}si", b.index(x), b.index(y))
    describe_choice(result, test.truth or (ALWAYS, ALWAYS), x, y)
    pick = min if name == "min" else max
    return atom(result, pick(x.low, y.low), pick(x.high, y.high))


def minimum(b: Builder, x: Linear, y: Linear) -> Linear:
    return _extreme(b, "min", np.less_equal, x, y)


def maximum(b: Builder, x: Linear, y: Linear) -> Linear:
    return _extreme(b, "max", np.greater_equal, x, y)


def _limit(b: Builder, form: Linear, upper: bool) -> Linear | None:
    """A bound on `form` over all iterations, in terms of what the function starts with."""
    while varying := [term for term in form.terms if not b.entry.sees(term[0])]:
        counter, factor = varying[-1]
        if not counter.span:
            return None
        form += (counter.span[upper == (factor > 0)] - Linear.of(counter)) * factor
    return form


def multiply_unchecked(b: Builder, x: Linear, y: Linear) -> Linear:
    if not x.terms or not y.terms:
        return y * x.constant if not x.terms else x * y.constant
    corners = [p * q for p in (x.low, x.high) for q in (y.low, y.high)]
    product = b.op("arith.muli", b.index(x), b.index(y))
    if min(corners) >= INT64_MIN and max(corners) <= INT64_MAX:
        return atom(product, min(corners), max(corners))
    return Linear.of(product)


def multiply(b: Builder, x: Linear, y: Linear, error: type[Exception] = OverflowError) -> Linear:
    product = multiply_unchecked(b, x, y)
    if not x.terms or not y.terms:
        return bounded(b, product, error)
    limits = [_limit(b, form, upper) for upper in (False, True) for form in (x, y)]
    known = [limit for limit in limits if limit is not None]
    factors = known if len(known) == len(limits) else [x, y]
    if not checks.assume(b, *(bound for f in factors for bound in _within(f, _MAX_FACTOR))):
        exact = b.op("arith.muli", b.index(x, "i128"), b.index(y, "i128"))
        checks.check(b, b.compare("eq", exact, b.index(product, "i128")), error, TOO_LARGE)
    elif factors is known and not b.entry.sees(product.atoms[0]):
        # This is what lets a guard take `a[i * n + j]`.
        least, most = multiply_unchecked(b, *known[:2]), multiply_unchecked(b, *known[2:])
        between = (known[0], known[1], product - least, most - product)
        product.atoms[0].facts = (between, (-known[0] - 1,), (-known[1] - 1,))
    return product


def _divide_by_constant(b: Builder, x: Linear, divisor: int) -> tuple[Linear, Linear]:
    if divisor == 1:
        return x, ZERO
    if not x.terms:
        return Linear(constant=x.constant // divisor), Linear(constant=x.constant % divisor)
    operands = b.index(x), b.constant(divisor, "index")
    is_natural = x.low >= 0
    if divisor.bit_count() == 1 and not is_natural:
        whole = b.op("arith.shrsi", operands[0], b.constant(divisor.bit_length() - 1, "index"))
    else:
        whole = b.op("arith.divsi" if is_natural else "arith.floordivsi", *operands)
    quotient = atom(whole, x.low // divisor, x.high // divisor)
    rest = x - quotient * divisor
    whole.facts = ((rest, -rest + divisor - 1),)
    whole.bounded_by = (x,)
    part = b.op("arith.remsi", *operands) if is_natural else b.index(rest)
    remainder = atom(part, 0, divisor - 1)
    part.facts = (affine.equal(remainder, rest),)
    return quotient, remainder


def divide(b: Builder, x: Linear, y: Linear) -> tuple[Linear, Linear]:
    """The quotient, rounded down, and the remainder."""
    if not y.terms and y.constant > 0:
        return _divide_by_constant(b, x, y.constant)
    is_nonzero = condition(b, np.not_equal, y, ZERO)
    checks.require_true(b, is_nonzero, ZeroDivisionError, "integer division or modulo by zero")
    operands = b.index(x), b.index(y)
    whole = ufuncs.floor_divide_signed(b, *operands)
    part = ufuncs.remainder_signed(b, *operands)
    size = max(-x.low, x.high)
    quotient = atom(whole, 0 if min(x.low, y.low) >= 0 else -size, size)
    remainder = atom(part, min(0, y.low + 1), max(0, y.high - 1))
    whole.facts = ((x, y - 1, quotient, x - quotient), (-x - 1,), (-y,))
    part.facts = ((y - 1, remainder, y - 1 - remainder), (-y,))
    whole.bounded_by, part.bounded_by = (x,), (y,)
    return quotient, remainder


def floor_divide(b: Builder, x: Linear, y: Linear) -> Linear:
    if x.low <= INT64_MIN and y.low <= -1 <= y.high:
        is_safe = condition(b, np.not_equal, x, Linear(constant=INT64_MIN))
        is_safe = b.op("arith.ori", is_safe, condition(b, np.not_equal, y, -ONE))
        checks.require_true(b, is_safe, OverflowError, TOO_LARGE)
    return divide(b, x, y)[0]


def count_steps(b: Builder, distance: Linear, step: Linear) -> Linear:
    """How many steps it takes to cover a distance. The result may be negative."""
    if step.terms:
        return bounded(b, -floor_divide(b, bounded(b, -distance), step))
    if step.constant < 0:
        distance, step = -distance, -step
    if step == ONE:
        return bounded(b, distance)
    return _divide_by_constant(b, bounded(b, distance - 1), step.constant)[0] + 1


def shift_left(b: Builder, x: Linear, count: Linear) -> Linear:
    checks.require(b, (count,), ValueError, "negative shift count")
    if not count.terms and 0 <= count.constant < 63:
        return bounded(b, x * 2**count.constant)
    value, places = b.index(x), b.index(count)
    result = ufuncs.shift_to_zero("arith.shli", b, value, places)
    undone = ufuncs.shift_right_signed(b, result, places)
    checks.require_true(b, b.compare("eq", undone, value), OverflowError, TOO_LARGE)
    return Linear.of(result)


def shift_right(b: Builder, x: Linear, count: Linear) -> Linear:
    checks.require(b, (count,), ValueError, "negative shift count")
    if not count.terms and 0 <= count.constant < 63:
        if all(a.span or b.entry.sees(a) for a in x.atoms):
            return _divide_by_constant(b, x, 2**count.constant)[0]
        result = b.op("arith.shrsi", b.index(x), b.index(count))
        return atom(result, x.low >> count.constant, x.high >> count.constant)
    result = ufuncs.shift_right_signed(b, b.index(x), b.index(count))
    return atom(result, min(x.low, 0), max(x.high, 0))


def power(b: Builder, x: Linear, y: Linear) -> Linear:
    if not y.terms and 0 <= y.constant <= 4:
        result = ONE
        for _ in range(y.constant):
            result = multiply(b, result, x)
        return result
    message = "a compiled int ** int needs an exponent that is not negative; write float(base)"
    checks.require(b, (y,), ValueError, message)
    base, exponent = (b.cast("arith.index_cast", b.index(form), "i64") for form in (x, y))
    value = ufuncs.power_unsigned(b, base, exponent)
    # Had the result wrapped, it would be at least 2**64 away from the power of floats.
    wrapped, *floats = (b.cast("arith.sitofp", v, "f64") for v in (value, base, exponent))
    error = b.op("math.absf", b.op("arith.subf", b.op("math.powf", *floats), wrapped))
    is_exact = b.compare("olt", error, b.constant(2.0**62, "f64"))
    checks.check(b, is_exact, OverflowError, TOO_LARGE)
    return Linear.of(b.cast("arith.index_cast", value, "index"))


def bitwise(b: Builder, name: str, x: Linear, y: Linear) -> Linear:
    result = b.op(f"arith.{name}i", b.index(x), b.index(y))
    naturals = [form for form in (x, y) if form.low >= 0]
    if name == "and" and naturals:
        masked = atom(result, 0, min(form.high for form in naturals))
        result.facts = (tuple(form - masked for form in naturals),)
        return masked
    bits = max(abs(bound).bit_length() for bound in (x.low, x.high, y.low, y.high))
    return atom(result, 0 if len(naturals) == 2 else -(2**bits), 2**bits - 1)
