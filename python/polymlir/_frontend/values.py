"""What a Python expression stands for while it is translated."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from polymlir._frontend.affine import ONE, ZERO, Linear
from polymlir._frontend.builder import Location, Value

T = TypeVar("T")
DType: TypeAlias = np.dtype[Any]


class RejectedError(Exception):
    """The construct at the current location cannot be compiled."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        #: Where it is, then where each enclosing function was called.
        self.trace: list[Location] = []


class AmbiguousTypeError(Exception):
    """A result depends on which type a variable had before some joins. See `Guise`."""

    def __init__(self, guises: Iterable[Guise]) -> None:
        self.joins = {guise.join for guise in guises}


_MLIR_TYPES = {
    np.dtype(np.bool_): "i1",
    **{np.dtype(f"{kind}{size}"): f"i{8 * size}" for kind in "iu" for size in (1, 2, 4, 8)},
    **{np.dtype(f"f{size}"): f"f{8 * size}" for size in (2, 4, 8)},
    **{np.dtype(f"c{size}"): f"complex<f{4 * size}>" for size in (8, 16)},
}


def is_supported(dtype: DType) -> bool:
    return dtype in _MLIR_TYPES


def mlir_type(dtype: DType) -> str:
    if not is_supported(dtype):
        raise RejectedError(f"the type {dtype} is not supported")
    return _MLIR_TYPES[dtype]


def storage_type(dtype: DType) -> str:
    """The type of an array's elements. A boolean takes a byte."""
    return "i8" if dtype.kind == "b" else mlir_type(dtype)


class ScalarType(NamedTuple):
    dtype: DType
    #: One of Python's own number types, which give way to NumPy's.
    is_weak: bool = False

    @property
    def python_type(self) -> type:
        if self.is_weak:
            return {"b": bool, "i": int, "f": float, "c": complex}[self.dtype.kind]
        return self.dtype.type

    @property
    def mlir(self) -> str:
        return "index" if self == INT else mlir_type(self.dtype)


BOOL = ScalarType(np.dtype(np.bool_), True)
INT = ScalarType(np.dtype(np.int64), True)
FLOAT = ScalarType(np.dtype(np.float64), True)
COMPLEX = ScalarType(np.dtype(np.complex128), True)
WEAK_TYPES: dict[object, ScalarType] = {bool: BOOL, int: INT, float: FLOAT, complex: COMPLEX}


def type_of_number(number: object) -> ScalarType | None:
    if isinstance(number, np.generic):
        return ScalarType(number.dtype) if is_supported(number.dtype) else None
    return WEAK_TYPES.get(type(number))


@dataclass(frozen=True, eq=False)
class Constant:
    """An object that is known at compile time."""

    value: Any

    def _key(self) -> object:
        # Unlike `==`, this tells 0.0 from -0.0 and 1 from True.
        if type_of_number(self.value) or isinstance(self.value, str | np.dtype):
            return type(self.value), repr(self.value)
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constant) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())


class Guise(NamedTuple):
    """Another type that a scalar may really have.

    After `s = 0.0` and a loop of `s += a[i]` on float32, `s` is a float32 that may be the Python
    float 0.0 in disguise. One register serves for both as long as no operation can tell them
    apart. When one can, translation starts again with `join` keeping a tag and both values.
    """

    type: ScalarType
    constant: Constant | None
    #: The conversion to the scalar's type lost nothing.
    is_exact: bool
    join: object


class Shadow(NamedTuple):
    """A wider sum of a total's terms, which does not wrap around. See `overflow`."""

    value: Value
    #: Where an overflow is reported.
    location: Location


@dataclass(frozen=True, eq=False)
class Scalar:
    """A number known at run time. A Python integer is an affine form, any other an SSA value."""

    type: ScalarType
    data: Value | Linear
    guises: frozenset[Guise] = frozenset()
    #: The value as an affine form, for an int64 that is made of arguments and counters.
    form: Linear | None = None
    #: For a sum of NumPy's integers, the form that it has unless it wraps around.
    unwrapped: Linear | None = None
    #: For a total of NumPy's integers that is not yet tested for overflow.
    shadow: Shadow | None = None
    #: If known, the condition under which the scalar has `type` and none of its `guises`.
    has_own_type: Value | None = None


#: Where memory comes from: the position of an argument, or the place of an allocation.
Origin: TypeAlias = int | Location


