"""Reshaping and contiguity: where NumPy gives a view, and where a copy."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from polymlir._frontend import affine, arrays, checks, control, integers, views
from polymlir._frontend.affine import ONE, ZERO, Linear
from polymlir._frontend.arrays import Shape
from polymlir._frontend.builder import Builder, Value
from polymlir._frontend.values import Array, ArrayLike, Axis, Buffer, Elementwise


def _compute_dense_strides(b: Builder, shape: Shape) -> list[Linear]:
    return [arrays.count_elements(b, shape[axis + 1 :]) for axis in range(len(shape))]


def _test_equal(b: Builder, x: Linear, y: Linear) -> Value:
    return b.compare("eq", b.index(x), b.index(y))


def _combine(b: Builder, name: str, conditions: Sequence[Value]) -> Value:
    return reduce(partial(b.op, f"arith.{name}i"), conditions, b.constant(name == "and", "i1"))


def _make_strided_view(b: Builder, array: Array, shape: Shape, strides: list[Linear]) -> Array:
    """A view that starts at the first element of `array`. `strides` are in elements."""
    base, offset, _ = views.flat_layout(b, array)
    type_ = views.memref_type(array.dtype, len(shape), "?")
    sizes, steps = (list(map(b.index, forms)) for forms in (shape, strides))
    memref = views.reinterpret(b, base, type_, str(b.index(offset)), sizes, steps)
    return Array.whole(Buffer(memref, array.dtype, shape, False, array.buffer.origins))


def _is_never_contiguous(b: Builder, array: Array) -> bool:
    """Whether `array` is sure to have gaps or to be transposed, unless it is empty."""
    buffer = array.buffer
    if any(buffer is argument for argument in b.strided_arguments.values()):
        return array.is_same_view(Array.whole(buffer))

    def is_long(size: Linear) -> bool:
        return size.low > 1 or (size in b.argument_axes and not arrays.is_one(b, size))

    dimensions = [dimension or 0 for dimension, size, _ in array.axes if is_long(size)]
    if not buffer.is_contiguous or not dimensions:
        return False
    dropped = set(range(dimensions[0], len(buffer.sizes))) - {axis.dimension for axis in array.axes}
    return dimensions != sorted(dimensions) or any(is_long(buffer.sizes[n]) for n in dropped)


def _choose_view_or_copy(
    b: Builder, is_view: Value, view: Array, source: Array, is_contiguous: bool
) -> Array:
    """`view` if `is_view` holds, or else a copy of `source` with the shape of `view`."""
    shape = view.shape
    result = control.choose(
        b, is_view, lambda: view, lambda: _reshape_contiguous(b, arrays.copy(b, source), shape)
    )
    assert isinstance(result, Array)
    return Array.whole(replace(result.buffer, sizes=shape, is_contiguous=is_contiguous))


def make_contiguous(b: Builder, array: ArrayLike) -> Array:
    """`array` itself if it is C-contiguous at run time, or else a copy that is."""
    if isinstance(array, Elementwise):
        return arrays.copy(b, array)
    if array.is_dense or array.covers_buffer:
        return array
    if _is_never_contiguous(b, array):
        return arrays.copy(b, array)
    _, _, strides = views.flat_layout(b, array)
    axes = zip(array.shape, strides, _compute_dense_strides(b, array.shape), strict=True)
    tests = [
        b.op("arith.ori", _test_equal(b, size, ONE), _test_equal(b, stride, expected))
        for size, stride, expected in axes
    ]
    view = _make_strided_view(b, array, array.shape, _compute_dense_strides(b, array.shape))
    return _choose_view_or_copy(b, _combine(b, "and", tests), view, array, is_contiguous=True)


def _with_unit_axes(array: Array, shape: Shape) -> Array | None:
    """The view of that shape, if it differs only in axes of size 1."""
    axes = [axis for axis in array.axes if axis.size != ONE]
    if [axis.size for axis in axes] != [size for size in shape if size != ONE]:
        return None
    padded = tuple(Axis(None, ONE) if size == ONE else axes.pop(0) for size in shape)
    return Array(array.buffer, array.offsets, padded)


def _reshape_contiguous(b: Builder, array: Array, shape: Shape) -> Array:
    if array.shape == shape:
        return array
    strides = _compute_dense_strides(b, shape)
    if not array.covers_buffer or "strided" in array.buffer.memref.type:
        view = _make_strided_view(b, array, shape, strides)
        return Array.whole(replace(view.buffer, is_contiguous=True))
    type_ = views.memref_type(array.dtype, len(shape))
    sizes = [b.index(size) for size in shape]
    steps = [*map(b.index, strides[:-1]), 1][: len(shape)]
    memref = views.reinterpret(b, array.buffer.memref, type_, "0", sizes, steps)
    return Array.whole(Buffer(memref, array.dtype, shape, True, array.buffer.origins))


def _reshape_strided(b: Builder, array: Array, shape: Shape) -> Array:
    """A view if each axis of `shape` lies within a run of evenly spaced elements, or a copy."""
    _, _, strides = views.flat_layout(b, array)
    # The distances between neighbours along each axis, counted in elements in C order.
    old_distances = _compute_dense_strides(b, array.shape)
    new_distances = _compute_dense_strides(b, shape)

    tests, continuation = [], ZERO
    for size, stride, distance in reversed(
        list(zip(array.shape, strides, old_distances, strict=True))
    ):
        is_single = integers.condition(b, np.equal, size, ONE)
        starts_new_axis = [_test_equal(b, distance, other) for other in (ONE, *new_distances)]
        continues_run = _test_equal(b, stride, continuation)
        tests.append(_combine(b, "or", [is_single, continues_run, *starts_new_axis]))
        extent = integers.multiply_unchecked(b, size, stride)
        continuation = integers.choose(b, is_single, continuation, extent)

    def compute_offset(position: Linear) -> Linear:
        offset = ZERO
        for size, stride in zip(array.shape[::-1], strides[::-1], strict=True):
            position, index = integers.divide(b, position, integers.maximum(b, size, ONE))
            offset += integers.multiply_unchecked(b, index, stride)
        return offset

    view = _make_strided_view(b, array, shape, list(map(compute_offset, new_distances)))
    return _choose_view_or_copy(b, _combine(b, "and", tests), view, array, is_contiguous=False)


def reshape(b: Builder, array: Array, shape: Shape) -> Array:
    """`array` under another shape, which may have one size of -1."""
    long_sizes = [size for size in array.shape if size != ONE]
    if len(long_sizes) == 1 and [size for size in shape if size != ONE] == [-ONE]:
        shape = tuple(size if size == ONE else long_sizes[0] for size in shape)
    if view := _with_unit_axes(array, shape):
        return view
    count = arrays.count_elements(b, array.shape)
    if -ONE in shape:
        at = shape.index(-ONE)
        others = arrays.count_elements(b, shape[:at] + shape[at + 1 :])
        checks.require(b, (others - 1,), ValueError, "cannot work out the missing size")
        shape = (*shape[:at], integers.divide(b, count, others)[0], *shape[at + 1 :])
    forms = (*shape, *affine.equal(count, arrays.count_elements(b, shape)))
    checks.require(b, forms, ValueError, "cannot reshape an array of size {}", count)
    if array.covers_buffer or array.is_dense:
        return _reshape_contiguous(b, array, shape)
    return _reshape_strided(b, array, shape)
