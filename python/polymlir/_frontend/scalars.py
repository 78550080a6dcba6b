"""Operations on scalars, with the type promotion of Python and of NumPy 2."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from polymlir._frontend import (
    checks,
    conversions,
    domains,
    exact,
    integers,
    overflow,
    powers,
    totals,
    ufuncs,
)
from polymlir._frontend.affine import INT64_MAX, Linear
from polymlir._frontend.builder import Builder, Value
from polymlir._frontend.values import (
    BOOL,
    COMPLEX,
    FLOAT,
    INT,
    AmbiguousTypeError,
    Constant,
    DType,
    Guise,
    Item,
    RejectedError,
    Scalar,
    ScalarType,
    guises_of,
    integer,
    is_supported,
    type_of_number,
)


class Operation(NamedTuple):
    ufunc: np.ufunc
    #: Python's own version, for an operator. On Python's numbers it follows Python's rules.
    operator: Callable[..., Any] | None = None
    #: The result goes straight to an existing array, as with `out=` or `+=`.
    has_output: bool = False

    def evaluate(self, *numbers: object) -> object:
        with np.errstate(all="ignore"):
            return (self.operator or self.ufunc)(*numbers)


class Plan(NamedTuple):
    """The types that the operands are converted to, and that of the result."""

    operands: tuple[DType, ...]
    result: ScalarType


_BITWISE = (np.bitwise_and, np.bitwise_or, np.bitwise_xor)
_DIVISIONS = (np.divide, np.floor_divide, np.remainder)

_INTEGER_OPERATIONS: dict[object, Callable[..., Linear]] = {
    np.add: lambda b, x, y: integers.bounded(b, x + y),
    np.subtract: lambda b, x, y: integers.bounded(b, x - y),
    np.negative: lambda b, x: integers.bounded(b, -x),
    np.positive: lambda _, x: x,
    np.invert: lambda _, x: -x - 1,
    np.absolute: lambda b, x: integers.maximum(b, x, integers.bounded(b, -x)),
    np.multiply: integers.multiply,
    np.floor_divide: integers.floor_divide,
    np.remainder: lambda b, x, y: integers.divide(b, x, y)[1],
    np.power: integers.power,
    np.left_shift: integers.shift_left,
    np.right_shift: integers.shift_right,
    np.bitwise_and: lambda b, x, y: integers.bitwise(b, "and", x, y),
    np.bitwise_or: lambda b, x, y: integers.bitwise(b, "or", x, y),
    np.bitwise_xor: lambda b, x, y: integers.bitwise(b, "xor", x, y),
}


def _plan_python(ufunc: np.ufunc, types: Sequence[ScalarType]) -> Plan:
    order = [BOOL, INT, FLOAT, COMPLEX]
    least = BOOL if ufunc in _BITWISE else FLOAT if ufunc is np.divide else INT
    common = max([*types, least], key=order.index)
    result = common
    if ufunc in ufuncs.COMPARISONS:
        result = BOOL
    elif ufunc is np.absolute and common == COMPLEX:
        result = FLOAT
    return Plan((common.dtype,) * len(types), result)


def plan(operation: Operation, types: Sequence[ScalarType]) -> Plan:
    ufunc = operation.ufunc
    if ufunc in ufuncs.LOGICAL:
        return Plan((BOOL.dtype,) * len(types), ScalarType(BOOL.dtype))
    if operation.operator and list(types) == [COMPLEX, ScalarType(FLOAT.dtype)]:
        # An np.float64 is a Python float, which the method of a Python complex number takes.
        types = [COMPLEX, FLOAT]
    if operation.operator and all(type_.is_weak for type_ in types):
        chosen = _plan_python(ufunc, types)
    else:
        given = [t.python_type if t.is_weak and t != BOOL else t.dtype for t in types]
        if all(type_.is_weak for type_ in types):
            given = [type_.dtype for type_ in types]
        try:
            *operands, result = ufunc.resolve_dtypes((*given, None))
        except TypeError as error:
            raise RejectedError(str(error)) from None
        chosen = Plan(tuple(operands), ScalarType(result))
    dtype = chosen.operands[0]
    if not is_supported(dtype) or ufunc not in ufuncs.EMITTERS[dtype.kind]:
        raise RejectedError(f"{ufunc.__name__} is not supported on {dtype}")
    return chosen


def emit(b: Builder, ufunc: np.ufunc, dtype: DType, operands: Sequence[Value]) -> Value:
    """Applies `ufunc` to operands of type `dtype`. NumPy computes on float16 in float32."""
    emitter = ufuncs.EMITTERS[dtype.kind][ufunc]
    if dtype == np.float16 and ufunc in (np.maximum, np.minimum):
        # Of two zeros NumPy gives the first for float16, and the second for the other floats.
        operands = operands[::-1]
    if dtype != np.float16:
        return emitter(b, *operands)
    result = emitter(b, *(b.cast("arith.extf", operand, "f32") for operand in operands))
    return b.cast("arith.truncf", result, "f16") if result.type == "f32" else result


def is_integer_comparison(operation: Operation, types: Sequence[ScalarType]) -> bool:
    return operation.ufunc in ufuncs.COMPARISONS and all(t.dtype.kind in "biu" for t in types)


def compare_integers(b: Builder, ufunc: np.ufunc, x: Item, y: Item) -> Value | bool:
    """Integers compare by value, whatever their types."""
    by_value = None
    if not any(map(_exceeds_int64, (x, y))):
        by_value = integers.compare(b, ufunc, conversions.to_form(b, x), conversions.to_form(b, y))
        if isinstance(by_value, bool) or not any(map(_is_data, (x, y))):
            return by_value
    # Data are compared in the narrowest type that holds both, which keeps vectors short.
    dtype = np.result_type(_holding_type(x, y), _holding_type(y, x))
    if dtype.kind in "biu":
        result = emit(b, ufunc, dtype, [conversions.convert(b, item, dtype) for item in (x, y)])
    else:
        result = b.compare(ufuncs.integer_predicate(ufunc, "s"), _widen(b, x), _widen(b, y))
    if isinstance(by_value, Value):
        result.truth = by_value.truth
    return result


def _exceeds_int64(item: Item) -> bool:
    if isinstance(item, Constant):
        return not conversions.is_in_range(item, INT.dtype)
    return conversions.number_type(item).dtype == np.uint64


def _holding_type(item: Item, other: Item) -> DType:
    if not isinstance(item, Constant):
        return conversions.number_type(item).dtype
    beside = conversions.number_type(other).dtype
    fits = beside.kind != "b" and conversions.is_in_range(item, beside)
    return beside if fits else np.min_scalar_type(item.value)


def _is_data(item: Item) -> bool:
    return isinstance(item, Scalar) and isinstance(item.data, Value) and not item.form


def _widen(b: Builder, item: Item) -> Value:
    if isinstance(item, Constant):
        return b.constant(max(-(2**100), min(int(item.value), 2**100)), "i128")
    dtype = conversions.number_type(item).dtype
    name = "arith.extsi" if dtype.kind == "i" else "arith.extui"
    return b.cast(name, conversions.convert(b, item, dtype), "i128")


def fold(b: Builder, function: Callable[..., object], *arguments: object) -> Item:
    """Calls a function at compile time. If it raises, the compiled code will."""
    try:
        result = b.bindings.evaluate(function, *arguments)
    except (ArithmeticError, ValueError) as error:
        checks.fail(b, type(error), str(error).replace("{", "{{").replace("}", "}}"))
    except TypeError as error:
        raise RejectedError(str(error)) from None
    return tuple(map(Constant, result)) if isinstance(result, tuple) else Constant(result)


def is_square(ufunc: np.ufunc, base: ScalarType, exponent: Item) -> bool:
    """Whether a power has the value and the type of its base times itself."""
    kinds = "iufc" if exponent == Constant(2) else "fc" if exponent == Constant(2.0) else ""
    return ufunc is np.power and base.dtype.kind in kinds


def _emit_with_shortcuts(
    b: Builder, ufunc: np.ufunc, dtype: DType, values: Sequence[Value], last: Item
) -> Value:
    """Like `emit`, with the shortcuts for a power whose exponent, `last`, is a constant."""
    if ufunc is np.power and last in (Constant(2), Constant(2.0)):
        return emit(b, np.square, dtype, values[:1])
    if ufunc is np.power and dtype.kind == "f" and (small := powers.small_exponent(last)):
        return powers.power(b, values[0], small)
    return emit(b, ufunc, dtype, values)


def _compute_python_float(
    b: Builder, ufunc: np.ufunc, chosen: Plan, items: Sequence[Item]
) -> Value:
    """An operator on Python's numbers that converts them to floats or complex numbers."""
    dtype = chosen.operands[0]
    integer_items = [item for item in items if conversions.number_type(item).dtype.kind in "bi"]
    if ufunc is np.divide and len(integer_items) == 2:
        return exact.divide(b, *items)
    if ufunc in ufuncs.COMPARISONS and not all(
        exact.is_exact_as_float(b, x) for x in integer_items
    ):
        return exact.compare_with_float(b, ufunc, *items)
    values = [conversions.convert(b, item, dtype) for item in items]
    if ufunc in _DIVISIONS:
        domains.require_divisor(b, values[1])
    if ufunc is np.divide and dtype.kind == "c":
        return ufuncs.divide_complex(b, values[0], values[1], by_reciprocal=False)
    if ufunc is np.power:
        base, exponent = values
        domains.require_power_operands(b, base, exponent, is_operator=True)
        result = _emit_with_shortcuts(b, ufunc, dtype, values, items[1])
        domains.require_power_in_range(b, result, base, exponent, domains.POWER_OVERFLOW)
        return result
    result = emit(b, ufunc, dtype, values)
    if ufunc is np.absolute and dtype.kind == "c":
        error = domains.Error(OverflowError, "absolute value too large")
        domains.require_no_overflow(b, result, values, error)
    return result


