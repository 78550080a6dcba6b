"""Subscripts, and the elements that they name."""

from collections.abc import Sequence

import numpy as np

from polymlir._frontend import affine, checks, conversions, integers
from polymlir._frontend.affine import ONE, ZERO, Linear
from polymlir._frontend.builder import Block, Builder, Value, listed
from polymlir._frontend.values import (
    NONE,
    Array,
    Axis,
    Buffer,
    Constant,
    DType,
    Elementwise,
    Item,
    Origin,
    RejectedError,
    Slice,
    describe,
    scalar_type,
    storage_type,
)

ELLIPSIS = Constant(...)
EVERYTHING = Slice(NONE, NONE, NONE)


def memref_type(dtype: DType, rank: int, last_stride: str | None = None) -> str:
    """A type with run-time sizes: contiguous, or else strided with the given last stride."""
    body = "?x" * rank + storage_type(dtype)
    if last_stride is None:
        return f"memref<{body}>"
    strides = listed([*["?"] * (rank - 1), last_stride][:rank])
    return f"memref<{body}, strided<[{strides}], offset: ?>>"


def sizes_of(b: Builder, memref: Value, rank: int) -> tuple[Linear, ...]:
    texts = (f"memref.dim {memref}, {b.constant(n, 'index')} : {memref.type}" for n in range(rank))
    return tuple(integers.atom(b.pure(t, "index", memref), 0, integers.MAX_SIZE) for t in texts)


def wrap(b: Builder, memref: Value, dtype: DType, rank: int, origins: frozenset[Origin]) -> Array:
    """The whole of a memref whose sizes are known only to itself."""
    sizes = sizes_of(b, memref, rank)
    return Array.whole(Buffer(memref, dtype, sizes, "strided" not in memref.type, origins))


def reinterpret(
    b: Builder, memref: Value, type_: str, offset: str, *parts: Sequence[object]
) -> Value:
    sizes, strides = parts
    return b.define(
        f"memref.reinterpret_cast {memref} to offset: [{offset}], sizes: [{listed(sizes)}], "
        f"strides: [{listed(strides)}] : {memref.type} to {type_}",
        type_,
    )


def extract_metadata(b: Builder, buffer: Buffer) -> tuple[Value, Value, list[Value]]:
    """The base of a buffer's memory, and its offset and strides in elements."""
    memref, rank = buffer.memref, len(buffer.sizes)
    types = [memref_type(buffer.dtype, 0), *["index"] * (2 * rank + 1)]
    text = f"memref.extract_strided_metadata {memref} : {memref.type} -> {listed(types)}"
    base, start, *fields = b.region_op(types, text)
    return base, start, fields[rank:]


def flat_layout(b: Builder, array: Array) -> tuple[Value, Linear, list[Linear]]:
    """The base of a view's memory, and its offset and strides in elements."""
    base, start, fields = extract_metadata(b, array.buffer)
    strides = [Linear.of(stride) for stride in fields]
    offset = Linear.of(start)
    for position, stride in zip(array.offsets, strides, strict=True):
        offset += integers.multiply_unchecked(b, position, stride)
    steps = [
        ZERO if dimension is None else integers.multiply_unchecked(b, step, strides[dimension])
        for dimension, _, step in array.axes
    ]
    return base, offset, steps


def to_strided_memref(b: Builder, array: Array) -> Value:
    """The view as one SSA value."""
    base, offset, steps = flat_layout(b, array)
    type_ = memref_type(array.dtype, len(array.axes), "?")
    sizes = [b.index(size) for size in array.shape]
    return reinterpret(b, base, type_, str(b.index(offset)), sizes, [b.index(s) for s in steps])


def address_of(b: Builder, memref: Value) -> Value:
    """The same for all views of one argument or allocation."""
    text = f"memref.extract_aligned_pointer_as_index {memref} : {memref.type} -> index"
    return b.pure(text, "index", memref)


def _is_from_the_end(b: Builder, index: Linear) -> bool:
    """Whether the code may rely on `index` being negative, as whoever writes `a[-k]` means."""
    is_negated = index.constant <= 0 and all(factor < 0 for _, factor in index.terms)
    return index.high < 0 or (
        is_negated and index.low < 0 and checks.assume_in_whole_nest(b, -index - 1)
    )


