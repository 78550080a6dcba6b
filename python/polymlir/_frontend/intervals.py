"""Interval analysis of floats, which proves that a math function cannot raise.

An interval holds every value but NaN, for which no function raises.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from polymlir._frontend.builder import Block, Builder, Value


class Interval(NamedTuple):
    low: float = -math.inf
    high: float = math.inf

    def intersect(self, other: Interval) -> Interval:
        return Interval(max(self.low, other.low), min(self.high, other.high))

    def unite(self, other: Interval) -> Interval:
        return Interval(min(self.low, other.low), max(self.high, other.high))

    def negate(self) -> Interval:
        return Interval(-self.high, -self.low)

    def take_magnitude(self) -> Interval:
        return Interval(max(self.low, -self.high, 0.0), max(self.high, -self.low))

    @property
    def is_empty(self) -> bool:
        return self.low > self.high


ANY = Interval()
NON_NEGATIVE = Interval(0.0)
#: A lower bound whose small powers do not underflow.
MIN_POSITIVE = 1e-50
#: The number of values that one query may visit.
_VISIT_LIMIT = 200
_CASTS = ("arith.extf", "arith.truncf")
_FIXED_INTERVALS = {
    **dict.fromkeys(("math.sin", "math.cos", "math.tanh", "math.erf"), Interval(-1.0, 1.0)),
    **dict.fromkeys(("math.atan", "math.atan2", "math.asin", "math.acos"), Interval(-4.0, 4.0)),
    "math.cosh": Interval(1.0),
    "llvm.call": NON_NEGATIVE,  # Only `hypot` is called.
    "arith.uitofp": Interval(0.0, 2.0**64),
}
_ARITHMETIC = {"arith.addf": np.add, "arith.subf": np.subtract}
_PRODUCTS = {"arith.mulf": np.multiply, "arith.divf": np.divide}
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}
_NEGATED = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}

#: A value and an interval that holds it.
_Fact = tuple[Value, Interval]


def _find_facts(condition: Value, outcome: bool) -> Iterator[_Fact]:
    """What follows for floats that `condition` compares with constants, if it is `outcome`."""
    name, operands = condition.operation, condition.operands
    if name == ("arith.andi" if outcome else "arith.ori"):
        for operand in operands:
            yield from _find_facts(operand, outcome)
    elif name == "arith.xori" and operands[1].text == "arith.constant true":
        yield from _find_facts(operands[0], not outcome)
    elif name == "arith.cmpf" and (relation := condition.text.split()[1][1:3]) in _NEGATED:
        relation = relation if outcome else _NEGATED[relation]
        for (value, other), own in ((operands, relation), (operands[::-1], _MIRRORED[relation])):
            if own == "ne" or other.literal is None or math.isnan(limit := other.literal):
                continue
            if own in ("lt", "gt"):
                limit = math.nextafter(limit, -math.inf if own == "lt" else math.inf)
            low = -math.inf if own in ("lt", "le") else limit
            yield value, Interval(low, math.inf if own in ("gt", "ge") else limit)


def _apply_to_corners(function: Callable[..., float], x: Interval, y: Interval) -> Interval:
    """The interval of a function that is monotonic in each operand."""
    corners = [float(function(p, q)) for p in x for q in y]
    return ANY if any(map(math.isnan, corners)) else Interval(min(corners), max(corners))


class _Analysis:
    def __init__(self, block: Block) -> None:
        self._block = block
        self._visit_count = 0

    def compute_interval(self, value: Value, facts: list[_Fact]) -> Interval:
        self._visit_count += 1
        interval = ANY if self._visit_count > _VISIT_LIMIT else self._evaluate(value, facts)
        # Rounding is monotonic, so the rounded ends hold the rounded result.
        interval = Interval(*map(float, np.array(interval, f"float{value.type[1:]}")))
        for subject, known in facts:
            if subject is value:
                interval = interval.intersect(known)
        return interval

    def _evaluate(self, value: Value, facts: list[_Fact]) -> Interval:
        name, operands = value.operation, value.operands
        if value.literal is not None:
            return ANY if math.isnan(value.literal) else Interval(value.literal, value.literal)
        if name in _FIXED_INTERVALS:
            return _FIXED_INTERVALS[name]
        if name == "arith.sitofp":
            source = operands[0]
            source = source.operands[0] if source.operation == "arith.index_cast" else source
            return Interval(float(source.low), float(source.high))
        if name == "arith.select":
            condition, if_true, if_false = operands
            first = self.compute_interval(if_true, [*facts, *_find_facts(condition, True)])
            second = self.compute_interval(if_false, [*facts, *_find_facts(condition, False)])
            return first.unite(second)
        if name == "loop":
            # By induction, as for a sum of squares.
            argument, initial, following = operands
            step = self.compute_interval(following, [*facts, (argument, NON_NEGATIVE)])
            lowest = min(step.low, self.compute_interval(initial, facts).low)
            return NON_NEGATIVE if lowest >= 0 else ANY
        if not operands or not all(operand.type.startswith("f") for operand in operands):
            return ANY
        x, *others = (self.compute_interval(operand, facts) for operand in operands)
        if name in _ARITHMETIC:
            y = others[0] if name == "arith.addf" else others[0].negate()
            low, high = x.low + y.low, x.high + y.high
            return ANY if math.isnan(low) or math.isnan(high) else Interval(low, high)
        if name in _PRODUCTS:
            has_pole = name == "arith.divf" and others[0].low <= 0 <= others[0].high
            product = ANY if has_pole else _apply_to_corners(_PRODUCTS[name], x, others[0])
            return product.intersect(self._find_sign(value, facts))
        return self._evaluate_function(name, x)

    def _evaluate_function(self, name: str, x: Interval) -> Interval:
        if name in _CASTS:
            return x
        if name == "arith.negf":
            return x.negate()
        if name == "math.absf":
            return x.take_magnitude()
        if name == "math.sqrt":
            return Interval(math.sqrt(max(x.low, 0.0)), math.sqrt(max(x.high, 0.0)))
        if name in ("math.exp", "math.exp2"):
            return Interval(1.0 if x.low >= 0 else 0.0, 1.0 if x.high <= 0 else math.inf)
        return ANY

    def _find_sign(self, product: Value, facts: list[_Fact]) -> Interval:
        """The sign of a product such as `-0.5 * x * x`, in which equal factors pair up."""
        factors: Counter[Value] = Counter()
        pending, sign = [product], 1
        while pending and len(pending) + factors.total() < _VISIT_LIMIT:
            value = pending.pop()
            if value.operation in ("arith.mulf", "arith.negf"):
                sign *= -1 if value.operation == "arith.negf" else 1
                pending += value.operands
            elif value.operation == "arith.divf" and self._has_nonzero_divisor(value, facts):
                pending += value.operands
            else:
                factors[value] += 1
        if pending or product in factors:
            return ANY
        for factor, count in factors.items():
            low, high = self.compute_interval(factor, facts) if count % 2 else NON_NEGATIVE
            if low < 0 < high:
                return ANY
            sign *= -1 if low < 0 else 1
        return NON_NEGATIVE if sign > 0 else NON_NEGATIVE.negate()

    def _has_nonzero_divisor(self, quotient: Value, facts: list[_Fact]) -> bool:
        """An interval does not give the sign of a zero, which decides that of the quotient."""
        divisor = quotient.operands[1]
        if any(("nonzero", divisor, block) in block.known for block in self._block.chain):
            return True
        low, high = self.compute_interval(divisor, facts)
        return low > 0 or high < 0


def find_addends(value: Value, block: Block) -> list[Value]:
    """The f64 variables from `block` that are terms of sums in the computation of `value`."""
    visited, addends = [value], []
    for current in visited:
        for operand in current.operands:
            if not block.sees(operand):
                if operand not in visited and len(visited) < _VISIT_LIMIT:
                    visited.append(operand)
            elif current.operation == "arith.addf" and operand.type == "f64":
                addends.append(operand)
    return [addend for addend in addends if addend.literal is None]


def compute_interval(b: Builder, value: Value, positive_values: Sequence[Value] = ()) -> Interval:
    """An interval that holds the float `value` in the current block, unless it is NaN.

    Each of `positive_values` is assumed to be at least `MIN_POSITIVE`.
    """
    conditions = [block.condition for block in b.block.chain if block.condition]
    facts = [fact for condition in conditions for fact in _find_facts(*condition)]
    facts += [(positive, Interval(MIN_POSITIVE)) for positive in positive_values]
    with np.errstate(all="ignore"):
        return _Analysis(b.block).compute_interval(value, facts)
