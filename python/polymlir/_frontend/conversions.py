"""Converts one scalar to another type, raising where NumPy does."""

import math
from enum import Enum, auto

import numpy as np

from polymlir._frontend import checks, integers, overflow, ufuncs
from polymlir._frontend.affine import INT64_MAX, INT64_MIN, ZERO, Linear
from polymlir._frontend.builder import Builder, Value
from polymlir._frontend.values import (
    BOOL,
    FLOAT,
    INT,
    AmbiguousTypeError,
    Constant,
    DType,
    Item,
    RejectedError,
    Scalar,
    ScalarType,
    describe,
    guises_of,
    mlir_type,
    scalar_type,
)


class Mode(Enum):
    #: As in `np.int8(x)` and in arithmetic: only a Python number must be in range.
    CAST = auto()
    #: As in `a[i] = x`: so must anything that goes into a signed array.
    STORE = auto()


def number_type(item: Item) -> ScalarType:
    type_ = scalar_type(item)
    if type_ is None:
        raise RejectedError(f"expected a number, not {describe(item)}")
    return type_


def _resize(b: Builder, value: Value, is_signed: bool, target: str) -> Value:
    if int(target[1:]) < int(value.type[1:]):
        return b.cast("arith.trunci", value, target)
    return b.cast("arith.extsi" if is_signed else "arith.extui", value, target)


def _is_nonzero(b: Builder, value: Value, dtype: DType) -> Value:
    if dtype.kind == "c":
        part = np.finfo(dtype).dtype
        return b.op("arith.ori", *(_is_nonzero(b, x, part) for x in ufuncs.parts(b, value)))
    return b.compare("une" if dtype.kind == "f" else "ne", value, b.constant(0, value.type))


def _truncate(b: Builder, value: Value, target: DType) -> Value:
    """A float as an integer. Out of range, where C says nothing, this gives what x86 does."""
    value = b.cast("arith.extf", value, "f32") if value.type == "f16" else value
    width = 32 if np.can_cast(target, np.int32) else 64
    size = b.op("math.absf", value)
    limit = b.constant(2.0 ** (width - 1), value.type)
    # The conversion of a number that is out of range would be poison.
    safe = b.select(b.compare("olt", size, limit), value, b.op("arith.negf", limit))
    result = b.cast("arith.fptosi", safe, f"i{width}")
    if target == np.uint64:
        excess = _truncate(b, b.op("arith.subf", value, limit), np.dtype(np.int64))
        upper = b.op("arith.xori", excess, b.constant(INT64_MIN, "i64"))
        return b.select(b.compare("oge", value, limit), upper, result)
    return b.cast("arith.trunci", result, mlir_type(target))


def cast(b: Builder, value: Value, source: DType, target: DType) -> Value:
    """Converts as `astype` does, with no check."""
    type_ = mlir_type(target)
    if source == target:
        return value
    if target.kind == "b":
        return _is_nonzero(b, value, source)
    if source.kind == "c":
        if target.kind != "c":
            raise RejectedError(f"converting {source} to {target} drops the imaginary part")
        own, part = np.finfo(source).dtype, np.finfo(target).dtype
        return ufuncs.make_complex(b, *(cast(b, x, own, part) for x in ufuncs.parts(b, value)))
    if target.kind == "c":
        real = cast(b, value, source, np.finfo(target).dtype)
        return ufuncs.make_complex(b, real, b.constant(0, real.type))
    if source.kind == "f":
        if target.kind != "f":
            return _truncate(b, value, target)
        return b.cast("arith.extf" if target > source else "arith.truncf", value, type_)
    if target.kind == "f":
        return b.cast("arith.sitofp" if source.kind == "i" else "arith.uitofp", value, type_)
    return _resize(b, value, source.kind == "i", type_)


def _require_exact(item: Item) -> None:
    if inexact := [guise for guise in guises_of(item) if not guise.is_exact]:
        raise AmbiguousTypeError(inexact)


def to_form(b: Builder, item: Item, what: str = "an integer") -> Linear:
    """An integer of any type as a Python integer."""
    type_ = scalar_type(item)
    if type_ is None or type_.dtype.kind not in "biu":
        if guises_of(item):
            raise AmbiguousTypeError(guises_of(item))
        raise RejectedError(f"expected {what}, not {describe(item)}")
    if isinstance(item, Constant):
        if not INT64_MIN <= int(item.value) <= INT64_MAX:
            raise RejectedError(f"{item.value} does not fit in 64 bits; use np.uint64 or a float")
        return Linear(constant=int(item.value))
    assert isinstance(item, Scalar)
    if isinstance(item.data, Linear):
        return item.data
    overflow.resolve_shadow(b, item)
    if item.form:
        return item.form
    if type_.dtype.kind == "b":
        return integers.atom(b.cast("arith.index_castui", item.data, "index"), 0, 1)
    if type_.dtype == np.uint64:
        fits = b.compare("sge", item.data, b.constant(0, "i64"))
        checks.require_true(b, fits, OverflowError, integers.TOO_LARGE)
        return Linear.of(b.cast("arith.index_cast", item.data, "index"))
    name = "arith.index_cast" if type_.dtype.kind == "i" else "arith.index_castui"
    limits = np.iinfo(type_.dtype)
    return integers.atom(b.cast(name, item.data, "index"), limits.min, limits.max)