def _position(b: Builder, index: Linear, size: Linear, axis: int) -> Linear:
    """An index counted from the start, and known to be in range."""
    message = f"index {{}} is out of bounds for axis {axis} with size {{}}"
    if _is_from_the_end(b, index):
        checks.require(b, (index + size,), IndexError, message, index, size)
        return index + size
    if checks.assume_in_whole_nest(b, index):
        checks.require(b, (size - 1 - index,), IndexError, message, index, size)
        return index
    if bounds := [form for form in (index + size, size - 1 - index) if not checks.assume(b, form)]:
        return _checked_position(b, index, size, tuple(bounds), message)
    return integers.choose(b, integers.compare(b, np.less, index, ZERO), index + size, index)


def _checked_position(
    b: Builder, index: Linear, size: Linear, bounds: affine.System, message: str
) -> Linear:
    """Costs one comparison, unless the index is negative."""
    value = b.index(index)
    key = ("position", value, size)
    if known := next((block.known[key] for block in b.block.chain if key in block.known), None):
        return Linear.of(known)
    is_usual = b.compare("ult", value, b.index(size))
    with b.inside(Block(b.block)) as rare:
        checks.check(b, checks.all_hold(b, bounds), IndexError, message, index, size)
        b.effect(f"scf.yield {b.index(index + size)} : index")
    head = f"scf.if {is_usual} -> index {{ scf.yield {value} : index }} else {{"
    [position] = b.region_op(["index"], head, rare, "}")
    position.facts = ((size - 1 - Linear.of(position),),)
    b.block.known[key] = position
    return integers.atom(position, 0, integers.MAX_SIZE - 1)


def _clamp(b: Builder, bound: Linear, size: Linear, lowest: Linear, highest: Linear) -> Linear:
    """One end of a slice, counted from the start and cut to the array."""
    if _is_from_the_end(b, bound):
        bound += size
    elif checks.assume_in_whole_nest(b, bound):
        return (
            bound
            if checks.assume_in_whole_nest(b, highest - bound)
            else integers.minimum(b, bound, highest)
        )
    else:
        bound = integers.choose(b, integers.compare(b, np.less, bound, ZERO), bound + size, bound)
    if not checks.assume_in_whole_nest(b, bound - lowest):
        bound = integers.maximum(b, bound, lowest)
    return (
        bound
        if checks.assume_in_whole_nest(b, highest - bound)
        else integers.minimum(b, bound, highest)
    )


def _resolve_step(b: Builder, item: Item, message: str) -> Linear:
    step = ONE if item == NONE else conversions.to_form(b, item)
    if step == ZERO:
        checks.fail(b, ValueError, message)
    checks.require_true(b, integers.condition(b, np.not_equal, step, ZERO), ValueError, message)
    return step


def at_least_zero(b: Builder, count: Linear) -> Linear:
    return count if checks.assume_in_whole_nest(b, count) else integers.maximum(b, count, ZERO)


def resolve_range(b: Builder, bounds: Slice) -> tuple[Linear, Linear, Linear]:
    """The start, the step and the length, which is negative for some empty ranges."""
    start, stop = conversions.to_form(b, bounds.start), conversions.to_form(b, bounds.stop)
    step = _resolve_step(b, bounds.step, "range() arg 3 must not be zero")
    return start, step, integers.count_steps(b, integers.bounded(b, stop - start), step)


def step_from(b: Builder, start: Linear, steps: Linear, step: Linear) -> Linear:
    return start + integers.multiply_unchecked(b, steps, step)


def _resolve_slice(b: Builder, part: Slice, size: Linear) -> tuple[Linear, Linear, Linear]:
    """The first index, the step and the length."""
    step = _resolve_step(b, part.step, "slice step cannot be zero")
    is_forward = integers.compare(b, np.greater, step, ZERO)
    lowest = integers.choose(b, is_forward, ZERO, -ONE)
    highest = size + lowest

    def end(item: Item, forward: Linear, backward: Linear) -> Linear:
        if item == NONE:
            return integers.choose(b, is_forward, forward, backward)
        return _clamp(b, conversions.to_form(b, item), size, lowest, highest)

    start, stop = end(part.start, lowest, highest), end(part.stop, highest, lowest)
    return start, step, at_least_zero(b, integers.count_steps(b, stop - start, step))


