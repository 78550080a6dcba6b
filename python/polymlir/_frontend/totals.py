"""Bounds the Python integers that a loop carries, so that its body needs no overflow check.

    total = 0
    for i in range(n):
        total += int(a[i])

The body is written on the assumption that `total` stays in a range that leaves room for every
step. Afterwards, the magnitude of the step times the trip count bounds the growth. If the static
ranges do not prove the assumption, a guard tests that product before the loop. If no guard can,
the body is written again without the assumption, and checks each addition.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from polymlir._frontend import checks, integers
from polymlir._frontend.affine import INT64_MAX, ONE, Linear
from polymlir._frontend.builder import Builder, Recurrence, Value

#: The magnitude that a guard requires of an initial value whose range leaves no room to grow.
_MAX_INITIAL_MAGNITUDE = 2**61
_MIN_GROWTH_LIMIT = 2**57
#: A guard must be unlikely to fail, since the checked version is slow. It takes a bound that is at
#: most `_MAX_TYPICAL_GROWTH` when each of its symbols has the magnitude `_TYPICAL_SYMBOL`.
_TYPICAL_SYMBOL = 2**4
_MAX_TYPICAL_GROWTH = 2**46
#: A value with a static range this small is bounded by that range alone.
_SMALL_MAGNITUDE = 2**16
#: Covers the rounding errors of a bound that is computed in floating point.
_ROUNDING_MARGIN = 0.99


def get_magnitude(form: Linear) -> int:
    """The largest absolute value that the static range of `form` allows."""
    return max(-form.low, form.high)


class Bound(NamedTuple):
    """A bound on a magnitude: `weight` times that of a loop's argument, plus an offset."""

    weight: int
    #: The offset for the worst and for typical values of the guard's symbols.
    worst: int
    typical: int
    #: The offset for the actual symbols, as an f64.
    offset: Value


class Estimator:
    """Bounds magnitudes in terms of `argument` and of the values that `guard` sees."""

    def __init__(self, b: Builder, guard: checks.Guard, argument: Value | None = None) -> None:
        self._b, self._guard, self._argument = b, guard, argument
        self._bounds: dict[Value, Bound] = {}

    def _emit(self, name: str, *operands: Value) -> Value:
        with self._b.inside(self._guard.block):
            return self._b.op(name, *operands)

    def _make_constant(self, magnitude: int) -> Bound:
        return Bound(0, magnitude, magnitude, self._b.constant(float(magnitude), "f64"))

    def _add(self, x: Bound, y: Bound) -> Bound:
        offset = self._emit("arith.addf", x.offset, y.offset)
        return Bound(x.weight + y.weight, x.worst + y.worst, x.typical + y.typical, offset)

    def _scale(self, x: Bound, factor: Bound) -> Bound:
        offset = self._emit("arith.mulf", x.offset, factor.offset)
        weight = x.weight * factor.worst
        return Bound(weight, x.worst * factor.worst, x.typical * factor.typical, offset)

    def _take_maximum(self, x: Bound, y: Bound) -> Bound:
        weight, worst, typical = map(max, x[:3], y[:3])
        return Bound(weight, worst, typical, self._emit("arith.maximumf", x.offset, y.offset))

    def bound_form(self, form: Linear) -> Bound:
        total = self._make_constant(abs(form.constant))
        for atom, factor in form.terms:
            if atom not in self._bounds:
                self._bounds[atom] = self._bound_atom(atom)
            term = self._scale(self._bounds[atom], self._make_constant(abs(factor)))
            total = self._add(total, term)
        return total

    def bound_product(self, forms: Iterable[Linear]) -> Bound:
        return reduce(self._scale, map(self.bound_form, forms), self._make_constant(1))

    def bound_growth(self, recurrence: Recurrence) -> Bound | None:
        """How much the loop adds to the initial magnitude. None if it may multiply it."""
        step = Estimator(self._b, self._guard, recurrence.argument).bound_form(recurrence.following)
        if step.weight > 1:
            return None
        step_count = recurrence.trip_count if step.weight else ONE
        factor = Estimator(self._b, self._guard).bound_form(step_count)
        return self._scale(step._replace(weight=0), factor)

    def _bound_atom(self, atom: Value) -> Bound:
        b, magnitude = self._b, get_magnitude(Linear.of(atom))
        if atom is self._argument:
            return self._make_constant(0)._replace(weight=1)
        if self._guard.block.sees(atom):
            with b.inside(self._guard.block):
                number = b.cast("arith.sitofp", b.index(Linear.of(atom), "i64"), "f64")
                offset = b.op("math.absf", number)
            return Bound(0, magnitude, min(magnitude, _TYPICAL_SYMBOL), offset)
        bound = None
        if atom.recurrence and (growth := self.bound_growth(atom.recurrence)):
            bound = self._add(self.bound_form(atom.recurrence.initial), growth)
        elif forms := atom.span or atom.bounded_by:
            bound = reduce(self._take_maximum, map(self.bound_form, forms))
        if bound is None or magnitude <= max(bound.typical, _SMALL_MAGNITUDE):
            return self._make_constant(magnitude)
        return bound


class Assumption(NamedTuple):
    """The magnitude of `argument` exceeds `initial_magnitude` by at most `growth_limit`."""

    argument: Value
    initial: Linear
    initial_magnitude: int
    growth_limit: int


def assume_bounded(b: Builder, argument: Value, initial: Linear) -> Assumption | None:
    """Gives a range to the loop's `argument`. The caller must `prove_bounded` or discard it."""
    magnitude = get_magnitude(initial)
    if INT64_MAX - magnitude < 2 * _MIN_GROWTH_LIMIT:
        magnitude = _MAX_INITIAL_MAGNITUDE
        if not checks.assume(b, initial + magnitude, -initial + magnitude):
            return None
    growth_limit = (INT64_MAX - magnitude) // 2
    integers.atom(argument, -magnitude - growth_limit, magnitude + growth_limit)
    return Assumption(argument, initial, magnitude, growth_limit)


def prove_bounded(b: Builder, assumption: Assumption, recurrence: Recurrence) -> int | None:
    """Returns a bound on the magnitude of the loop's result, or None if `assumption` may fail."""
    limit = assumption.growth_limit
    for guard in b.guards:
        growth = Estimator(b, guard).bound_growth(recurrence)
        if growth and growth.worst <= limit:
            return assumption.initial_magnitude + growth.worst
        if growth and growth.typical <= _MAX_TYPICAL_GROWTH:
            with b.inside(guard.block):
                threshold = b.constant(_ROUNDING_MARGIN * limit, "f64")
                guard.failure_conditions.append(b.compare("ugt", growth.offset, threshold))
            return assumption.initial_magnitude + limit
    return None
