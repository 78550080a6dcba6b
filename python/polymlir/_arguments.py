"""The arguments of a jitted function: what is passed, and what is compiled in."""

from __future__ import annotations

import math
import types
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import NDArray

from polymlir import _calling
from polymlir._frontend.buffers import find_container
from polymlir._frontend.translate import (
    Argument,
    BufferArgument,
    TupleArgument,
    parameter_for,
)
from polymlir._frontend.values import Constant, tuple_of


def _is_aligned(array: NDArray[Any]) -> bool:
    """NumPy asks less of complex numbers, whose strides may be odd multiples of a part."""
    axes = zip(array.shape, array.strides, strict=True)
    return array.flags.aligned and not any(n > 1 and step % array.itemsize for n, step in axes)


class _AlignedCopy:
    """A copy of a misaligned array, with strides proportional to those of the original.

    So it is contiguous, or overlaps itself, exactly if the original does.
    """

    def __init__(self, original: NDArray[Any]) -> None:
        self.original = original
        item_size = original.itemsize
        axes = zip(original.shape, original.strides, strict=True)
        strides = [stride if size > 1 else 0 for size, stride in axes]
        #: A step of `_original_unit` bytes in the original is one of `_copy_unit` in the copy.
        self._original_unit = math.gcd(*strides) or item_size
        self._copy_unit = item_size * (2 if self._original_unit > item_size else 1)
        strides = [stride // self._original_unit * self._copy_unit for stride in strides]
        spans = [stride * (size - 1) for size, stride in zip(original.shape, strides, strict=True)]
        self._storage = np.empty(sum(map(abs, spans)) // item_size + 1, original.dtype)
        offset = -sum(min(span, 0) for span in spans)
        self.array = np.ndarray(original.shape, original.dtype, self._storage, offset, strides)
        self.array[...] = original
        self.array.flags.writeable = original.flags.writeable

    def copy_back(self) -> None:
        if self.original.tobytes() != self.array.tobytes():
            self.original[...] = self.array

    def contains(self, view: NDArray[Any]) -> bool:
        low, high = byte_bounds(self._storage)
        return low <= view.ctypes.data < high

    def restore_view(self, view: NDArray[Any]) -> NDArray[Any]:
        """The view of the original that corresponds to `view` of the copy."""
        if view is self.array:
            return self.original
        offset, *strides = (
            distance // self._copy_unit * self._original_unit
            for distance in (view.ctypes.data - self.array.ctypes.data, *view.strides)
        )
        data = (self.original.ctypes.data + offset, not self.original.flags.writeable)
        interface = {**view.__array_interface__, "data": data, "strides": tuple(strides)}
        return np.asarray(types.SimpleNamespace(__array_interface__=interface, base=self.original))


class Call:
    """The arguments of one call, sorted out."""

    def __init__(self, named: dict[str, object]) -> None:
        #: What is passed to the compiled code, each with the name of its argument.
        self.values: list[tuple[str, object]] = []
        self._aligned_copies: list[_AlignedCopy] = []
        self._arrays: list[NDArray[Any]] = []
        self.arguments = {name: self._classify(name, value) for name, value in named.items()}

    def copy_back(self) -> None:
        """Carries the writes to the copies over to the misaligned arrays."""
        for copy in self._aligned_copies:
            copy.copy_back()

    def restore_result(self, result: object) -> object:
        """Replaces each view of a copy in `result` by that view of the misaligned array."""
        if isinstance(result, tuple) and self._aligned_copies:
            return tuple_of(type(result), map(self.restore_result, result))
        for copy in self._aligned_copies:
            if isinstance(result, np.ndarray) and copy.contains(result):
                return copy.restore_view(result)
            if isinstance(result, memoryview) and copy.contains(view := np.asarray(result)):
                return copy.restore_view(view).data
        return result

    def _realign(self, name: str, array: NDArray[Any]) -> NDArray[Any]:
        """Arrays that came over a network, as Dask's do, may start at any address."""
        for other in self._arrays:
            is_copied = not (_is_aligned(array) and _is_aligned(other))
            may_change = array.flags.writeable or other.flags.writeable
            if is_copied and may_change and np.may_share_memory(array, other):
                raise ValueError(f"argument {name} overlaps another, and one is not aligned")
        self._arrays.append(array)
        if _is_aligned(array):
            return array
        self._aligned_copies.append(_AlignedCopy(array))
        return self._aligned_copies[-1].array

    def _classify(self, name: str, value: object) -> Argument:
        if isinstance(value, tuple):
            return TupleArgument(type(value), tuple(self._classify(name, part) for part in value))
        if value is None or isinstance(value, str | np.dtype) or callable(value):
            return Constant(value)
        container = find_container(value)
        value = _calling.as_array(value)
        if isinstance(value, np.ndarray) and value.dtype.kind in "biufc":
            value = self._realign(name, value)
        parameter = parameter_for(value)
        if parameter is None:
            raise TypeError(
                f"argument {name} must be a number, a plain array of numbers or a tuple of them, "
                f"not {_calling.describe_value(value)}"
            )
        self.values.append((name, value))
        return BufferArgument(container, parameter) if container else parameter