def _compute(b: Builder, operation: Operation, chosen: Plan, items: Sequence[Item]) -> Item:
    ufunc, result_type = operation.ufunc, chosen.result
    types = [conversions.number_type(item) for item in items]
    if is_integer_comparison(operation, types):
        return conversions.from_condition(compare_integers(b, ufunc, *items), result_type)
    if result_type == INT:
        operands = [conversions.to_form(b, item) for item in items]
        return integer(_INTEGER_OPERATIONS[ufunc](b, *operands))

    dtype = chosen.operands[0]
    if result_type.is_weak and dtype.kind in "fc":
        return Scalar(result_type, _compute_python_float(b, ufunc, chosen, items))
    # Unlike its functions, NumPy's operators on integer scalars warn.
    may_warn = operation.operator is not None and overflow.can_wrap(result_type)
    if may_warn and (
        total := overflow.add_to_total(b, ufunc, result_type, items, conversions.convert)
    ):
        return total
    values = list(map(partial(conversions.convert, b), items, chosen.operands))
    is_ufunc_power = ufunc is np.power and operation.operator is None
    if is_ufunc_power and dtype in powers.SHORTCUT_DTYPES and not powers.small_exponent(items[1]):
        return Scalar(result_type, powers.power_by_scalar(b, *values))
    value = _emit_with_shortcuts(b, ufunc, dtype, values, items[-1])
    if may_warn:
        overflow.record_warnings(b, ufunc, dtype, values, value)
    result = Scalar(result_type, value)
    if dtype in (np.int32, np.int64) and ufunc in (np.add, np.subtract):
        x, y = (_unwrapped(b, item, dtype) for item in items)
        if x and y:
            form = x + y if ufunc is np.add else x - y
            is_exact = dtype == np.int64 and form.fits and not any(map(_is_data, items))
            return replace(result, form=form if is_exact else None, unwrapped=form)
    return result


