"""Affine forms over integer SSA values, and the projection of systems of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from polymlir._frontend.builder import Value

INT64_MIN = -(2**63)
INT64_MAX = 2**63 - 1

Terms = tuple[tuple["Value", int], ...]


@dataclass(frozen=True, slots=True)
class Linear:
    """`constant` plus a multiple of each of some values, its atoms, in order of creation."""

    terms: Terms = ()
    constant: int = 0

    @staticmethod
    def of(atom: Value) -> Linear:
        return Linear(((atom, 1),))

    def __add__(self, other: Linear | int) -> Linear:
        if isinstance(other, int):
            return Linear(self.terms, self.constant + other)
        factors = dict(self.terms)
        for atom, factor in other.terms:
            factors[atom] = factors.get(atom, 0) + factor
        terms = sorted((term for term in factors.items() if term[1]), key=lambda t: t[0].number)
        return Linear(tuple(terms), self.constant + other.constant)

    def __mul__(self, factor: int) -> Linear:
        terms = tuple((atom, own * factor) for atom, own in self.terms) if factor else ()
        return Linear(terms, self.constant * factor)

    def __neg__(self) -> Linear:
        return self * -1

    def __sub__(self, other: Linear | int) -> Linear:
        return self + -other

    @property
    def atoms(self) -> list[Value]:
        return [atom for atom, _ in self.terms]

    @property
    def low(self) -> int:
        return self.constant + sum(k * (a.low if k > 0 else a.high) for a, k in self.terms)

    @property
    def high(self) -> int:
        return self.constant + sum(k * (a.high if k > 0 else a.low) for a, k in self.terms)

    @property
    def fits(self) -> bool:
        """Whether the form is sure to be a 64-bit integer."""
        return self.low >= INT64_MIN and self.high <= INT64_MAX


ZERO = Linear()
ONE = Linear(constant=1)

#: Holds when every form is non-negative.
System = tuple[Linear, ...]
#: Holds when any system does.
Cases = tuple[System, ...]

ALWAYS: Cases = ((),)
NEVER: Cases = ()

# Past these sizes constraints are forgotten, which only makes a set larger.
_MAX_CASES = 32
_MAX_CONSTRAINTS = 200


def equal(left: Linear, right: Linear) -> System:
    return (left - right, right - left)


def both(left: Cases, right: Cases) -> Cases:
    """A superset of the intersection."""
    if len(left) * len(right) > _MAX_CASES:
        return left
    return tuple(first + second for first in left for second in right)


def either(left: Cases, right: Cases) -> Cases:
    """A superset of the union."""
    cases = tuple(dict.fromkeys(left + right))
    return ALWAYS if () in cases or len(cases) > _MAX_CASES else cases


def _tighten(system: Iterable[Linear]) -> System | None:
    """Divides out common factors and keeps the strongest of parallel constraints."""
    strongest: dict[Terms, int] = {}
    for form in system:
        terms, constant = form.terms, form.constant
        if not terms:
            if constant < 0:
                return None
            continue
        divisor = math.gcd(*(factor for _, factor in terms))
        if divisor > 1:
            terms = tuple((atom, factor // divisor) for atom, factor in terms)
            constant //= divisor
        strongest[terms] = min(constant, strongest.get(terms, constant))
    return tuple(Linear(*item) for item in strongest.items())[:_MAX_CONSTRAINTS]


def project(system: System, keep: Callable[[Value], bool]) -> System | None:
    """Eliminates the atoms not to `keep`, after Fourier and Motzkin.

    The result holds wherever `system` has an integer solution. None means that it has none.
    """
    current = _tighten(system)
    atoms = {atom for form in system for atom, _ in form.terms if not keep(atom)}
    for atom in sorted(atoms, key=lambda value: -value.number):
        if current is None:
            break
        lower, upper, rest = [], [], []
        for form in current:
            factor = dict(form.terms).get(atom, 0)
            if factor > 0:
                lower.append((form, factor))
            elif factor < 0:
                upper.append((form, -factor))
            else:
                rest.append(form)
        current = _tighten(rest + [low * m + high * k for low, k in lower for high, m in upper])
    return current


def is_empty(system: System) -> bool:
    """Whether `system` is proved to have no solution."""
    return project(system, lambda _: False) is None


def plainly_implies(system: System, form: Linear) -> bool:
    return any(own.terms == form.terms and own.constant <= form.constant for own in system)


def is_subset(inner: System, outer: System) -> bool:
    return all(plainly_implies(inner, form) or is_empty((*inner, -form - 1)) for form in outer)
