"""Run-time checks, and how they move in front of the loops.

Each loop, and the function, may have two versions. While the fast one is written, a condition
that must hold is offered to the guards of the open versions, outermost first. A guard works out
for which values of its symbols, the values that it can see, some iteration may break the
condition. It takes the condition unless that is so whenever the loops are long, as when an index
is negative on purpose or comes from memory. What no guard takes is checked where it stands. If a
guard fails at run time, the other version runs, in which everything is checked where it stands.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import reduce
from typing import NamedTuple, NoReturn

from polymlir._frontend import affine
from polymlir._frontend.affine import ALWAYS, Cases, Linear, System
from polymlir._frontend.builder import Block, Builder, Location, Value, listed, truth_of
from polymlir._frontend.values import Buffer

#: A loop with this many iterations counts as long.
LONG = 8
#: A byte may well index a table of 256, but few arrays have room for every value of a wider type.
_USEFUL_BOUND = 256


class UnreachableError(Exception):
    """The code being written always raises, so nothing follows it."""


class Failure(NamedTuple):
    """An exception that compiled code can raise. The message may have two `{}` fields."""

    type: type[BaseException]
    message: str | None
    location: Location


class Access(NamedTuple):
    buffer: Buffer
    indices: tuple[Linear, ...]
    block: Block
    is_store: bool


class DeferralMode(Enum):
    #: The loops run, and set a flag where a check fails.
    COLLECT = auto()
    #: The loops set the flag, and write to no buffer that outlives them.
    INSPECT = auto()
    #: The loops make no check, since an inspection has found that none fails.
    EXECUTE = auto()


@dataclass
class Deferral:
    """The checks that one loop nest makes outside its iterations. See `speculation`."""

    mode: DeferralMode = DeferralMode.COLLECT
    flag: Value | None = None
    check_blocks: list[Block] = field(default_factory=list)
    #: The block around the nest, if the nest may be versioned on the signs of variables from it.
    outer_block: Block | None = None
    #: For each check, variables that make it unnecessary if all are positive. Empty if none do.
    check_addends: list[list[Value]] = field(default_factory=list)
    #: The accesses to buffers from outside the nest, in program order.
    accesses: list[Access] = field(default_factory=list)
    #: The memrefs that the nest allocates.
    allocations: set[Value] = field(default_factory=set)


@dataclass
class Guard:
    #: Where the guard is evaluated.
    block: Block
    #: The guard fails if any of these holds.
    violations: list[System] = field(default_factory=list)
    #: It also fails if any of these conditions, which are not affine, is true.
    failure_conditions: list[Value] = field(default_factory=list)

    def _context(self, inner: Block, seeds: set[Value]) -> tuple[Cases, Cases]:
        """What holds in `inner` of the `seeds`; and the same where the loops are long."""
        blocks = inner.chain[: inner.chain.index(self.block)]
        varying = {atom for atom in seeds if not self.block.sees(atom)}
        loops = [block for block in blocks if block.is_loop]
        bounds: list[Linear] = []
        long_bounds: list[Linear] = []
        relations: list[Cases] = []
        pending = sorted(varying, key=lambda atom: atom.number)
        while pending:
            atom = pending.pop()
            found = [atom.facts]
            relations.append(atom.facts)
            for loop in [loop for loop in loops if atom in _atoms(loop.domain)]:
                loops.remove(loop)
                found.append(loop.domain)
                forms = loop.domain[0]
                is_short = sum(forms, affine.ZERO).high < 2 * LONG
                bounds += forms
                long_bounds += forms if is_short else [form - LONG for form in forms]
            for other in (a for cases in found for a in _atoms(cases)):
                if other not in varying and not self.block.sees(other):
                    varying.add(other)
                    pending.append(other)

        def is_known(form: Linear) -> bool:
            return all(atom in varying or self.block.sees(atom) for atom in form.atoms)

        for block in blocks:
            if not block.is_loop:
                kept = tuple(tuple(filter(is_known, system)) for system in block.domain)
                relations.append(affine.either(kept, ()))
        cases = reduce(affine.both, relations, ALWAYS)
        return affine.both(cases, (tuple(bounds),)), affine.both(cases, (tuple(long_bounds),))

    def _project(self, cases: Cases) -> list[System]:
        """The values of the symbols for which `cases` may have a solution."""
        systems = []
        for system in cases:
            projected = affine.project(_with_ranges(system), self.block.sees)
            if projected is not None and not affine.is_empty(projected):
                systems.append(tuple(form for form in projected if form.low < 0))
        return systems

    def _find(self, context: Cases, broken: Cases) -> list[System]:
        return self._project(tuple(system + case for system in context for case in broken))

    def already_excludes(self, inner: Block, broken: Cases) -> bool:
        context, _ = self._context(inner, set(_atoms(broken)))
        return all(map(self._excludes, self._find(context, broken)))

    def models(self, form: Linear) -> bool:
        """Whether `form` is made of symbols and of the counters of loops."""
        return all(atom.span or self.block.sees(atom) for atom in form.atoms)

    def _foresees(self, atoms: list[Value]) -> bool:
        """Whether `atoms` follow from symbols and counters, and not from data."""
        pending, seen = list(atoms), set(atoms)
        while pending:
            atom = pending.pop()
            if atom.span or self.block.sees(atom):
                continue
            sources = [other for other in _atoms(atom.facts) if other.number < atom.number]
            if not sources:
                return False
            pending += [other for other in sources if other not in seen]
            seen.update(sources)
        return True

    def take(self, inner: Block, broken: Cases) -> bool:
        """Makes sure that `broken` never holds in `inner`, unless that is hopeless."""
        context, long_context = self._context(inner, set(_atoms(broken)))
        found = self._find(context, broken)
        fresh = [system for system in found if not self._excludes(system)]
        if not fresh:
            return True
        usual = self._project(long_context) or self._project(context)
        if not self._foresees(_atoms(broken)):
            # What holds whatever the data are may hold only for arrays of one element or none.
            large = tuple(Linear.of(atom) - LONG for atom in dict.fromkeys(_atoms(tuple(found))))
            usual = [case + large for case in usual]
        if all(any(affine.is_subset(_with_ranges(case), bad) for bad in found) for case in usual):
            return False
        self.violations += fresh
        return True

    def _excludes(self, system: System) -> bool:
        return any(_is_plainly_within(system, known) for known in self.violations)

    def evaluate(self, b: Builder) -> Value:
        """Emits the test of whether the guard fails."""
        needed: list[System] = []
        for system in reversed(self.violations):
            if not any(_is_plainly_within(system, other) for other in needed):
                needed.append(system)
        conditions = [all_hold(b, system) for system in needed]
        return _combine(b, "ori", [*conditions, *dict.fromkeys(self.failure_conditions)])


def _is_plainly_within(inner: System, outer: System) -> bool:
    return all(affine.plainly_implies(inner, form) for form in outer)


def _atoms(cases: Cases) -> list[Value]:
    return [atom for system in cases for form in system for atom in form.atoms]


def _with_ranges(system: System) -> System:
    ranges = []
    for atom in dict.fromkeys(_atoms((system,))):
        # The range of a counter follows from its loop's bounds.
        if atom.low > -_USEFUL_BOUND and not atom.span:
            ranges.append(Linear.of(atom) - atom.low)
        if atom.high < _USEFUL_BOUND and not atom.span:
            ranges.append(-Linear.of(atom) + atom.high)
    return (*system, *ranges)


def _combine(b: Builder, operation: str, conditions: list[Value]) -> Value:
    if not conditions:
        return b.constant(operation == "andi", "i1")
    return reduce(lambda x, y: b.op(f"arith.{operation}", x, y), conditions)


def _is_non_negative(b: Builder, form: Linear) -> Value:
    """Tests a form, in arithmetic that is wide enough for it."""
    if len(form.terms) == 1 and form.low < 0 <= form.high:
        [(atom, factor)] = form.terms
        limit = form.constant // abs(factor)
        predicate, bound = ("sge", -limit) if factor > 0 else ("sle", limit)
        return b.compare(predicate, b.index(Linear.of(atom)), b.constant(bound, "index"))
    type_ = "index" if form.fits else "i128"
    return b.compare("sge", b.index(form, type_), b.constant(0, type_))


def all_hold(b: Builder, forms: System) -> Value:
    return _combine(b, "andi", [_is_non_negative(b, form) for form in forms])


def _rule_out(b: Builder, broken: Cases, guards: Iterable[Guard]) -> bool:
    broken = tuple(system for system in broken if all(form.high >= 0 for form in system))
    if not broken:
        return True
    if b.is_checked or any(all(form.low >= 0 for form in system) for system in broken):
        return False
    return b.is_probing or any(guard.take(b.block, broken) for guard in guards)


def _breaking(forms: System) -> Cases:
    return tuple((-form - 1,) for form in forms)


def assume(b: Builder, *forms: Linear) -> bool:
    """Whether the code that follows may rely on every form being non-negative."""
    return _rule_out(b, _breaking(forms), b.guards)


def assume_in_whole_nest(b: Builder, form: Linear) -> bool:
    """For what has a piecewise affine alternative, which is better than a guard inside a nest."""
    count = next((n + 1 for n, guard in enumerate(b.guards) if guard.models(form)), None)
    return _rule_out(b, _breaking((form,)), b.guards[:count])


def is_known(b: Builder, form: Linear) -> bool:
    """Whether `form` is non-negative, with no more asked of the guards."""
    guards = [] if b.is_checked else b.guards
    return form.low >= 0 or any(g.already_excludes(b.block, _breaking((form,))) for g in guards)


def assume_true(b: Builder, condition: Value) -> bool:
    return _rule_out(b, truth_of(condition)[1], b.guards)


def _raise(b: Builder, error: type[BaseException], message: str | None, *shown: Linear) -> None:
    code = b.failures.setdefault(Failure(error, message, b.location), len(b.failures))
    forms = [Linear(constant=code), *shown, affine.ZERO, affine.ZERO][:3]
    operands = [b.cast("arith.index_cast", b.index(form), "i64") for form in forms]
    b.effect(f"func.call @polymlir_fail({listed(operands)}) : (i64, i64, i64) -> ()")


def fail(b: Builder, error: type[BaseException], message: str | None, *shown: Linear) -> NoReturn:
    _raise(b, error, message, *shown)
    raise UnreachableError


def check(
    b: Builder, condition: Value, error: type[BaseException], message: str | None, *shown: Linear
) -> None:
    """Raises `error` here unless `condition` is true."""
    unless(b, condition, error, lambda: _raise(b, error, message, *shown))


def unless(
    b: Builder, condition: Value, error: type[BaseException], raise_: Callable[[], object]
) -> None:
    """Runs `raise_`, which raises `error` or a rarer one, unless `condition` is true."""
    # Known conditions are found only where their check has already run.
    if any(("checked", condition) in block.known for block in b.block.chain):
        return
    if b.is_in_loop:
        b.note(f"checked for {error.__name__} in each iteration, which keeps them in order")
    broken = b.negate(condition)
    with b.inside(Block(b.block)) as body, contextlib.suppress(UnreachableError):
        raise_()
    b.region_op([], f"scf.if {broken} {{", body, "}")
    b.block.known["checked", condition] = condition


def require_true(
    b: Builder, condition: Value, error: type[BaseException], message: str | None, *shown: Linear
) -> None:
    if not assume_true(b, condition):
        check(b, condition, error, message, *shown)


def assume_or_defer(b: Builder, condition: Value, addends: Sequence[Value] = ()) -> bool:
    """Whether a guard, or a flag of the enclosing nest, makes sure that `condition` is true.

    With a flag, the code that follows still runs if it is false, so that must be safe.
    `addends`, if there are any, make `condition` true when all are positive.
    """
    if assume_true(b, condition):
        return True
    if b.deferral is None or b.is_checked:
        return False
    if b.deferral.mode is not DeferralMode.EXECUTE:
        b.deferral.flag = b.deferral.flag or b.create_flag()
        b.deferral.check_blocks.append(b.block)
        b.deferral.check_addends.append(list(addends))
        b.set_flag_if(b.deferral.flag, b.negate(condition))
    return True


def require_deferrable(
    b: Builder,
    condition: Value,
    error: type[BaseException],
    message: str,
    addends: Sequence[Value] = (),
) -> None:
    """Like `require_true`, for a check whose failure only gives a meaningless float."""
    if not assume_or_defer(b, condition, addends):
        check(b, condition, error, message)


def require(
    b: Builder, forms: System, error: type[BaseException], message: str | None, *shown: Linear
) -> None:
    """Raises `error` unless every form is non-negative."""
    if left := tuple(form for form in forms if not assume(b, form)):
        check(b, all_hold(b, left), error, message, *shown)


def snapshot(b: Builder) -> Callable[[], None]:
    """Returns a function that forgets what the guards, notes and accesses have gained since."""
    sizes = [(len(guard.violations), len(guard.failure_conditions)) for guard in b.guards]
    notes = dict(b.notes)
    accesses = b.deferral.accesses if b.deferral else []
    access_count = len(accesses)

    def restore() -> None:
        for guard, (violation_count, condition_count) in zip(b.guards, sizes, strict=True):
            del guard.violations[violation_count:]
            del guard.failure_conditions[condition_count:]
        del accesses[access_count:]
        b.notes = notes

    return restore
