"""NumPy's functions that make a new array, or convert to another type."""

from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from polymlir._frontend import arrays, conversions, layouts, library, operations, views
from polymlir._frontend.builder import Builder
from polymlir._frontend.reductions import axis_number, require_array
from polymlir._frontend.values import (
    BOOL,
    FLOAT,
    NONE,
    AmbiguousTypeError,
    Array,
    Constant,
    DType,
    Elementwise,
    Item,
    RejectedError,
    ScalarType,
    Slice,
    guises_of,
    mlir_type,
)


def to_dtype(b: Builder, item: Item, default: DType) -> DType:
    if item == NONE:
        return default
    if not isinstance(item, Constant):
        raise RejectedError("a dtype must be known at compile time")
    try:
        dtype: DType = b.bindings.evaluate(np.dtype, item.value)
    except TypeError as error:
        raise RejectedError(str(error)) from None
    mlir_type(dtype)
    return dtype


def settled_type(item: Item) -> ScalarType:
    """The type of an operand, for a use that depends on exactly which it is."""
    type_ = operations.element_type(item)
    if others := [guise for guise in guises_of(item) if guise.type.dtype != type_.dtype]:
        raise AmbiguousTypeError(others)
    return type_


def _empty(b: Builder, shape: Item, dtype: Item = NONE, order: Item = NONE) -> Array:
    chosen, sizes = to_dtype(b, dtype, FLOAT.dtype), arrays.to_shape(b, shape)
    if order == Constant("F"):
        return views.transpose(arrays.allocate(b, chosen, sizes[::-1]))
    if order not in (NONE, Constant("C")):
        raise RejectedError('the order must be "C" or "F"')
    return arrays.allocate(b, chosen, sizes)


def _uniform(number: int, b: Builder, shape: Item, dtype: Item = NONE, order: Item = NONE) -> Item:
    return _filled(b, _empty(b, shape, dtype, order), Constant(number))


def _empty_like(b: Builder, prototype: Item, /, dtype: Item = NONE) -> Array:
    array = require_array(prototype)
    order = arrays.find_memory_order(array)
    return arrays.allocate(b, to_dtype(b, dtype, array.dtype), array.shape, order)


def _allocate_concatenation(
    b: Builder, parts: tuple[Item, ...], axis: Item, shape: Item, dtype: Item
) -> Array:
    sizes = arrays.to_shape(b, shape)
    operands = [arrays.in_memory(b, require_array(part)) for part in parts]
    order = arrays.find_concatenation_order(operands, sizes, axis_number(axis, len(sizes)))
    return arrays.allocate(b, to_dtype(b, dtype, FLOAT.dtype), sizes, order)


def _filled(b: Builder, array: Array, value: Item) -> Array:
    arrays.assign(b, array, operations.as_array(b, value, array.dtype))
    return array


def _full(b: Builder, shape: Item, fill_value: Item, dtype: Item = NONE) -> Item:
    chosen = Constant(settled_type(fill_value).dtype) if dtype == NONE else dtype
    return _filled(b, _empty(b, shape, chosen), fill_value)


def full_like(b: Builder, a: Item, fill_value: Item, dtype: Item = NONE) -> Item:
    return _filled(b, _empty_like(b, a, dtype), fill_value)


def _eye(b: Builder, n: Item, /, *, dtype: Item = NONE) -> Item:
    chosen = to_dtype(b, dtype, FLOAT.dtype)
    return arrays.copy(
        b,
        Elementwise(
            chosen,
            arrays.to_shape(b, (n, n)),
            lambda at: conversions.cast(b, b.compare("eq", *map(b.index, at)), BOOL.dtype, chosen),
            (),
        ),
    )


def _arange(
    b: Builder, first: Item, second: Item = NONE, /, step: Item = NONE, dtype: Item = NONE
) -> Item:
    bounds = (Constant(0), first) if second == NONE else (first, second)
    start, stride, count = views.resolve_range(b, Slice(*bounds, step))
    whole = Elementwise(
        np.dtype(np.int64),
        (views.at_least_zero(b, count),),
        lambda at: b.cast(
            "arith.index_cast", b.index(views.step_from(b, start, at[0], stride)), "i64"
        ),
        (),
    )
    return arrays.cast(b, whole, to_dtype(b, dtype, whole.dtype))


def _leaves(elements: Item) -> tuple[tuple[int, ...], list[Item]]:
    """The shape of nested tuples, and their numbers in order."""
    if not isinstance(elements, tuple):
        if operations.is_array(elements):
            raise RejectedError("np.array cannot join arrays; use np.stack")
        return (), [elements]
    parts = list(map(_leaves, elements))
    shapes = {shape for shape, _ in parts} or {()}
    if len(shapes) > 1:
        raise RejectedError("the rows of an array must have one length")
    return (len(parts), *shapes.pop()), [leaf for _, leaves in parts for leaf in leaves]


def _array(b: Builder, elements: Item, /, dtype: Item = NONE) -> Item:
    if not isinstance(elements, tuple):
        return astype(b, elements, dtype)
    shape, leaves = _leaves(elements)
    if dtype == NONE and leaves:
        # Unlike `np.result_type`, this promotes the types in pairs, from the left.
        dtype = Constant(reduce(np.promote_types, (settled_type(leaf).dtype for leaf in leaves)))
    result = _empty(b, tuple(map(Constant, shape)), dtype)
    for at, leaf in zip(np.ndindex(shape), leaves, strict=True):
        operations.write(b, result, tuple(map(Constant, at)), leaf)
    return result


def _as_array(b: Builder, a: Item, dtype: Item = NONE) -> Item:
    is_as_wanted = isinstance(a, Array | Elementwise) and to_dtype(b, dtype, a.dtype) == a.dtype
    return a if is_as_wanted else _array(b, a, dtype)


def _as_contiguous(b: Builder, a: Item, dtype: Item = NONE) -> Item:
    array = require_array(_array(b, a, dtype) if isinstance(a, tuple) else a)
    if (target := to_dtype(b, dtype, array.dtype)) != array.dtype:
        array = arrays.cast(b, array, target)
    result = layouts.make_contiguous(b, array)
    return result if result.axes else views.subscript(b, result, NONE)[0]


def astype(b: Builder, a: Item, dtype: Item = NONE) -> Item:
    target = to_dtype(b, dtype, operations.element_type(a).dtype)
    if not operations.is_array(a):
        return convert_to(target, b, a)
    return arrays.in_memory(b, arrays.cast(b, require_array(a), target))


def convert_to(dtype: DType, b: Builder, x: Item, /) -> Item:
    """As `np.float32(x)`."""
    return operations.unwrap(operations.as_array(b, x, dtype))


FUNCTIONS: dict[object, Callable[..., Item]] = {
    library.allocate_concatenation: _allocate_concatenation,
    np.empty: _empty,
    np.ndarray: _empty,
    np.zeros: partial(_uniform, 0),
    np.ones: partial(_uniform, 1),
    np.full: _full,
    np.empty_like: _empty_like,
    np.zeros_like: lambda b, a, dtype=NONE: full_like(b, a, Constant(0), dtype),
    np.ones_like: lambda b, a, dtype=NONE: full_like(b, a, Constant(1), dtype),
    np.full_like: full_like,
    np.eye: _eye,
    np.identity: _eye,
    np.arange: _arange,
    np.array: _array,
    np.asarray: _as_array,
    np.ascontiguousarray: _as_contiguous,
}
