"""Loops, and the variables that they carry. Each takes functions that write its blocks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from polymlir._frontend import (
    affine,
    checks,
    conversions,
    forms,
    integers,
    loop_types,
    overflow,
    totals,
    views,
)
from polymlir._frontend.affine import ALWAYS, ZERO, Linear
from polymlir._frontend.builder import Block, Builder, Recurrence, Value, listed, typed
from polymlir._frontend.control import (
    State,
    branch,
    choose,
    close,
    rebuild_state,
    versioned,
    write_path,
)
from polymlir._frontend.forms import Fixed, Form, ScalarForm, ShadowForm
from polymlir._frontend.values import (
    INT,
    Constant,
    RejectedError,
    Scalar,
    integer,
    scalar_type,
)

#: Types settle in two or three rounds, unless something such as a tuple grows.
_MAX_ROUNDS = 16


class _Body(NamedTuple):
    block: Block
    arguments: list[Value]
    initial: list[Value]
    #: What the next iteration gets.
    yielded: list[Value]
    layout: list[Form]
    #: The state before the loop, and after an iteration.
    state: State
    ends: State
    #: By index in the state, each bounded total and a bound on its magnitude after the loop.
    bounded_totals: dict[int, tuple[Recurrence, int]]


def _sweep(b: Builder, mark: Value, yielded: Sequence[Value]) -> None:
    for value in yielded:
        if value.type.startswith("memref"):
            b.effect(f"func.call @polymlir_keep({views.address_of(b, value)}) : (index) -> ()")
    b.effect(f"func.call @polymlir_sweep({mark}) : (i64) -> ()")


def _assume_totals_bounded(
    b: Builder, state: State, current: State
) -> dict[int, totals.Assumption]:
    assumptions = {}
    for index, (initial, item) in enumerate(zip(state, current, strict=True)):
        is_total = item is not initial and scalar_type(item) == scalar_type(initial) == INT
        if is_total and (b.location, index) not in b.unbounded_totals:
            [argument] = conversions.to_form(b, item).atoms
            if assumption := totals.assume_bounded(b, argument, conversions.to_form(b, initial)):
                assumptions[index] = assumption
    return assumptions


def _prove_totals_bounded(
    b: Builder, assumptions: dict[int, totals.Assumption], ends: State, trip_count: Linear
) -> dict[int, tuple[Recurrence, int]]:
    """Proves what it can of `assumptions`, and records that the others must not be made again."""
    bounded_totals = {}
    for index, assumption in assumptions.items():
        if scalar_type(ends[index]) == INT:
            following = conversions.to_form(b, ends[index])
            recurrence = Recurrence(assumption.argument, assumption.initial, following, trip_count)
            if (magnitude := totals.prove_bounded(b, assumption, recurrence)) is not None:
                bounded_totals[index] = (recurrence, magnitude)
                continue
        b.unbounded_totals.add((b.location, index))
    return bounded_totals


def _add_shadows(
    b: Builder, layout: list[Form], states: Sequence[State], trip_count: Linear
) -> list[Form]:
    """Gives a shadow to each sum of NumPy's integers that a loop carries.

    `states` has the state before the loop, and at the start and the end of its body.
    """
    shadowed = list(layout)
    for index, (form, *items) in enumerate(zip(layout, *states, strict=True)):
        key = (b.location, index)
        if not isinstance(form, ScalarForm) or not overflow.can_wrap(form.type):
            continue
        if form.shadow or key in b.shadowed_totals or overflow.needs_shadow(b, *items):
            b.shadowed_totals.add(key)
            is_long = trip_count.high >= 2 * checks.LONG
            bit_count = overflow.choose_shadow_width(form.type.dtype, is_long)
            if not form.shadow or form.shadow.bit_count < bit_count:
                shadowed[index] = replace(form, shadow=ShadowForm(bit_count, b.location))
    return shadowed


def _settle(
    b: Builder,
    state: State,
    new_block: Callable[[], Block],
    body: Callable[[State], State],
    trip_count: Linear | None,
) -> _Body:
    """Writes a loop's body until the forms of the state cover what an iteration leaves.

    `trip_count` bounds the number of iterations. It is None for a `while` loop.
    """
    location, was_probing = b.location, b.is_probing
    is_optimised = trip_count is not None and not b.is_checked
    layout: list[Form] = [Fixed(item) for item in state]
    for round_ in range(_MAX_ROUNDS + len(state)):
        restore = checks.snapshot(b)
        is_trial = round_ == 0 and bool(state) and not was_probing
        b.is_probing = was_probing or is_trial
        b.epoch += 1
        block = new_block()
        block.trip_count = trip_count
        arguments = [b.value(type_, block) for form in layout for type_ in forms.types_of(form)]
        for argument in arguments:
            argument.text = "argument"
        with b.inside(block):
            current = rebuild_state(b, layout, arguments)
        may_assume = is_optimised and not b.is_probing
        assumptions = _assume_totals_bounded(b, state, current) if may_assume else {}
        try:
            last = write_path(b, block, lambda: body(current)).state  # noqa: B023
        finally:
            b.is_probing = was_probing
        b.location = location
        b.epoch += 1
        ends = state if last is None else last
        pairs = enumerate(zip(layout, ends, strict=True))
        merged = [forms.merge(b, form, Fixed(end), (location, n)) for n, (form, end) in pairs]
        if trip_count and is_optimised:
            merged = _add_shadows(b, merged, (state, current, ends), trip_count)
        variables = zip(merged, state, current, ends, strict=True)
        is_counted = trip_count is not None
        merged = [loop_types.add_type_flag(b, is_counted, *variable) for variable in variables]
        if merged == layout and not is_trial:
            bounded_totals = _prove_totals_bounded(b, assumptions, ends, trip_count or ZERO)
            if len(bounded_totals) == len(assumptions):
                break
        restore()
        layout = merged
    else:
        raise RejectedError("a variable of this loop has a new type in every iteration")

    initial = [
        v for item, form in zip(state, layout, strict=True) for v in forms.flatten(b, item, form)
    ]
    with b.inside(block):
        yielded = arguments if last is None else close(b, last, layout)
        b.flush_flags()
    if block.has_loose_buffers:
        b.block.has_loose_buffers = True
        mark = b.define("func.call @polymlir_mark() : () -> i64", "i64")
        with b.inside(block):
            _sweep(b, mark, yielded)
    return _Body(block, arguments, initial, yielded, layout, state, ends, bounded_totals)


def _finish(b: Builder, body: _Body, *parts: str | Block, name: str | None = None) -> State:
    values = b.region_op([value.type for value in body.initial], *parts, name=name)
    for value, *operands in zip(values, body.arguments, body.initial, body.yielded, strict=True):
        value.text, value.operands = "loop", tuple(operands)
    results = rebuild_state(b, body.layout, values)
    for index, (recurrence, magnitude) in body.bounded_totals.items():
        [total] = conversions.to_form(b, results[index]).atoms
        total.recurrence = recurrence
        integers.atom(total, -magnitude, magnitude)
    variables = zip(results, body.state, body.ends, strict=True)
    for index, (result, initial, end) in enumerate(variables):
        if not isinstance(result, Scalar) or result is initial:
            continue
        if not (isinstance(initial, Scalar) and initial.shadow):
            results[index] = result = overflow.resolve_shadow(b, result)
        if result.guises:
            results[index] = loop_types.resolve_type(b, result, initial, end, body.block.trip_count)
    return results


def _bindings(body: _Body) -> str:
    return listed([f"{x} = {y}" for x, y in zip(body.arguments, body.initial, strict=True)])


def counted_loop(
    b: Builder,
    start: Linear,
    stop: Linear,
    state: State,
    body: Callable[[Linear, State], State],
    name: str | None = None,
) -> State:
    """Runs `body` for each integer from `start` up to `stop`. `name` is the loop's source name."""
    if (stop - start).high <= 0:
        return state
    counters: list[Value] = []

    def new_block() -> Block:
        block = Block(b.block, is_loop=True)
        counters.append(b.value("index", block))
        counters[-1].span = (start, stop - 1)
        counter = integers.atom(counters[-1], start.low, min(stop.high, affine.INT64_MAX) - 1)
        block.domain = ((counter - start, stop - 1 - counter),)
        return block

    def iterate(current: State) -> State:
        return body(Linear.of(counters[-1]), current)

    loop = _settle(b, state, new_block, iterate, stop - start)
    with b.inside(loop.block):
        b.effect(f"scf.yield {typed(loop.yielded)}")
    step = b.constant(1, "index")
    head = f"scf.for {counters[-1]} = {b.index(start)} to {b.index(stop)} step {step}"
    if loop.initial:
        head += f" iter_args({_bindings(loop)}) -> ({listed([v.type for v in loop.initial])})"
    tail = "} {polymlir.skip}" if b.is_checked else "}"
    return _finish(b, loop, head + " {", loop.block, tail, name=name)


