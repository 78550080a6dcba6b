"""Subscripts that hold an array of integers or booleans."""

from collections.abc import Sequence

from polymlir._frontend import conversions, views
from polymlir._frontend.builder import Builder
from polymlir._frontend.values import (
    NONE,
    Array,
    ArrayLike,
    Constant,
    Elementwise,
    Item,
    RejectedError,
    Scalar,
    ScalarType,
    Slice,
    scalar_type,
)


def cast_value(b: Builder, target: Array, value: Item) -> Item:
    """A NumPy scalar that is assigned through a mask or an index array is cast with no check."""
    type_ = scalar_type(value)
    if type_ is None or type_.is_weak:
        return value
    if isinstance(value, Constant):
        value = Scalar(type_, conversions.convert(b, value, type_.dtype))
    return Scalar(ScalarType(target.dtype), conversions.convert(b, value, target.dtype))


def split(
    b: Builder, array: Array, parts: Sequence[Item]
) -> tuple[Array, ArrayLike, Constant] | None:
    """The first arguments of `library.select`, or None if no part is an array."""
    selectors = [part for part in parts if isinstance(part, Array | Elementwise)]
    if not selectors:
        return None
    selector = selectors[0]
    if len(selectors) > 1 or not selector.shape or selector.dtype.kind not in "biu":
        raise RejectedError("a subscript may hold one array, of integers or booleans")
    # Unless the array and the integers stand together, NumPy puts the selected axis first.
    is_basic = [isinstance(part, Slice) or part in (NONE, views.ELLIPSIS) for part in parts]
    advanced = [n for n, basic in enumerate(is_basic) if not basic]
    is_in_place = advanced[-1] - advanced[0] < len(advanced)

    parts = views.expand_ellipsis(parts, len(array.axes))
    at = parts.index(selector)
    axis = sum(isinstance(part, Slice) or part == NONE for part in parts[:at])
    if axis and len(selector.shape) > 1:
        raise RejectedError("an index of several dimensions must come before any slice")
    basic = (*parts[:at], *[views.EVERYTHING] * views.count_axes(selector), *parts[at + 1 :])
    view, _ = views.subscript(b, array, basic)
    return views.move_axis(view, axis, 0), selector, Constant(axis if is_in_place else 0)