def count_axes(part: Item) -> int:
    """How many axes one part of a subscript uses up."""
    if isinstance(part, Array | Elementwise) and part.dtype.kind == "b":
        return len(part.shape)
    return part not in (NONE, ELLIPSIS)


def expand_ellipsis(parts: Sequence[Item], rank: int) -> list[Item]:
    used = sum(map(count_axes, parts))
    if used > rank:
        raise RejectedError(f"too many indices: the array has {rank} dimensions, not {used}")
    at = parts.index(ELLIPSIS) if ELLIPSIS in parts else len(parts)
    return [*parts[:at], *[EVERYTHING] * (rank - used), *parts[at + 1 :]]


def subscript(b: Builder, array: Array, index: Item) -> tuple[Array, bool]:
    """The view that `index` selects, and whether NumPy would give a scalar in its place."""
    parts = index if isinstance(index, tuple) else (index,)
    offsets = list(array.offsets)
    axes: list[Axis] = []
    remaining = iter(enumerate(array.axes))
    for part in expand_ellipsis(parts, len(array.axes)):
        if part == NONE:
            axes.append(Axis(None, ONE))
            continue
        type_ = scalar_type(part)
        if not isinstance(part, Slice) and (type_ is None or type_.dtype.kind == "b"):
            raise RejectedError(f"an index must be an integer or a slice, not {describe(part)}")
        number, (dimension, size, scale) = next(remaining)
        if isinstance(part, Slice):
            first, step, length = _resolve_slice(b, part, size)
            axes.append(Axis(dimension, length, integers.multiply_unchecked(b, scale, step)))
        else:
            first = _position(b, conversions.to_index(b, part), size, number)
        if dimension is not None:
            offsets[dimension] = step_from(b, offsets[dimension], first, scale)
    return Array(array.buffer, tuple(offsets), tuple(axes)), not axes and ELLIPSIS not in parts


def permute(array: Array, order: Sequence[int]) -> Array:
    return Array(array.buffer, array.offsets, tuple(array.axes[axis] for axis in order))


def memory_order(array: Array) -> list[int]:
    """The axes, from the one with the longest stride to the one with the shortest."""
    return sorted(range(len(array.axes)), key=lambda n: array.axes[n].dimension or 0)


def move_axis(array: Array, source: int, destination: int) -> Array:
    order = [axis for axis in range(len(array.axes)) if axis != source]
    order.insert(destination, source)
    return permute(array, order)


def transpose(array: Array) -> Array:
    return permute(array, range(len(array.axes))[::-1])


def _is_outside_nest(b: Builder, buffer: Buffer) -> bool:
    """Whether a loop nest is deferring its checks, and `buffer` was not allocated in it."""
    return b.deferral is not None and buffer.memref not in b.deferral.allocations


def _locate(b: Builder, array: Array, indices: Sequence[Linear], is_store: bool) -> list[Value]:
    positions = list(array.offsets)
    for (dimension, _, step), index in zip(array.axes, indices, strict=True):
        if dimension is not None:
            positions[dimension] = step_from(b, positions[dimension], index, step)
    if b.deferral and _is_outside_nest(b, array.buffer):
        b.deferral.accesses.append(checks.Access(array.buffer, tuple(positions), b.block, is_store))
    if positions:
        memref = array.buffer.memref
        b.last_columns[memref] = max(b.last_columns.get(memref, 0), positions[-1].high)
    return [b.index(position) for position in positions]


def load(b: Builder, array: Array, indices: Sequence[Linear] = ()) -> Value:
    positions = _locate(b, array, indices, is_store=False)
    value = b.load(array.buffer.memref, positions, storage_type(array.dtype))
    return b.compare("ne", value, b.constant(0, "i8")) if array.dtype.kind == "b" else value


def store(b: Builder, value: Value, array: Array, indices: Sequence[Linear] = ()) -> None:
    b.written.update(origin for origin in array.buffer.origins if isinstance(origin, int))
    is_inspecting = b.deferral and b.deferral.mode is checks.DeferralMode.INSPECT
    if is_inspecting and _is_outside_nest(b, array.buffer):
        return
    stored = b.cast("arith.extui", value, storage_type(array.dtype))
    b.store(stored, array.buffer.memref, _locate(b, array, indices, is_store=True))


def assume_equal(b: Builder, left: Linear, right: Linear) -> bool:
    return checks.assume(b, *affine.equal(left, right))
