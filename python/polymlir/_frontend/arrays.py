"""Whole arrays: allocation, broadcasting and assignment."""

import os
from collections.abc import Callable, Sequence
from functools import partial, reduce

import numpy as np

from polymlir._frontend import checks, control, conversions, integers, loops, overlap, views
from polymlir._frontend.affine import INT64_MAX, ONE, ZERO, Linear
from polymlir._frontend.builder import Builder, Value, listed
from polymlir._frontend.values import (
    Array,
    ArrayLike,
    Buffer,
    DType,
    Elementwise,
    Item,
    RejectedError,
    tuple_of,
)

Shape = tuple[Linear, ...]

_MISMATCH = "operands could not be broadcast together: sizes {} and {}"


#: The size of the machine's memory, in bytes. A larger allocation is likely to fail.
_MEMORY_LIMIT = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def to_shape(b: Builder, item: Item) -> Shape:
    parts = item if isinstance(item, tuple) else (item,)
    return tuple(conversions.to_form(b, part, "an integer size") for part in parts)


def count_elements(b: Builder, shape: Shape) -> Linear:
    return reduce(lambda total, size: integers.multiply(b, total, size, ValueError), shape, ONE)


def allocate(b: Builder, dtype: DType, shape: Shape, order: Sequence[int] = ()) -> Array:
    """A new array. `order` lists its axes from the longest stride down, by default in C order."""
    if list(order) != sorted(order):
        array = allocate(b, dtype, tuple(shape[axis] for axis in order))
        return views.permute(array, [order.index(axis) for axis in range(len(order))])
    checks.require(b, shape, ValueError, "negative dimensions are not allowed")
    count = count_elements(b, shape)
    checks.require(b, (-count + INT64_MAX // dtype.itemsize,), ValueError, "array is too big")
    message = "unable to allocate an array of {} elements"
    limits = tuple(-size + integers.MAX_SIZE for size in (count, *shape))
    checks.require(b, limits, MemoryError, message, count)
    if b.written and b.guards and b.guards[0].models(count):
        # The optimiser may allocate before earlier writes, and the checked version does not.
        checks.assume_in_whole_nest(b, -count + _MEMORY_LIMIT // dtype.itemsize)
    type_ = views.memref_type(dtype, len(shape))
    sizes = listed([b.index(size) for size in shape])
    memref = b.define(f"memref.alloc({sizes}) {{alignment = 64}} : {type_}", type_)
    b.block.allocations.append((memref, b.location))
    if b.deferral:
        b.deferral.allocations.add(memref)
    return Array.whole(Buffer(memref, dtype, shape, True, frozenset({b.location})))


def free(b: Builder, array: Array) -> None:
    """Frees an array that the current block has allocated."""
    memref = array.buffer.memref
    b.block.allocations = [entry for entry in b.block.allocations if entry[0] is not memref]
    b.effect(f"memref.dealloc {memref} : {memref.type}")


def as_elementwise(b: Builder, array: ArrayLike) -> Elementwise:
    if isinstance(array, Elementwise):
        return array
    return Elementwise(array.dtype, array.shape, lambda at: views.load(b, array, at), (array,))


def uniform(value: Value, dtype: DType, shape: Shape = ()) -> Elementwise:
    return Elementwise(dtype, shape, lambda _: value, ())


def cast(b: Builder, array: ArrayLike, dtype: DType) -> Elementwise:
    source = as_elementwise(b, array)

    def element(at: Sequence[Linear]) -> Value:
        return conversions.cast(b, source.element(at), source.dtype, dtype)

    return Elementwise(dtype, source.shape, element, source.reads)


def write_elements(b: Builder, target: Array, source: Elementwise, direction: int = 1) -> None:
    """Stores each element, in the order of the target's memory or else against it."""
    order = views.memory_order(target)

    def body(counters: list[Linear], state: control.State) -> control.State:
        at = [counters[order.index(axis)] for axis in range(len(order))]
        if direction < 0:
            at = [size - 1 - counter for size, counter in zip(target.shape, at, strict=True)]
        views.store(b, source.element(at), target, at)
        return state

    loops.nest(b, [target.shape[axis] for axis in order], [], body)


def _create_sample(array: Array, shape: Shape) -> np.ndarray:
    """A small NumPy array with the memory order of `array` and the unit axes of `shape`."""
    order = views.memory_order(array)
    sizes = [1 if shape[axis] == ONE else 2 for axis in order]
    return np.empty(sizes).transpose(np.argsort(order))


def find_concatenation_order(parts: Sequence[Array], shape: Shape, axis: int) -> list[int]:
    """The memory order that `np.concatenate(parts, axis)` gives to its result, of `shape`."""
    rank = len(shape)
    if any(len(part.shape) != rank for part in parts):
        return list(range(rank))
    samples = []
    for part in parts:
        sizes = list(shape)
        sizes[axis] = part.shape[axis]
        samples.append(_create_sample(part, tuple(sizes)))
    strides = np.concatenate(samples, axis).strides
    return sorted(range(rank), key=lambda index: -strides[index])


def find_memory_order(array: ArrayLike) -> list[int]:
    """The order of the axes in memory that NumPy gives to a new array like `array`."""
    rank = len(array.shape)
    reads = [array] if isinstance(array, Array) else array.reads
    orders = [views.memory_order(read) for read in reads]
    if all(order == sorted(order) for order in orders):
        return list(range(rank))
    # NumPy's iterator decides, on small arrays whose strides are in the same orders.
    samples = [_create_sample(read, read.shape) for read in reads]
    result = np.nditer([*samples, None]).operands[-1]
    strides = [result.nbytes] * (rank - result.ndim) + list(result.strides)[-rank:]
    long_axes = [axis for axis in range(rank) if array.shape[axis] != ONE]
    remaining = iter(sorted(long_axes, key=lambda axis: -strides[axis]))
    return [next(remaining) if axis in long_axes else axis for axis in range(rank)]


def copy(b: Builder, array: ArrayLike, order: Sequence[int] = ()) -> Array:
    result = allocate(b, array.dtype, array.shape, order)
    write_elements(b, result, as_elementwise(b, array))
    return result


def in_memory(b: Builder, array: ArrayLike) -> Array:
    if isinstance(array, Elementwise) and array.is_view:
        raise RejectedError("a view of .real or .imag cannot be kept or subscripted; copy it")
    return array if isinstance(array, Array) else copy(b, array, find_memory_order(array))


def materialise(b: Builder, item: Item) -> Item:
    """Computes the array expressions in `item`."""
    if isinstance(item, tuple):
        return tuple_of(type(item), (materialise(b, part) for part in item))
    return in_memory(b, item) if isinstance(item, Elementwise) else item


def is_one(b: Builder, size: Linear) -> bool:
    """The code is specialised on this, for the axes of arguments that it is asked of."""
    if size in b.argument_axes:
        b.broadcast_axes.add(size)
    return b.argument_axes.get(size, size == ONE)


def _require_stretches(b: Builder, size: Linear, wanted: Linear) -> None:
    if size != wanted and not is_one(b, size) and not views.assume_equal(b, size, wanted):
        tests = [integers.condition(b, np.equal, size, other) for other in (wanted, ONE)]
        checks.check(b, b.op("arith.ori", *tests), ValueError, _MISMATCH, size, wanted)


def _broadcast_sizes(b: Builder, x: Linear, y: Linear) -> Linear:
    if y in (x, ONE):
        return x
    if is_one(b, x):
        return y
    if is_one(b, y):
        return x
    if views.assume_equal(b, x, y):
        return x
    size = integers.choose(b, integers.compare(b, np.equal, x, ONE), y, x)
    _require_stretches(b, y, size)
    return size


def broadcast_shapes(b: Builder, shapes: Sequence[Shape]) -> Shape:
    rank = max(map(len, shapes))
    padded = [(ONE,) * (rank - len(shape)) + shape for shape in shapes]
    return tuple(
        reduce(lambda x, y: _broadcast_sizes(b, x, y), sizes) for sizes in zip(*padded, strict=True)
    )


def _stretch(b: Builder, array: ArrayLike, shape: Shape) -> Elementwise:
    """Repeats `array` to fill `shape`, which is known to fit it."""
    if array.shape == shape:
        return as_elementwise(b, array)
    is_repeated = len(array.shape) < len(shape) or ONE in array.shape
    if is_repeated and isinstance(array, Elementwise) and array.reads:
        array = copy(b, array, find_memory_order(array))
    source = as_elementwise(b, array)
    own = (ONE,) * (len(shape) - len(source.shape)) + source.shape
    # The excess axes of a source have size 1, as in `a[0] = b[:1]`.
    excess = len(own) - len(shape)

    def index(at: Linear, size: Linear, wanted: Linear) -> Linear:
        if size == ONE or (size != wanted and is_one(b, size)):
            return ZERO
        if views.assume_equal(b, size, wanted):
            return at
        return integers.choose(b, integers.compare(b, np.equal, size, ONE), ZERO, at)

    def element(at: Sequence[Linear]) -> Value:
        indices = [*[ZERO] * excess, *map(index, at, own[excess:], shape)]
        return source.element(indices[len(indices) - len(source.shape) :])

    return Elementwise(source.dtype, shape, element, source.reads)


def combine(
    b: Builder, dtype: DType, operands: Sequence[ArrayLike], function: Callable[..., Value]
) -> Elementwise:
    """Applies `function` to the elements of `operands`, which are broadcast together."""
    shape = broadcast_shapes(b, [operand.shape for operand in operands])
    sources = [_stretch(b, operand, shape) for operand in operands]
    reads = tuple(read for source in sources for read in source.reads)
    return Elementwise(dtype, shape, lambda at: function(*(s.element(at) for s in sources)), reads)


def _write_later(b: Builder, target: Array, source: Elementwise) -> control.State:
    b.note("the right side may overlap the left, so it is computed into a temporary array")
    temporary = copy(b, source, views.memory_order(target))
    write_elements(b, target, as_elementwise(b, temporary))
    free(b, temporary)
    return []


def _copy_in_order(
    b: Builder, target: Array, source: Elementwise, is_backward: Value
) -> control.State:
    def write(direction: int) -> control.State:
        write_elements(b, target, source, direction)
        return []

    return control.branch(b, is_backward, partial(write, -1), partial(write, 1))


def assign(b: Builder, target: Array, item: Item) -> None:
    """`target[...] = item`, with NumPy's result where the two share memory."""
    if not isinstance(item, Array | Elementwise):
        if isinstance(item, tuple):
            raise RejectedError("a tuple cannot be assigned to a slice")
        value = conversions.convert(b, item, target.dtype, conversions.Mode.STORE)
        write_elements(b, target, uniform(value, target.dtype))
        return
    if isinstance(item, Array) and item.is_same_view(target):
        return
    wanted = (ONE,) * (len(item.shape) - len(target.shape)) + target.shape
    for size, other in zip(item.shape[::-1], wanted[::-1], strict=False):
        _require_stretches(b, size, other)
    source = cast(b, _stretch(b, item, target.shape), target.dtype)

    def body() -> control.State:
        if direction := overlap.safe_direction(b, target, source.reads):
            write_elements(b, target, source, direction)
        elif isinstance(item, Array) and overlap.may_differ_in_stride(target, item):
            is_in_place, is_backward = overlap.numpy_copy_order(b, target, item)
            in_place = partial(_copy_in_order, b, target, source, is_backward)
            control.branch(b, is_in_place, in_place, partial(_write_later, b, target, source))
        else:
            _write_later(b, target, source)
        return []

    control.versioned(b, body)