def to_index(b: Builder, item: Item) -> Linear:
    """Like `to_form`, but asks the guards for what keeps a subscript affine."""
    if isinstance(item, Scalar) and item.unwrapped and not item.form:
        limits = np.iinfo(item.type.dtype)
        if checks.assume(b, item.unwrapped - limits.min, -item.unwrapped + limits.max):
            return item.unwrapped
    return to_form(b, item, "an integer index")


def _require_whole_part_fits(b: Builder, value: Value, source: DType, target: DType) -> None:
    wide = cast(b, value, source, FLOAT.dtype)
    limits = np.iinfo(target)
    below = min(limits.min - 1.0, math.nextafter(limits.min, -math.inf))
    fits = b.op(
        "arith.andi",
        b.compare("ogt", wide, b.constant(below, "f64")),
        b.compare("olt", wide, b.constant(limits.max + 1.0, "f64")),
    )

    def raise_() -> None:
        is_number = b.compare("ord", wide, wide)
        checks.check(b, is_number, ValueError, "cannot convert float NaN to integer")
        checks.fail(b, OverflowError, f"float out of bounds for {target}")

    if not checks.assume_true(b, fits):
        checks.unless(b, fits, OverflowError, raise_)


def _convert_constant(b: Builder, number: complex, target: DType, mode: Mode) -> Value:
    try:
        with np.errstate(all="ignore"):
            cell = np.empty(1, target)
            cell[0] = number if mode is Mode.STORE else target.type(number)
    except (OverflowError, ValueError, TypeError) as error:
        checks.fail(b, type(error), str(error))
    if target.kind == "c":
        part = mlir_type(cell.real.dtype)
        halves = (b.constant(x.item(), part) for x in (cell.real, cell.imag))
        return ufuncs.make_complex(b, *halves)
    return b.constant(cell.item(), mlir_type(target))


def convert(b: Builder, item: Item, target: DType, mode: Mode = Mode.CAST) -> Value:
    source = number_type(item)
    if isinstance(item, Constant):
        return _convert_constant(b, item.value, target, mode)
    assert isinstance(item, Scalar)
    overflow.resolve_shadow(b, item)
    if source.dtype != target:
        _require_exact(item)
    must_fit = target.kind in "iu" and not np.can_cast(source.dtype, target)
    if must_fit and not source.is_weak and not (mode is Mode.STORE and target.kind == "i"):
        must_fit = False
        weak = [guise for guise in item.guises if guise.type.is_weak]
        if doubts := [guise for guise in weak if not is_in_range(guise.constant, target)]:
            raise AmbiguousTypeError(doubts)
    if must_fit and source.dtype.kind in "iu":
        form, limits = to_form(b, item), np.iinfo(target)
        bounds = (form - limits.min, -form + min(limits.max, INT64_MAX))
        message = f"Python integer {{}} out of bounds for {target}"
        checks.require(b, bounds, OverflowError, message, form)

    if isinstance(item.data, Value):
        if must_fit and source.dtype.kind == "f":
            _require_whole_part_fits(b, item.data, source.dtype, target)
        return cast(b, item.data, source.dtype, target)
    if target.kind == "b":
        return integers.condition(b, np.not_equal, item.data, ZERO)
    if target.kind in "iu":
        return b.cast("arith.index_cast", b.index(item.data), mlir_type(target))
    # A Python integer becomes a Python float first, which rounds twice past 2**53.
    whole = b.cast("arith.index_cast", b.index(item.data), "i64")
    return cast(b, cast(b, whole, INT.dtype, FLOAT.dtype), FLOAT.dtype, target)


def is_in_range(constant: Constant | None, target: DType) -> bool:
    limits = np.iinfo(target)
    return constant is not None and bool(limits.min <= constant.value.real <= limits.max)


def to_condition(b: Builder, item: Item) -> Value | bool:
    """The truth value of a number, or of anything known at compile time."""
    if isinstance(item, tuple):
        return bool(item)
    if isinstance(item, Constant):
        return bool(b.bindings.evaluate(bool, item.value))
    if scalar_type(item) is None:
        raise RejectedError(f"{describe(item)} has no truth value; use .any() or .all()")
    return convert(b, item, BOOL.dtype)


def from_condition(condition: Value | bool, type_: ScalarType = BOOL) -> Item:
    if isinstance(condition, bool):
        return Constant(type_.python_type(condition))
    return Scalar(type_, condition)


def to_python_int(b: Builder, item: Item) -> Linear:
    """As `int(item)`."""
    source = number_type(item).dtype
    if source.kind != "f":
        return to_form(b, item)
    _require_exact(item)
    value = convert(b, item, source)
    _require_whole_part_fits(b, value, source, INT.dtype)
    return Linear.of(b.cast("arith.index_cast", cast(b, value, source, INT.dtype), "index"))
