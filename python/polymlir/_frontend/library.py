"""Functions of NumPy and Python, written as loops that are translated like a user's.

Whatever depends only on types, ranks and constants is decided at compile time. Each function
computes its floats by the same operations, in the same order, as the one that it stands for.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from polymlir._frontend import summation

#: The modules whose functions are translated with the source location of their call.
MODULE_NAMES = (__name__, summation.__name__)

# Subscripts that hold an array. `a` has the axes that it selects along first, and `axis` says
# where they go in the result.


def _shape_of_masked(a: Any, mask: Any) -> Any:
    if mask.shape != a.shape[: mask.ndim]:
        raise IndexError("the boolean index does not match the shape of the array")
    return a.shape[mask.ndim :]


def select(a: Any, selector: Any, axis: Any) -> Any:
    if selector.dtype.kind == "b":
        rest = _shape_of_masked(a, selector)
        chosen = np.empty((int(selector.sum()), *rest), a.dtype)
        count = 0
        for at in np.ndindex(selector.shape):
            if selector[at]:
                chosen[count] = a[at]
                count += 1
    else:
        chosen = np.empty(selector.shape + a.shape[1:], a.dtype)
        for at in np.ndindex(selector.shape):
            chosen[at] = a[selector[at]]
    return np.moveaxis(chosen, 0, axis)


def assign_selected(a: Any, selector: Any, axis: Any, value: Any) -> None:
    selector = selector.copy()
    if selector.dtype.kind == "b" and np.ndim(value) == 0:
        _shape_of_masked(a, selector)
        cell = np.empty(1, a.dtype)
        cell[...] = value
        for at in np.ndindex(selector.shape):
            if selector[at]:
                a[at] = cell[0]
        return
    # This checks every index before anything is written.
    values = select(a, selector, axis)
    values[...] = value
    values = np.moveaxis(values, axis, 0)
    count = 0
    for at in np.ndindex(selector.shape):
        if selector.dtype.kind != "b":
            a[selector[at]] = values[at]
        elif selector[at]:
            a[at] = values[count]
            count += 1


# Python's own.


def _any(items: Any, /) -> bool:
    found = False
    for item in items:
        found |= bool(item)
    return found


def _all(items: Any, /) -> bool:
    holds = True
    for item in items:
        holds &= bool(item)
    return holds


def _extreme(items: Any, is_maximum: bool) -> Any:
    if len(items) == 0:
        raise ValueError("min() or max() of an empty array")
    best = items[0]
    for item in items:
        best = max(best, item) if is_maximum else min(best, item)
    return best


def _min(items: Any) -> Any:
    return _extreme(items, False)


def _max(items: Any) -> Any:
    return _extreme(items, True)


def _gcd(x: Any, y: Any, /) -> Any:
    x, y = abs(int(x | 0)), abs(int(y | 0))
    while y:
        x, y = y, x % y
    return x


# Along an axis.


def _flat(a: Any) -> Any:
    return a if a.ndim == 1 else a.flatten()


def _rows(a: Any, axis: Any) -> Any:
    """A view with `axis` last."""
    return _flat(a) if axis is None else np.moveaxis(a, axis, -1)


def _position_of_extreme(a: Any, axis: Any, beats: Any) -> Any:
    rows = _rows(a, axis)
    if rows.shape[-1] == 0:
        raise ValueError("attempt to get argmin or argmax of an empty sequence")
    positions = np.empty(rows.shape[:-1], np.int64)
    for at in np.ndindex(positions.shape):
        row = rows[at]
        best, position = row[0], 0
        for n in range(len(row)):
            # The first NaN wins.
            if beats(row[n], best) | (np.isnan(row[n]) & ~np.isnan(best)):
                best, position = row[n], n
        positions[at] = position
    return positions[()]


def _argmax(a: Any, axis: Any = None) -> Any:
    return _position_of_extreme(a, axis, np.greater)


def _argmin(a: Any, axis: Any = None) -> Any:
    return _position_of_extreme(a, axis, np.less)


def _accumulate(a: Any, axis: Any, combine: Any) -> Any:
    kind = a.dtype.kind
    dtype = np.uint64 if kind == "u" else np.int64 if kind in ("b", "i") else a.dtype
    totals = (_flat(a) if axis is None else a).astype(dtype)
    rows = _rows(totals, axis)
    for at in np.ndindex(rows.shape[:-1]):
        row = rows[at]
        for n in range(1, len(row)):
            row[n] = combine(row[n - 1], row[n])
    return totals


def _cumsum(a: Any, axis: Any = None) -> Any:
    return _accumulate(a, axis, np.add)


def _cumprod(a: Any, axis: Any = None) -> Any:
    return _accumulate(a, axis, np.multiply)


def _diff(a: Any, *, axis: Any = -1) -> Any:
    rows = np.moveaxis(a, axis, -1)
    subtract = np.not_equal if a.dtype.kind == "b" else np.subtract
    return np.moveaxis(subtract(rows[..., 1:], rows[..., :-1]), -1, axis)


def _roll(a: Any, shift: Any, axis: Any = None) -> Any:
    rolled = np.empty(a.shape, a.dtype) if axis is None else np.empty_like(a)
    source, target = _rows(a, axis), _rows(rolled.ravel() if axis is None else rolled, axis)
    size = source.shape[-1]
    shift = int(shift) % max(size, 1)
    target[..., shift:] = source[..., : size - shift]
    target[..., :shift] = source[..., size - shift :]
    return rolled


def _count_nonzero(a: Any, axis: Any = None) -> Any:
    return (a != 0).sum(axis)


def _squared(a: Any) -> Any:
    return a.real * a.real + a.imag * a.imag if a.dtype.kind == "c" else a * a


def _variance(a: Any, axis: Any = None, *, ddof: Any = 0) -> Any:
    squares = _squared(a - a.mean(axis, keepdims=True))
    count = a.size if axis is None else a.shape[axis]
    return squares.sum(axis) / max(count - ddof, 0)


def _deviation(a: Any, axis: Any = None, *, ddof: Any = 0) -> Any:
    return np.sqrt(_variance(a, axis, ddof=ddof))


def _norm(x: Any, *, axis: Any = None) -> Any:
    return np.sqrt(_squared(x if x.dtype.kind in ("f", "c") else x * 1.0).sum(axis))


# Searching and counting.


def _nonzero(a: Any) -> Any:
    places = np.empty((a.ndim, int(_count_nonzero(a))), np.int64)
    count = 0
    for at in np.ndindex(a.shape):
        if a[at]:
            for axis in range(a.ndim):
                places[axis, count] = at[axis]
            count += 1
    return _unpack(places, a.ndim)


def _unpack(rows: Any, count: int) -> Any:
    return (*_unpack(rows, count - 1), rows[count - 1]) if count else ()


def _sorts_before(x: Any, y: Any) -> Any:
    return np.less(x, y) | (np.isnan(y) & ~np.isnan(x))


def _searchsorted(a: Any, v: Any, side: str = "left") -> Any:
    if side not in ("left", "right"):
        raise ValueError('side must be "left" or "right"')
    dtype = np.result_type(a, np.result_type(v))
    if np.ndim(v) > 0:
        places = np.empty(v.shape, np.int64)
        for at in np.ndindex(v.shape):
            places[at] = _searchsorted(a, v[at], side)
        return places
    low, high, wanted = 0, len(a), dtype.type(v)
    while low < high:
        middle = low + ((high - low) >> 1)
        x = dtype.type(a[middle])
        if _sorts_before(x, wanted) if side == "left" else ~_sorts_before(wanted, x):
            low = middle + 1
        else:
            high = middle
    return np.int64(low)


def _bincount(x: Any, /, weights: Any = None, minlength: Any = 0) -> Any:
    if minlength < 0 or (len(x) > 0 and x.min() < 0):
        raise ValueError("bincount needs numbers that are not negative")
    if weights is not None and len(weights) != len(x):
        raise ValueError("the weights and the list do not have the same length")
    size = max(int(x.max()) + 1 if len(x) > 0 else 0, int(minlength))
    counts = np.zeros(size, np.int64 if weights is None else np.float64)
    for n in range(len(x)):
        counts[x[n]] += 1 if weights is None else weights[n]
    return counts


# New arrays from old.


def _total_size(arrays: Any, axis: Any) -> Any:
    return arrays[0].shape[axis] + _total_size(arrays[1:], axis) if arrays else 0


def _place(target: Any, arrays: Any, axis: Any) -> None:
    if arrays:
        part = np.moveaxis(arrays[0], axis, 0)
        if part.shape[1:] != target.shape[1:]:
            raise ValueError(
                "the arrays must have the same shape, but for the axis that joins them"
            )
        target[: len(part)] = part
        _place(target[len(part) :], arrays[1:], axis)


def allocate_concatenation(arrays: Any, axis: Any, shape: Any, dtype: Any) -> Any:
    """An uninitialised array with the memory order of the concatenation. See `creation`."""
    return np.empty_like(np.concatenate(arrays, axis), dtype, shape=shape)


def _concatenate(arrays: Any, /, axis: Any = 0) -> Any:
    shape = arrays[0].shape
    after = shape[axis % len(shape) + 1 :]
    shape = (*shape[:axis], _total_size(arrays, axis), *after)
    joined = allocate_concatenation(arrays, axis, shape, np.result_type(*arrays))
    _place(np.moveaxis(joined, axis, 0), arrays, axis)
    return joined


def _each(function: Any, arrays: Any, axis: Any) -> Any:
    return (function(arrays[0], axis), *_each(function, arrays[1:], axis)) if arrays else ()


def _expand_dims(a: Any, axis: Any) -> Any:
    return np.moveaxis(a[None], 0, axis)


def _as_matrix(a: Any, axis: Any) -> Any:
    return _expand_dims(a, axis) if a.ndim == 1 else a


def _stack(arrays: Any, axis: Any = 0) -> Any:
    return _concatenate(_each(_expand_dims, arrays, axis), axis)


def _hstack(tup: Any) -> Any:
    return _concatenate(tup, min(tup[0].ndim - 1, 1))


def _vstack(tup: Any) -> Any:
    return _concatenate(_each(_as_matrix, tup, 0), 0)


def _column_stack(tup: Any) -> Any:
    return _concatenate(_each(_as_matrix, tup, 1), 1)


def _triangle(m: Any, k: Any, is_upper: bool) -> Any:
    kept = np.zeros(m.shape, m.dtype)
    for i in range(m.shape[-2]):
        for j in range(m.shape[-1]):
            if j - i >= k if is_upper else j - i <= k:
                kept[..., i, j] = m[..., i, j]
    return kept


def _triu(m: Any, k: Any = 0) -> Any:
    return _triangle(m, k, True)


def _tril(m: Any, k: Any = 0) -> Any:
    return _triangle(m, k, False)


def _trace(a: Any) -> Any:
    diagonal = np.empty((*a.shape[2:], min(a.shape[:2])), a.dtype)
    for n in range(diagonal.shape[-1]):
        diagonal[..., n] = a[n, n]
    return diagonal.sum(-1)


def _arange(first: Any, second: Any = None, /, step: Any = 1) -> Any:
    start, stop = (0, first) if second is None else (first, second)
    count = max(math.ceil((stop - start) / step), 0)
    origin = np.float64(start)
    samples = np.arange(count) * (np.float64(start + step) - origin) + origin
    if count > 0:
        samples[0] = start
    if count > 1:
        samples[1] = start + step
    return samples


def _linspace(start: Any, stop: Any, num: Any = 50, endpoint: Any = True) -> Any:
    if num < 0:
        raise ValueError("the number of samples must not be negative")
    dtype = np.result_type(start, stop, 1.0)
    first, last = dtype.type(start), dtype.type(stop)
    steps = max(int(num) - 1 if endpoint else int(num), 1)
    step = (last - first) / steps
    samples = np.arange(num).astype(dtype)
    if step == 0:
        samples[:] = samples / steps * (last - first) + first
    else:
        samples[:] = samples * step + first
    if endpoint and num > 1:
        samples[-1] = last
    return samples


# Elementwise.


def _round(a: Any, decimals: Any = 0) -> Any:
    dtype = np.result_type(a)
    if dtype.kind == "b":
        return np.rint(a)
    if dtype.kind in ("i", "u") and decimals >= 0:
        return np.positive(a)
    scale = 10.0 ** abs(decimals)
    rounded = np.rint(a * scale) / scale if decimals >= 0 else np.rint(a / scale) * scale
    return rounded.astype(dtype)


def _angle(z: Any) -> Any:
    return np.arctan2(np.imag(z), np.real(z))


#: The methods that NumPy also has as functions.
METHODS: dict[str, Callable[..., Any]] = {
    "argmax": _argmax,
    "argmin": _argmin,
    "cumprod": _cumprod,
    "cumsum": _cumsum,
    "nonzero": _nonzero,
    "round": _round,
    "searchsorted": _searchsorted,
    "std": _deviation,
    "trace": _trace,
    "var": _variance,
}

FUNCTIONS: dict[object, Callable[..., Any]] = {
    **{getattr(np, name): function for name, function in METHODS.items()},
    all: _all,
    any: _any,
    sum: summation.compute_sum,
    math.gcd: _gcd,
    np.angle: _angle,
    np.around: _round,
    np.bincount: _bincount,
    np.column_stack: _column_stack,
    np.concatenate: _concatenate,
    np.count_nonzero: _count_nonzero,
    np.diff: _diff,
    np.expand_dims: _expand_dims,
    np.hstack: _hstack,
    np.linalg.norm: _norm,
    np.linspace: _linspace,
    np.roll: _roll,
    np.stack: _stack,
    np.tril: _tril,
    np.triu: _triu,
    np.vstack: _vstack,
}

#: What these functions do with one array and nothing else.
OF_ONE_ARRAY: dict[object, Callable[..., Any]] = {min: _min, max: _max, np.where: _nonzero}
#: What these do when some argument is a float.
OF_FLOATS: dict[object, Callable[..., Any]] = {np.arange: _arange}