def conditional_loop(
    b: Builder,
    state: State,
    test: Callable[[State], Value | bool],
    body: Callable[[State], State],
    trip_count: Linear | None = None,
) -> State:
    """Runs `body` while `test` holds.

    If `trip_count` is given and positive, the body runs at least once and at most that often.
    """
    conditions: list[Value | bool] = []
    ends: list[State] = []

    # The test and the body share a block, so that the body knows what the test found.
    def step(current: State) -> State:
        conditions.append(False)
        conditions[-1] = condition = test(current)

        def proceed() -> State:
            ends.append(body(current))
            return ends[-1]

        return branch(b, condition, proceed, lambda: current)

    loop = _settle(b, state, lambda: Block(b.block, ALWAYS, is_loop=True), step, trip_count)
    if ends:
        loop = loop._replace(ends=ends[-1])
    last = conditions[-1]
    condition = b.constant(last, "i1") if isinstance(last, bool) else last
    with b.inside(loop.block):
        b.effect(f"scf.condition({condition}) {typed(loop.yielded)}")
    passed = [b.value(value.type) for value in loop.initial]
    types = listed([value.type for value in passed])
    head = f"scf.while ({_bindings(loop)}) : ({types}) -> ({types}) {{"
    label = f"}} do {{ ^bb0({listed([f'{v}: {v.type}' for v in passed])}):"
    tail = f"scf.yield {typed(passed)} }}" + (" attributes {polymlir.skip}" if b.is_checked else "")
    return _finish(b, loop, head, loop.block, label, tail)