def _unwrapped(b: Builder, item: Item, dtype: DType) -> Linear | None:
    """A form that equals `item` modulo the size of `dtype`, if a guard could use it."""
    if not isinstance(item, Scalar) or isinstance(item.data, Linear) or item.form:
        return conversions.to_form(b, item)
    if item.unwrapped and item.type.dtype == dtype:
        return item.unwrapped
    is_invariant = any(guard.block.sees(item.data) for guard in b.guards)
    return conversions.to_form(b, item) if is_invariant else None


def _follows_numpy(b: Builder, ufunc: np.ufunc, real: Plan, items: Sequence[Item]) -> bool:
    """Whether Python's operator gives what NumPy's does on the same dtype, and does not raise."""
    last = items[-1].value if isinstance(items[-1], Constant) else None
    if ufunc in _DIVISIONS and not (last and last.real > 0):
        return False
    kinds = [conversions.number_type(item).dtype.kind for item in items]
    if real.operands[0].kind == "f" and (ufunc in ufuncs.COMPARISONS or ufunc is np.divide):
        integer_items = [item for item, kind in zip(items, kinds, strict=True) if kind == "i"]
        if ufunc is np.divide and "f" in kinds:
            return True
        return all(not guises_of(x) and exact.is_exact_as_float(b, x) for x in integer_items)
    if real.result == INT and ufunc in (np.add, np.subtract, np.multiply, np.negative, np.absolute):
        if any(map(guises_of, items)):
            return False
        magnitudes = [totals.get_magnitude(conversions.to_form(b, item)) for item in items]
        return (math.prod if ufunc is np.multiply else sum)(magnitudes) <= INT64_MAX
    if ufunc is np.right_shift:
        return last is not None and bool(last >= 0)
    return ufunc not in (np.power, np.left_shift) and not ("c" in kinds and ufunc is np.divide)


