"""NumPy's functions, and the attributes and methods of its arrays and scalars."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from polymlir._frontend import (
    arrays,
    conversions,
    creation,
    layouts,
    operations,
    reductions,
    scalars,
    ufuncs,
    views,
)
from polymlir._frontend.affine import INT64_MAX, ONE
from polymlir._frontend.builder import Builder, Value
from polymlir._frontend.reductions import require_array
from polymlir._frontend.scalars import Operation
from polymlir._frontend.values import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    AmbiguousTypeError,
    Array,
    Constant,
    DType,
    Elementwise,
    Item,
    RejectedError,
    Scalar,
    Slice,
    describe,
    guises_of,
    integer,
    scalar_type,
    type_of_number,
)

Function = Callable[..., Item]


def _result_type(b: Builder, *items: Item) -> Item:
    def sample(item: Item) -> Any:
        is_type = isinstance(item, Constant) and not type_of_number(item.value)
        return (
            creation.to_dtype(b, item, FLOAT.dtype)
            if is_type
            else creation.settled_type(item).python_type(0)
        )

    return scalars.fold(b, np.result_type, *map(sample, items))


def _where(b: Builder, condition: Item, x: Item, y: Item, /) -> Item:
    if worn := [guise for item in (x, y) for guise in guises_of(item)]:
        raise AmbiguousTypeError(worn)
    dtype = np.result_type(*(operations.element_type(item).python_type(0) for item in (x, y)))
    operands = [operations.as_array(b, condition, BOOL.dtype)]
    for item in (x, y):
        # Unlike a ufunc, `where` wraps a Python integer that is out of range.
        own = operations.as_array(b, item, operations.element_type(item).dtype)
        operands.append(arrays.cast(b, own, dtype))
    return operations.unwrap(arrays.combine(b, dtype, operands, b.select))


def _limit_bound(b: Builder, bound: Item, dtype: DType, is_lower: bool) -> Item:
    """NumPy ignores a Python integer that bounds no value of the integer type `dtype`."""
    if weak := [guise for guise in guises_of(bound) if guise.type == INT and dtype.kind in "iu"]:
        raise AmbiguousTypeError(weak)
    if scalar_type(bound) != INT or dtype.kind not in "iu":
        return bound
    limits = np.iinfo(dtype)
    if isinstance(bound, Constant):
        is_ignored = bound.value <= limits.min if is_lower else bound.value >= limits.max
        return NONE if is_ignored else bound
    limit = Constant(limits.min if is_lower else min(limits.max, INT64_MAX))
    return operations.extreme(b, is_lower, bound, limit)


def _clip(b: Builder, a: Item, a_min: Item = NONE, a_max: Item = NONE) -> Item:
    own = creation.settled_type(a).dtype
    if not operations.is_array(a):
        a = creation.convert_to(own, b, a)
    lower, upper = _limit_bound(b, a_min, own, True), _limit_bound(b, a_max, own, False)
    if lower == upper == NONE:
        return operations.apply(b, Operation(np.positive), a)
    if NONE in (lower, upper):
        ufunc, bound = (np.minimum, upper) if lower == NONE else (np.maximum, lower)
        return operations.apply(b, Operation(ufunc), a, bound)
    dtype = creation.to_dtype(b, _result_type(b, a, lower, upper), own)
    if dtype.kind == "c":
        raise RejectedError(f"clip is not supported on {dtype}")
    operands = [operations.as_array(b, item, dtype) for item in (a, lower, upper)]
    # On a tie of zeros NumPy keeps `a`, unless a bound has several elements.
    keeps_ties = all(size == ONE for bound in operands[1:] for size in bound.shape)

    def clip_element(value: Value, *bounds: Value) -> Value:
        for ufunc, bound in zip((np.maximum, np.minimum), bounds, strict=True):
            pair = (bound, value) if keeps_ties and dtype != np.float16 else (value, bound)
            value = scalars.emit(b, ufunc, dtype, pair)
        return value

    return operations.unwrap(arrays.combine(b, dtype, operands, clip_element))


def _transpose(b: Builder, a: Item, *numbers: Item, axes: Item = NONE) -> Item:
    array = arrays.in_memory(b, require_array(a))
    given = axes if not numbers else numbers[0] if len(numbers) == 1 else numbers
    if given == NONE:
        return views.transpose(array)
    numbers = given if isinstance(given, tuple) else (given,)
    order = [reductions.axis_number(axis, len(array.axes)) for axis in numbers]
    if sorted(order) != list(range(len(array.axes))):
        raise RejectedError("the axes do not match the array")
    return views.permute(array, order)


def _move_axis(b: Builder, a: Item, source: Item, destination: Item) -> Item:
    array = arrays.in_memory(b, require_array(a))
    numbers = (reductions.axis_number(axis, len(array.axes)) for axis in (source, destination))
    return views.move_axis(array, *numbers)


def _swap_axes(b: Builder, a: Item, axis1: Item, axis2: Item) -> Item:
    array = arrays.in_memory(b, require_array(a))
    x, y = (reductions.axis_number(axis, len(array.axes)) for axis in (axis1, axis2))
    return views.permute(array, [{x: y, y: x}.get(n, n) for n in range(len(array.axes))])


def _flip(b: Builder, m: Item, axis: Item = NONE) -> Item:
    rank = len(require_array(m).shape)
    flipped = range(rank) if axis == NONE else [reductions.axis_number(axis, rank)]
    index = tuple(Slice(NONE, NONE, Constant(-1 if n in flipped else 1)) for n in range(rank))
    return operations.read(b, require_array(m), index)


def _reshape(b: Builder, a: Item, first: Item, /, *others: Item) -> Item:
    array = require_array(a)
    if isinstance(array, Elementwise) and not array.is_view:
        array = arrays.copy(b, array)
    shape = arrays.to_shape(b, (first, *others) if others else first)
    return layouts.reshape(b, arrays.in_memory(b, array), shape)


def _ravel(b: Builder, a: Item) -> Item:
    """Unlike `reshape`, this copies even one axis if it has gaps."""
    return _reshape(b, layouts.make_contiguous(b, require_array(a)), Constant(-1))


def _copy_in_row_major_order(b: Builder, a: Item) -> Item:
    """Unlike `np.copy`, the method `copy` does not keep the order of the axes in memory."""
    return arrays.copy(b, a) if isinstance(a, Array | Elementwise) else creation.astype(b, a)


def _fill(b: Builder, a: Item, value: Item) -> Item:
    arrays.assign(b, arrays.in_memory(b, require_array(a)), value)
    return NONE


def _total(
    ufunc: np.ufunc,
    b: Builder,
    a: Item,
    axis: Item = NONE,
    dtype: Item = NONE,
    *,
    keepdims: Item = NONE,
) -> Item:
    chosen = creation.to_dtype(b, dtype, ufunc.reduce(np.ones(1, require_array(a).dtype)).dtype)
    return reductions.reduce(
        ufunc, b, arrays.cast(b, require_array(a), chosen), axis, keepdims=keepdims
    )


def _outer(b: Builder, x: Item, y: Item, /) -> Item:
    if any(len(require_array(item).shape) != 1 for item in (x, y)):
        raise RejectedError("np.outer needs arrays of one dimension; use np.multiply.outer")
    return apply_outer(np.multiply, b, x, y)


def apply_outer(ufunc: np.ufunc, b: Builder, x: Item, y: Item, /) -> Item:
    return operations.apply(b, Operation(ufunc), *reductions.spread(b, x, y))


def apply_ufunc(ufunc: np.ufunc, b: Builder, *items: Item, out: Item = NONE) -> Item:
    if len(items) == ufunc.nin + 1 and out == NONE:
        items, out = items[:-1], items[-1]
    if len(items) != ufunc.nin or ufunc.nout != 1:
        raise RejectedError(
            f"{ufunc.__name__} is supported with {ufunc.nin} operands and one result"
        )
    result = operations.apply(b, Operation(ufunc, has_output=out != NONE), *items)
    if out == NONE:
        return result
    if not isinstance(out, Array):
        raise RejectedError(f"out must be an array, not {describe(out)}")
    operations.store_output(b, ufunc, out, result)
    return out


def _part(number: int, b: Builder, item: Item, /) -> Item:
    """The real or imaginary part."""
    type_ = creation.settled_type(item)
    if isinstance(item, Array | Elementwise):
        if type_.dtype.kind != "c":
            return creation.full_like(b, item, Constant(0)) if number else item
        part = np.finfo(type_.dtype).dtype
        values = arrays.combine(b, part, [item], lambda z: ufuncs.parts(b, z)[number])
        return replace(values, is_view=isinstance(item, Array))
    if type_.dtype.kind != "c":
        return Constant(type_.python_type(0)) if number else item
    value: Value = ufuncs.parts(b, conversions.convert(b, item, type_.dtype))[number]
    return Scalar(type_._replace(dtype=np.finfo(type_.dtype).dtype), value)


def _conjugate(b: Builder, item: Item, /) -> Item:
    result = operations.apply(b, Operation(np.conjugate), item)
    return (
        replace(result, type=creation.settled_type(item)) if isinstance(result, Scalar) else result
    )


def _sizes(item: Item) -> arrays.Shape:
    return item.shape if isinstance(item, Array | Elementwise) else ()


ATTRIBUTES: dict[str, Function] = {
    "shape": lambda b, a: tuple(map(integer, _sizes(a))),
    "ndim": lambda b, a: Constant(len(_sizes(a))),
    "size": lambda b, a: integer(arrays.count_elements(b, _sizes(a))),
    "dtype": lambda b, a: Constant(creation.settled_type(a).dtype),
    "itemsize": lambda b, a: Constant(creation.settled_type(a).dtype.itemsize),
    "T": _transpose,
    "real": partial(_part, 0),
    "imag": partial(_part, 1),
}

#: The methods that NumPy also has as functions.
_SHARED: dict[str, Function] = {
    "sum": partial(_total, np.add),
    "prod": partial(_total, np.multiply),
    "max": partial(reductions.reduce, np.maximum),
    "min": partial(reductions.reduce, np.minimum),
    "any": partial(reductions.reduce, np.logical_or),
    "all": partial(reductions.reduce, np.logical_and),
    "mean": reductions.mean,
    "dot": reductions.dot,
    "clip": _clip,
    "copy": lambda b, a: creation.astype(b, a),
    "transpose": _transpose,
    "swapaxes": _swap_axes,
    "reshape": _reshape,
    "ravel": _ravel,
}

METHODS: dict[str, Function] = {
    **_SHARED,
    "astype": creation.astype,
    "fill": _fill,
    "copy": _copy_in_row_major_order,
    "flatten": lambda b, a: _reshape(b, _copy_in_row_major_order(b, a), Constant(-1)),
    "conjugate": _conjugate,
    "conj": _conjugate,
}

FUNCTIONS: dict[object, Function] = {
    **{getattr(np, name): function for name, function in _SHARED.items()},
    **{getattr(np, name): ATTRIBUTES[name] for name in ("shape", "ndim", "size", "real", "imag")},
    **creation.FUNCTIONS,
    np.amax: _SHARED["max"],
    np.amin: _SHARED["min"],
    np.moveaxis: _move_axis,
    np.result_type: _result_type,
    np.where: _where,
    np.flip: _flip,
    np.outer: _outer,
    np.matmul: reductions.dot,
}

#: Called at compile time, on constants.
CONSTANT_FUNCTIONS = (np.dtype, np.finfo, np.iinfo)