def interruptible_loop(
    b: Builder,
    span: tuple[Linear, Linear],
    state: State,
    is_stopped: Callable[[State], Value | bool],
    body: Callable[[Linear, State], State],
) -> State:
    """A counted loop that also ends once `is_stopped` holds."""
    start, stop = span

    def test(current: State) -> Value | bool:
        counter = conversions.to_form(b, current[0])
        more = conversions.from_condition(integers.compare(b, np.less, counter, stop))
        go_on = choose(b, is_stopped(current[1:]), lambda: Constant(False), lambda: more)
        return conversions.to_condition(b, go_on)

    def step(current: State) -> State:
        counter = conversions.to_form(b, current[0])
        block = Block(b.block, ((counter - start, stop - 1 - counter),), is_loop=True)
        try:
            with b.inside(block):
                return [integer(counter + 1), *body(counter, current[1:])]
        finally:
            b.splice(block)

    return conditional_loop(b, [integer(start), *state], test, step, stop - start)[1:]


def nest(
    b: Builder,
    shape: Sequence[Linear],
    state: State,
    body: Callable[[list[Linear], State], State],
    names: Sequence[str | None] = (),
) -> State:
    """Runs `body` for each index of an array, in row-major order. `names` are by axis."""

    def level(indices: list[Linear], current: State) -> State:
        if len(indices) == len(shape):
            return body(indices, current)
        size = shape[len(indices)]
        if size == affine.ONE:
            return level([*indices, ZERO], current)
        name = names[len(indices)] if names else None
        return counted_loop(
            b, ZERO, size, current, lambda i, inner: level([*indices, i], inner), name
        )

    return versioned(b, lambda: level([], state))