def _guise_of_result(
    b: Builder,
    operation: Operation,
    items: Sequence[Item],
    chosen: Plan,
    guises: Sequence[Guise | None],
) -> Guise | None:
    """What the result really is when the operands are really `guises`."""
    worn = [guise for guise in guises if guise]
    own = [conversions.number_type(item) for item in items]
    types = [guise.type if guise else type_ for guise, type_ in zip(guises, own, strict=True)]
    try:
        real = plan(operation, types)
    except RejectedError:
        raise AmbiguousTypeError(worn) from None
    is_intact = all(
        guise is None or guise.is_exact or type_.dtype == dtype
        for guise, type_, dtype in zip(guises, own, chosen.operands, strict=True)
    )
    known = [g.constant or item if g else item for g, item in zip(guises, items, strict=True)]
    if real.result.is_weak and any(guise.type == INT and not guise.is_exact for guise in worn):
        is_quotient = operation.ufunc is np.divide and FLOAT not in types
        is_intact &= not is_quotient and operation.ufunc not in ufuncs.COMPARISONS
    if real.result.is_weak != chosen.result.is_weak:
        is_intact = is_intact and _follows_numpy(b, operation.ufunc, real, known)
    if is_intact and (real.operands == chosen.operands or is_integer_comparison(operation, own)):
        return (
            None if real.result == chosen.result else Guise(real.result, None, True, worn[0].join)
        )

    numbers = [item.value for item in known if isinstance(item, Constant)]
    if len(numbers) == len(items):
        try:
            truth = operation.evaluate(*numbers)
            with np.errstate(all="ignore"):
                stand_ins = [t.python_type(n) for t, n in zip(own, numbers, strict=True)]
                converted = chosen.result.python_type(truth)
            truth_type = type_of_number(truth)
            if truth_type and Constant(converted) == Constant(operation.evaluate(*stand_ins)):
                is_exact = np.asarray(converted).item() == np.asarray(truth).item()
                return Guise(truth_type, Constant(truth), is_exact, worn[0].join)
        except (ArithmeticError, ValueError, TypeError):
            pass
    raise AmbiguousTypeError(worn)


def apply(b: Builder, operation: Operation, *items: Item) -> Item:
    if all(isinstance(item, Constant) for item in items):
        numbers = [item.value for item in items if isinstance(item, Constant)]
        return fold(b, operation.evaluate, *numbers)
    types = [conversions.number_type(item) for item in items]
    if types[0].dtype.kind == "c" and is_square(operation.ufunc, types[0], items[-1]):
        return apply(b, Operation(np.multiply), items[0], items[0])
    try:
        chosen = plan(operation, types)
    except RejectedError:
        if worn := [guise for item in items for guise in guises_of(item)]:
            raise AmbiguousTypeError(worn) from None
        raise
    options: list[list[Guise | None]] = [[None, *guises_of(item)] for item in items]
    combinations = itertools.islice(itertools.product(*options), 1, None)
    guises = {_guise_of_result(b, operation, items, chosen, worn) for worn in combinations}
    result = _compute(b, operation, chosen, items)
    if isinstance(result, Scalar):
        return replace(result, guises=frozenset(guise for guise in guises if guise))
    return result
