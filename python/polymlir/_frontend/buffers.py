"""Python's buffer objects: `bytes`, `bytearray`, `array.array`, `memoryview` and their like.

They are passed as arrays, but their elements are Python's numbers, and they are sequences.
"""

import array
import ctypes
import mmap
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polymlir._frontend import affine, arrays, checks, conversions, views
from polymlir._frontend.affine import INT64_MAX
from polymlir._frontend.builder import Builder
from polymlir._frontend.values import (
    BOOL,
    COMPLEX,
    FLOAT,
    INT,
    NONE,
    AmbiguousTypeError,
    Array,
    Item,
    RejectedError,
    Scalar,
    ScalarType,
    describe,
    guises_of,
    integer,
    scalar_type,
    tuple_of,
)

_CONTAINERS = (bytes, bytearray, array.array, memoryview, mmap.mmap, ctypes.Array)
_ELEMENT_TYPES = {"b": BOOL, "f": FLOAT, "c": COMPLEX}


def find_container(value: object) -> type | None:
    """The class whose rules `value` follows, if its elements are Python's numbers."""
    if isinstance(value, np.generic):
        return None
    return next((container for container in _CONTAINERS if isinstance(value, container)), None)


def is_buffer(item: Item) -> bool:
    return isinstance(item, Array) and item.container is not None


def convert_to_numpy(item: Item) -> Item:
    """`item` as NumPy's functions see it, which is with each buffer as an array."""
    if isinstance(item, tuple):
        return tuple_of(type(item), map(convert_to_numpy, item))
    return replace(item, container=None) if isinstance(item, Array) and item.container else item


def convert_element(b: Builder, element: Scalar) -> Item:
    """An element that was loaded from a buffer, as a Python number."""
    type_ = _ELEMENT_TYPES.get(element.type.dtype.kind)
    if type_ is None:
        return integer(conversions.to_form(b, element))
    return Scalar(type_, conversions.convert(b, element, type_.dtype))


def make_slice(b: Builder, source: Array, view: Array) -> Array:
    """The result of a subscript of the buffer `source` that selects `view`."""
    is_row = len(view.axes) < len(source.axes)
    if is_row or source.container in (memoryview, bytes):
        return replace(view, container=source.container)
    container = bytes if source.container is mmap.mmap else source.container
    return replace(arrays.copy(b, view), container=container)


def _require_writable(b: Builder, target: Array) -> None:
    if target.container is bytes:
        checks.fail(b, TypeError, "'bytes' object does not support item assignment")


def _convert_for_store(b: Builder, target: Array, item: Item) -> Item:
    dtype, kind = target.dtype, conversions.number_type(item).dtype.kind
    if dtype.kind not in "iu":
        widest = _ELEMENT_TYPES[dtype.kind].dtype
        return Scalar(ScalarType(widest), conversions.convert(b, item, widest))
    if kind not in "biu":
        if guises_of(item):
            raise AmbiguousTypeError(guises_of(item))
        checks.fail(b, TypeError, f"{describe(item)} cannot be interpreted as an integer")
    if np.can_cast(conversions.number_type(item).dtype, dtype) and isinstance(item, Scalar):
        return item
    form, limits = conversions.to_form(b, item), np.iinfo(dtype)
    if target.container is not ctypes.Array:
        error = OverflowError if target.container is array.array else ValueError
        bounds = (form - limits.min, -form + min(limits.max, INT64_MAX))
        message = f"the value {{}} must be in range({limits.min}, {limits.max + 1})"
        checks.require(b, bounds, error, message, form)
    value = conversions.convert(b, integer(form), INT.dtype)
    return Scalar(ScalarType(dtype), conversions.cast(b, value, INT.dtype, dtype))


def write(b: Builder, target: Array, index: Item, item: Item) -> Item:
    """`target[index] = item`, for a buffer."""
    _require_writable(b, target)
    # A bytearray tests the value before the index.
    if target.container is bytearray and scalar_type(item):
        _convert_for_store(b, target, item)
    view, is_scalar = views.subscript(b, target, index)
    if is_scalar:
        element = _convert_for_store(b, target, item)
        views.store(b, conversions.convert(b, element, view.dtype), view)
        return NONE
    if not isinstance(item, Array) or (item.dtype, len(item.axes)) != (view.dtype, len(view.axes)):
        name = target.container and target.container.__name__
        raise RejectedError(f"a slice of a {name} needs a sequence of {view.dtype} elements")
    sizes = (item.shape[0], view.shape[0])
    message = "cannot assign {} elements to a slice of {}; compiled code does not resize a buffer"
    checks.require(b, affine.equal(*sizes), ValueError, message, *sizes)
    # Unlike NumPy, Python reads the whole right side first, whatever the strides.
    arrays.assign(b, view, arrays.as_elementwise(b, item))
    return NONE


def restore_container(result: NDArray[Any], container: type) -> object:
    """The buffer object for an array that compiled code has returned."""
    if isinstance(result.base, memoryview) and isinstance(result.base.obj, container):
        return result.base.obj
    if container is memoryview:
        return result.data
    if container is array.array:
        return array.array(result.dtype.char, result.tobytes())
    return result.tolist() if container is ctypes.Array else container(result.tobytes())
