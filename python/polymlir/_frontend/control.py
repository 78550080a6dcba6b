"""Branches and versions. Each takes functions that write its blocks."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from polymlir._frontend import affine, checks, conversions, forms, integers
from polymlir._frontend.affine import Cases, Linear
from polymlir._frontend.builder import Block, Builder, Value, listed, truth_of, typed
from polymlir._frontend.checks import UnreachableError
from polymlir._frontend.forms import ArrayForm, Fixed, Form, ScalarForm
from polymlir._frontend.values import INT, Constant, Item, Mixed, RejectedError, Scalar, scalar_type

State = Sequence[Item]
Action = Callable[..., Item]


class Path(NamedTuple):
    block: Block
    #: None if the path always raises.
    state: State | None


def write_path(b: Builder, block: Block, body: Callable[[], State]) -> Path:
    with b.inside(block):
        try:
            return Path(block, body())
        except UnreachableError:
            return Path(block, None)


def close(b: Builder, state: State, layout: Sequence[Form]) -> list[Value]:
    """The values that leave the current block. Frees the buffers that stay behind."""
    values = [
        v for item, form in zip(state, layout, strict=True) for v in forms.flatten(b, item, form)
    ]
    leaves = [leaf for form in layout for leaf in forms.leaves(form)]
    leaving = {origin for leaf in leaves if isinstance(leaf, ArrayForm) for origin in leaf.origins}
    for memref, origin in b.block.allocations:
        if origin in leaving:
            b.block.has_loose_buffers = True
        else:
            b.effect(f"memref.dealloc {memref} : {memref.type}")
    b.block.allocations = []
    return values


def rebuild_state(b: Builder, layout: Sequence[Form], values: Sequence[Value]) -> list[Item]:
    remaining = iter(values)
    return [forms.rebuild(b, form, remaining) for form in layout]


def _select(b: Builder, condition: Value, x: Value, y: Value) -> Value:
    """A choice, written if possible as `and`, `or` or a sum, which can be reductions."""
    if x.type == "i1" and y is b.constant(False, "i1"):
        return condition if x is b.constant(True, "i1") else b.op("arith.andi", condition, x)
    if x.type == "i1" and x is b.constant(True, "i1"):
        return b.op("arith.ori", condition, y)
    if x.operation == "arith.addi" and x.type != "index" and x.operands[0] is y:
        term = b.select(condition, x.operands[1], b.constant(0, x.type))
        return b.op("arith.addi", y, term)
    return b.select(condition, x, y)


def _describe_result(b: Builder, result: Item, truth: tuple[Cases, Cases], *sides: Item) -> None:
    """Passes on what is known of an integer or a condition on both sides of a branch."""
    if not isinstance(result, Scalar) or any(scalar_type(side) is None for side in sides):
        return
    if isinstance(result.data, Linear):
        if all(scalar_type(side) == INT for side in sides):
            options = [conversions.to_form(b, side) for side in sides]
            integers.describe_choice(result.data.atoms[0], truth, *options)
    elif result.data.type == "i1" and not result.data.truth:
        x, y = (truth_of(conversions.convert(b, side, result.type.dtype)) for side in sides)
        when_true, when_false = (
            affine.either(affine.both(truth[0], x[n]), affine.both(truth[1], y[n])) for n in (0, 1)
        )
        result.data.truth = (when_true, when_false)


def join_paths(b: Builder, condition: Value, first: Path, second: Path) -> State:
    if first.state is None or second.state is None:
        dead, rest = (first, second) if first.state is None else (second, first)
        test = condition if dead is first else b.negate(condition)
        b.region_op([], f"scf.if {test} {{", dead.block, "}")
        return splice_path(b, rest)

    pairs = list(zip(first.state, second.state, strict=True))
    layout = [forms.merge(b, Fixed(x), Fixed(y), (b.location, n)) for n, (x, y) in enumerate(pairs)]
    with b.inside(first.block):
        xs = close(b, first.state, layout)
    with b.inside(second.block):
        ys = close(b, second.state, layout)
    flags = list(first.block.pending_flags | second.block.pending_flags)
    for block, yielded in ((first.block, xs), (second.block, ys)):
        yielded += [block.pending_flags.pop(flag, b.constant(False, "i1")) for flag in flags]
    if first.block.is_pure and second.block.is_pure:
        b.splice(first.block)
        b.splice(second.block)
        values = [_select(b, condition, x, y) for x, y in zip(xs, ys, strict=True)]
    else:
        for block, yielded in ((first.block, xs), (second.block, ys)):
            b.block.has_loose_buffers |= block.has_loose_buffers
            with b.inside(block):
                b.effect(f"scf.yield {typed(yielded)}")
        types = [x.type for x in xs]
        head = f"scf.if {condition} -> ({listed(types)}) {{"
        values = b.region_op(types, head, first.block, "} else {", second.block, "}")
        for value, x, y in zip(values, xs, ys, strict=True):
            value.text, value.operands = "arith.select", (condition, x, y)
    for flag, value in zip(flags, values[len(values) - len(flags) :], strict=True):
        b.set_flag_if(flag, value)
    results = rebuild_state(b, layout, values)
    for result, form, pair in zip(results, layout, pairs, strict=True):
        if isinstance(form, ScalarForm):
            _describe_result(b, result, (first.block.domain, second.block.domain), *pair)
    return results


def branch(
    b: Builder, condition: Value | bool, then: Callable[[], State], otherwise: Callable[[], State]
) -> State:
    if isinstance(condition, bool):
        return then() if condition else otherwise()
    location = b.location
    when_true, when_false = truth_of(condition)
    then_block, else_block = Block(b.block, when_true), Block(b.block, when_false)
    then_block.condition, else_block.condition = (condition, True), (condition, False)
    first = write_path(b, then_block, then)
    b.location = location
    second = write_path(b, else_block, otherwise)
    b.location = location
    return join_paths(b, condition, first, second)


def choose(
    b: Builder, condition: Value | bool, then: Callable[[], Item], otherwise: Callable[[], Item]
) -> Item:
    return branch(b, condition, lambda: [then()], lambda: [otherwise()])[0]


def dispatch(b: Builder, items: Sequence[Item], action: Action) -> Item:
    """Calls `action` on `items`, once for each type that a mixed one may have."""
    at = next((n for n, item in enumerate(items) if isinstance(item, Mixed)), None)
    if at is None:
        return action(*items)
    mixed = items[at]
    assert isinstance(mixed, Mixed)

    def attempt(number: int) -> Item:
        alternative = mixed.alternatives[number]
        try:
            return dispatch(b, [*items[:at], alternative, *items[at + 1 :]], action)
        except RejectedError as error:
            if alternative != Constant(None):
                raise
            checks.fail(b, TypeError, str(error))

    def from_number(number: int) -> Item:
        if number == len(mixed.alternatives) - 1:
            return attempt(number)
        is_chosen = b.compare("eq", mixed.tag, b.constant(number, "index"))
        return choose(b, is_chosen, lambda: attempt(number), lambda: from_number(number + 1))

    return from_number(0)


def versioned(b: Builder, body: Callable[[], State]) -> State:
    """Writes `body` under a new guard, and again with every check if the guard may fail."""
    if b.is_checked or b.is_probing:
        return body()
    location = b.location
    guard = checks.Guard(b.block)
    b.guards.append(guard)
    try:
        fast = write_path(b, Block(b.block), body)
    finally:
        b.guards.pop()
    b.location = location
    if not guard.violations and not guard.failure_conditions:
        return splice_path(b, fast)
    holds = b.negate(guard.evaluate(b))
    return join_paths(b, holds, fast, write_checked_path(b, body))


def splice_path(b: Builder, path: Path) -> State:
    """Continues the current block with `path`."""
    b.splice(path.block)
    if path.state is None:
        raise UnreachableError
    return path.state


def write_checked_path(b: Builder, body: Callable[[], State]) -> Path:
    """Writes `body` with every check where it stands."""
    location = b.location
    b.is_checked = True
    try:
        return write_path(b, Block(b.block), body)
    finally:
        b.is_checked, b.location = False, location
