"""Finds after a loop whether a variable still has the type that it started with.

After `s = 0.0` and a loop that assigns float32 values to `s`, it is a Python float if no assignment
ran. The loop carries one float32 for both cases. Only if a later operation depends on the type is
it worked out, in the cheapest way that applies:

1. If every iteration assigns, from the trip count.
2. If each assignment makes the value strictly greater, or each strictly less, from the value.
3. From a flag that the loop carries beside the value.
"""

from dataclasses import replace

from polymlir._frontend import checks
from polymlir._frontend.affine import Linear
from polymlir._frontend.builder import Builder, Value
from polymlir._frontend.forms import Form, ScalarForm
from polymlir._frontend.values import INT, Guise, Item, Mixed, Scalar, guises_of, scalar_type

#: The number of definitions through which a value is traced.
_MAX_DEPTH = 8


def _is_monotonic(value: Value, start: Value, relation: str, depth: int = _MAX_DEPTH) -> bool:
    """Whether `value` is `start`, or else is strictly greater ("gt") or less ("lt") than it."""
    if value is start or not depth or value.operation not in ("loop", "arith.select"):
        return value is start
    first, second, third = value.operands
    if value.operation == "loop":
        starts = [(second, start), (third, first)]
    else:
        starts = [(third, start)]
        if not _implies_order(first, second, third, relation):
            starts.append((second, start))
    return all(_is_monotonic(*pair, relation, depth - 1) for pair in starts)


def _implies_order(condition: Value, x: Value, y: Value, relation: str) -> bool:
    if condition.operation == "arith.andi":
        return any(_implies_order(part, x, y, relation) for part in condition.operands)
    if condition.operation not in ("arith.cmpi", "arith.cmpf"):
        return False
    own = condition.text.split()[1][1:3]
    return own in ("gt", "lt") and condition.operands == ((x, y) if own == relation else (y, x))


def _is_running_extreme(
    value: Value | Linear, start: Value | Linear, guises: frozenset[Guise]
) -> bool:
    """Whether `value` differs from `start`, which holds `guises` exactly, if it was assigned."""
    if not isinstance(value, Value) or not isinstance(start, Value):
        return False
    is_exact = all(guise.is_exact for guise in guises)
    return is_exact and any(_is_monotonic(value, start, relation) for relation in ("gt", "lt"))


def _is_always_assigned(end: Item, own: Scalar | ScalarForm) -> bool:
    return scalar_type(end) == own.type and not guises_of(end)


def _are_initial(guises: frozenset[Guise], initial: Item) -> bool:
    """Whether the only alternative to the variable's own type is the constant `initial`."""
    return bool(guises) and all(guise.constant == initial for guise in guises)


def _is_resolution_needed(b: Builder, guises: frozenset[Guise]) -> bool:
    """Whether an earlier attempt found an operation that depends on one of `guises`."""
    joins = {guise.join for guise in guises}
    for join in joins:
        b.resolvable_joins.setdefault(join, set()).update(joins)
    return bool(joins & b.resolved_joins)


def add_type_flag(
    b: Builder, is_counted: bool, form: Form, initial: Item, current: Item, end: Item
) -> Form:
    """`form` with a flag, if needed, for a variable that the body takes from `current` to `end`."""
    if not isinstance(form, ScalarForm) or form.type == INT or current is initial:
        return form
    if not _are_initial(form.guises, initial) or not isinstance(end, Scalar):
        return form
    if is_counted and _is_always_assigned(end, form):
        return form
    if not isinstance(current, Scalar) or _is_running_extreme(end.data, current.data, form.guises):
        return form
    return replace(form, has_type_flag=True) if _is_resolution_needed(b, form.guises) else form


def resolve_type(
    b: Builder, result: Scalar, initial: Item, end: Item, trip_count: Linear | None
) -> Item:
    """The loop's `result` with no alternative types, if that is needed and possible."""
    value, guises = result.data, result.guises
    resolved = replace(result, guises=frozenset(), has_own_type=None)
    if trip_count and _is_always_assigned(end, result):
        if trip_count.low > 0:
            return resolved
        if not _is_resolution_needed(b, guises):
            return result
        if checks.assume_in_whole_nest(b, trip_count - 1):
            return resolved
        if guises_of(initial) or scalar_type(initial) in (None, result.type):
            return result
        has_own_type = checks.all_hold(b, (trip_count - 1,))
    elif not _are_initial(guises, initial) or not _is_resolution_needed(b, guises):
        return result
    elif result.has_own_type:
        has_own_type = result.has_own_type
    elif (
        isinstance(value, Value)
        and value.operation == "loop"
        and _is_running_extreme(value, value.operands[1], guises)
    ):
        predicate = "one" if result.type.dtype.kind == "f" else "ne"
        has_own_type = b.compare(predicate, value, value.operands[1])
    else:
        return result
    return Mixed(b.cast("arith.index_castui", has_own_type, "index"), (initial, resolved))
