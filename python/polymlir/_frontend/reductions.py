"""Sums, extremes and products of matrices."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from polymlir._frontend import (
    affine,
    arrays,
    checks,
    control,
    conversions,
    loops,
    scalars,
    ufuncs,
    views,
)
from polymlir._frontend.affine import Linear
from polymlir._frontend.builder import Builder, Value
from polymlir._frontend.values import (
    BOOL,
    NONE,
    Array,
    ArrayLike,
    Constant,
    DType,
    Elementwise,
    Item,
    RejectedError,
    Scalar,
    ScalarType,
    describe,
)


def require_array(item: Item) -> ArrayLike:
    if not isinstance(item, Array | Elementwise):
        raise RejectedError(f"expected an array, not {describe(item)}")
    return item


def axis_number(item: Item, rank: int) -> int:
    if not isinstance(item, Constant) or not isinstance(item.value, int):
        raise RejectedError("an axis must be a constant integer")
    if not -rank <= item.value < rank:
        raise RejectedError(f"axis {item.value} is out of bounds for {rank} dimensions")
    return item.value % rank


def _require_free_order(b: Builder, dtype: DType) -> None:
    if dtype.kind in "fc" and not b.may_reorder_sums:
        raise RejectedError(
            "NumPy sums floats in an order of its own, so the last bits would differ; "
            'write the loop, or allow that with fp="contract" or fp="fast"'
        )


def _start(ufunc: np.ufunc, dtype: DType) -> Constant:
    if ufunc.identity is not None:
        return Constant(dtype.type(ufunc.identity))
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return Constant(dtype.type(limits.min if ufunc is np.maximum else limits.max))
    if dtype.kind == "b":
        return Constant(np.bool_(ufunc is np.minimum))
    return Constant(dtype.type(-math.inf if ufunc is np.maximum else math.inf))


def _fold(
    b: Builder,
    ufunc: np.ufunc,
    dtype: DType,
    shape: Sequence[Linear],
    term: Callable[[Sequence[Linear]], Value],
) -> Value:
    def step(at: list[Linear], state: control.State) -> control.State:
        operands = [conversions.convert(b, state[0], dtype), term(at)]
        return [Scalar(ScalarType(dtype), scalars.emit(b, ufunc, dtype, operands))]

    return conversions.convert(b, loops.nest(b, shape, [_start(ufunc, dtype)], step)[0], dtype)


def _get_accumulator_type(ufunc: np.ufunc, array: ArrayLike, axes: Sequence[int]) -> DType:
    """The type in which a reduction in the order of the indices is as accurate as NumPy's.

    Along the axis that is last in memory, NumPy sums in pairs, and computes on float16 in float32.
    """
    order = [axis for axis in arrays.find_memory_order(array) if array.shape[axis] != affine.ONE]
    if array.dtype.kind not in "fc" or not order or order[-1] not in axes:
        return array.dtype
    if ufunc is np.add:
        return np.result_type(array.dtype, np.float64)
    return np.result_type(array.dtype, np.float32) if ufunc is np.multiply else array.dtype


def _tabulate(
    b: Builder,
    dtype: DType,
    shape: arrays.Shape,
    element: Callable[[Sequence[Linear]], Value],
    order: Sequence[int] = (),
) -> Item:
    if not shape:
        return Scalar(ScalarType(dtype), element([]))
    return arrays.copy(b, Elementwise(dtype, shape, element, ()), order)


def _axes(axis: Item, rank: int) -> list[int]:
    if axis == NONE:
        return list(range(rank))
    numbers = [axis_number(part, rank) for part in (axis if isinstance(axis, tuple) else (axis,))]
    if len(set(numbers)) < len(numbers):
        raise RejectedError("an axis is given twice")
    return sorted(numbers)


def reduce(
    ufunc: np.ufunc, b: Builder, a: Item, axis: Item = NONE, *, keepdims: Item = NONE
) -> Item:
    array = require_array(a)
    dtype = BOOL.dtype if ufunc in ufuncs.LOGICAL else array.dtype
    scalars.plan(scalars.Operation(ufunc), [ScalarType(dtype)] * 2)
    if ufunc in (np.add, np.multiply):
        _require_free_order(b, dtype)
    if not isinstance(keepdims, Constant):
        raise RejectedError("keepdims must be a constant")
    keeps_axes = conversions.to_condition(b, keepdims)
    source, axes = arrays.cast(b, array, dtype), _axes(axis, len(array.shape))
    accumulator = _get_accumulator_type(ufunc, source, axes)
    source = arrays.cast(b, source, accumulator)
    reduced = [source.shape[n] for n in axes]
    kept = [n for n in range(len(source.shape)) if keeps_axes or n not in axes]
    if ufunc.identity is None:
        message = f"zero-size array to reduction operation {ufunc.__name__} which has no identity"
        checks.require(b, tuple(size - 1 for size in reduced), ValueError, message)

    def element(at: Sequence[Linear]) -> Value:
        def term(inner: Sequence[Linear]) -> Value:
            indices = dict(zip([*kept, *axes], [*at, *inner], strict=True))
            return source.element([indices[n] for n in sorted(indices)])

        total = _fold(b, ufunc, accumulator, reduced, term)
        return conversions.cast(b, total, accumulator, dtype)

    shape = tuple(affine.ONE if n in axes else source.shape[n] for n in kept)
    order = [kept.index(n) for n in arrays.find_memory_order(array) if n in kept]
    return _tabulate(b, dtype, shape, element, order)


def mean(b: Builder, a: Item, axis: Item = NONE, *, keepdims: Item = NONE) -> Item:
    array = require_array(a)
    dtype = np.ones(1, array.dtype).mean().dtype
    terms = arrays.cast(b, array, np.result_type(dtype, np.float32))
    total = reduce(np.add, b, terms, axis, keepdims=keepdims)
    sizes = tuple(array.shape[n] for n in _axes(axis, len(array.shape)))
    count = b.cast("arith.index_cast", b.index(arrays.count_elements(b, sizes)), "i64")
    wide = np.result_type(dtype, np.float64)
    divisor = conversions.cast(b, count, np.dtype(np.int64), wide)

    def divide(value: Value) -> Value:
        return conversions.cast(b, scalars.emit(b, np.divide, wide, [value, divisor]), wide, dtype)

    if isinstance(total, Array):
        return arrays.combine(b, dtype, [arrays.cast(b, total, wide)], divide)
    return Scalar(ScalarType(dtype), divide(conversions.convert(b, total, wide)))


def dot(b: Builder, x: Item, y: Item) -> Item:
    operands = [require_array(item) for item in (x, y)]
    if not all(len(operand.shape) in (1, 2) for operand in operands):
        raise RejectedError("a matrix product needs arrays of one or two dimensions")
    dtype = np.result_type(*(operand.dtype for operand in operands))
    _require_free_order(b, dtype)
    if any(len(operand.shape) == 2 for operand in operands):
        operands = [arrays.in_memory(b, operand) for operand in operands]
    # NumPy computes on float16 in float32.
    accumulator = np.dtype(np.float32) if dtype == np.float16 else dtype
    left, right = (arrays.cast(b, operand, accumulator) for operand in operands)
    *rows, depth = left.shape
    message = "the sizes {} and {} of a matrix product do not match"
    checks.require(
        b, affine.equal(depth, right.shape[0]), ValueError, message, depth, right.shape[0]
    )

    def element(at: Sequence[Linear]) -> Value:
        def term(k: Sequence[Linear]) -> Value:
            factors = [left.element([*at[: len(rows)], *k]), right.element([*k, *at[len(rows) :]])]
            return scalars.emit(b, np.multiply, accumulator, factors)

        total = _fold(b, np.add, accumulator, [depth], term)
        return conversions.cast(b, total, accumulator, dtype)

    columns = [affine.ONE if arrays.is_one(b, size) else size for size in right.shape[1:]]
    return _tabulate(b, dtype, (*rows, *columns), element)


def spread(b: Builder, x: Item, y: Item) -> tuple[Array, Array]:
    """Views whose broadcast pairs each element of `x` with each of `y`."""
    left, right = (arrays.in_memory(b, require_array(item)) for item in (x, y))
    return views.subscript(b, left, (views.ELLIPSIS, *[NONE] * len(right.axes)))[0], right