@dataclass(frozen=True, eq=False)
class Buffer:
    memref: Value
    dtype: DType
    sizes: tuple[Linear, ...]
    is_contiguous: bool
    origins: frozenset[Origin]


class Axis(NamedTuple):
    #: The dimension of the buffer that the axis runs along. None for an axis that was inserted.
    dimension: int | None
    size: Linear
    step: Linear = ONE


@dataclass(frozen=True, eq=False)
class Array:
    """A view of a buffer. Its first element is at `offsets`."""

    buffer: Buffer
    offsets: tuple[Linear, ...]
    axes: tuple[Axis, ...]
    #: The class of the Python buffer object that the view stands for. None for a NumPy array.
    container: type | None = None

    @staticmethod
    def whole(buffer: Buffer) -> Array:
        axes = tuple(Axis(dimension, size) for dimension, size in enumerate(buffer.sizes))
        return Array(buffer, (ZERO,) * len(axes), axes)

    @property
    def dtype(self) -> DType:
        return self.buffer.dtype

    @property
    def shape(self) -> tuple[Linear, ...]:
        return tuple(axis.size for axis in self.axes)

    def is_same_view(self, other: Array) -> bool:
        return (self.buffer, self.offsets, self.axes) == (other.buffer, other.offsets, other.axes)

    @property
    def is_dense(self) -> bool:
        """Whether the elements are in C order with no gaps, whatever the sizes."""
        whole = Array.whole(self.buffer).axes
        first = len(whole) - len(self.axes)
        is_run = not self.axes or (self.axes[0].dimension, self.axes[0].step) == (first, ONE)
        return self.buffer.is_contiguous and is_run and self.axes[1:] == whole[first + 1 :]

    @property
    def is_contiguous(self) -> bool:
        return self.buffer.is_contiguous and self.is_same_view(Array.whole(self.buffer))

    @property
    def covers_buffer(self) -> bool:
        """Like `is_contiguous`, with no regard to axes of size 1."""
        whole = Array.whole(self.buffer)
        own, wanted = ([axis for axis in a.axes if axis.size != ONE] for a in (self, whole))
        return self.buffer.is_contiguous and (self.offsets, own) == (whole.offsets, wanted)


@dataclass(frozen=True, eq=False)
class Elementwise:
    """An array expression that is not yet computed. It lives within one statement."""

    dtype: DType
    shape: tuple[Linear, ...]
    element: Callable[[Sequence[Linear]], Value]
    #: The arrays that it reads, each at the indices of the element, broadcast.
    reads: tuple[Array, ...]
    #: In NumPy it shares the memory of an array, so a copy cannot stand for it.
    is_view: bool = False


@dataclass(frozen=True, eq=False)
class Slice:
    """A slice, or the arguments of `range`. An absent part is `NONE`."""

    start: Item
    stop: Item
    step: Item


@dataclass(frozen=True, eq=False)
class Mixed:
    """One of several values of unlike types. `tag` says which."""

    tag: Value
    alternatives: tuple[Item, ...]


Item: TypeAlias = Constant | Scalar | Array | Elementwise | Slice | Mixed | tuple["Item", ...]
ArrayLike: TypeAlias = Array | Elementwise

NONE = Constant(None)
#: The value of a variable that has not been assigned.
UNBOUND = Constant(object())
#: The value of a variable that is sure not to be read.
UNDEFINED = Constant(object())


def tuple_of(kind: type, parts: Iterable[T]) -> tuple[T, ...]:
    """A named tuple if `kind` is one's class, or else a plain tuple."""
    return tuple.__new__(kind if hasattr(kind, "_fields") else tuple, parts)


def integer(form: Linear) -> Item:
    return Scalar(INT, form) if form.terms else Constant(form.constant)


def scalar_type(item: Item) -> ScalarType | None:
    if isinstance(item, Constant):
        return type_of_number(item.value)
    return item.type if isinstance(item, Scalar) else None


def guises_of(item: Item) -> frozenset[Guise]:
    return item.guises if isinstance(item, Scalar) else frozenset()


def describe(item: Item) -> str:
    """The item's type, for a message."""
    if isinstance(item, Array | Elementwise):
        return f"a {len(item.shape)}-dimensional array"
    if isinstance(item, Constant):
        return f"a value of type {type(item.value).__name__}"
    if isinstance(item, Scalar):
        return f"a value of type {item.type.python_type.__name__}"
    if isinstance(item, Mixed):
        return "a value whose type varies"
    return f"a {type(item).__name__.lower()}"
