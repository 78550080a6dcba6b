"""Operators and universal functions on any operands: scalars, arrays, or either by turns."""

import ast
import operator
from collections.abc import Sequence
from functools import partial, reduce

import numpy as np

from polymlir._frontend import (
    arrays,
    buffers,
    checks,
    control,
    conversions,
    domains,
    integers,
    invariants,
    powers,
    scalars,
    ufuncs,
    views,
)
from polymlir._frontend.affine import ONE, ZERO
from polymlir._frontend.builder import Builder, Value
from polymlir._frontend.scalars import Operation
from polymlir._frontend.values import (
    BOOL,
    COMPLEX,
    FLOAT,
    INT,
    NONE,
    AmbiguousTypeError,
    Array,
    ArrayLike,
    Constant,
    DType,
    Elementwise,
    Item,
    RejectedError,
    Scalar,
    ScalarType,
    Slice,
    guises_of,
    integer,
    scalar_type,
)

OPERATORS: dict[type[ast.AST], Operation] = {
    ast.Add: Operation(np.add, operator.add),
    ast.Sub: Operation(np.subtract, operator.sub),
    ast.Mult: Operation(np.multiply, operator.mul),
    ast.Div: Operation(np.divide, operator.truediv),
    ast.FloorDiv: Operation(np.floor_divide, operator.floordiv),
    ast.Mod: Operation(np.remainder, operator.mod),
    ast.Pow: Operation(np.power, operator.pow),
    ast.LShift: Operation(np.left_shift, operator.lshift),
    ast.RShift: Operation(np.right_shift, operator.rshift),
    ast.BitAnd: Operation(np.bitwise_and, operator.and_),
    ast.BitOr: Operation(np.bitwise_or, operator.or_),
    ast.BitXor: Operation(np.bitwise_xor, operator.xor),
    ast.USub: Operation(np.negative, operator.neg),
    ast.UAdd: Operation(np.positive, operator.pos),
    ast.Invert: Operation(np.invert, operator.invert),
    ast.Lt: Operation(np.less, operator.lt),
    ast.LtE: Operation(np.less_equal, operator.le),
    ast.Gt: Operation(np.greater, operator.gt),
    ast.GtE: Operation(np.greater_equal, operator.ge),
    ast.Eq: Operation(np.equal, operator.eq),
    ast.NotEq: Operation(np.not_equal, operator.ne),
}

#: For these exponents, `array ** exponent` calls another ufunc. It does so only on floats, but
#: for the square.
_POWERS: dict[Item, np.ufunc] = {
    Constant(2): np.square,
    Constant(0.5): np.sqrt,
    Constant(-1): np.reciprocal,
}


def is_array(item: Item) -> bool:
    return isinstance(item, Array | Elementwise)


def element_type(item: Item) -> ScalarType:
    if isinstance(item, Array | Elementwise):
        return ScalarType(item.dtype)
    return conversions.number_type(item)


def as_array(b: Builder, item: Item, dtype: DType) -> Elementwise:
    if isinstance(item, Array | Elementwise):
        return arrays.cast(b, item, dtype)
    return arrays.uniform(conversions.convert(b, item, dtype), dtype)


def unwrap(array: Elementwise) -> Item:
    """NumPy gives a scalar in place of a result with no dimensions."""
    return array if array.shape else Scalar(ScalarType(array.dtype), array.element([]))


def _compare_integer_arrays(b: Builder, ufunc: np.ufunc, items: Sequence[Item]) -> Elementwise:
    def element(*values: Value) -> Value:
        remaining = iter(values)
        x, y = (Scalar(element_type(i), next(remaining)) if is_array(i) else i for i in items)
        result = scalars.compare_integers(b, ufunc, x, y)
        return b.constant(result, "i1") if isinstance(result, bool) else result

    operands = [item for item in items if isinstance(item, Array | Elementwise)]
    return arrays.combine(b, BOOL.dtype, operands, element)


def _apply_to_arrays(b: Builder, operation: Operation, items: Sequence[Item]) -> Elementwise:
    ufunc, types = operation.ufunc, [element_type(item) for item in items]
    if scalars.is_square(ufunc, types[0], items[-1]):
        return _apply_to_arrays(b, Operation(np.square), items[:1])
    if ufunc is np.power and operation.operator:
        shortcut = _POWERS.get(items[1])
        if shortcut and (shortcut is np.square or types[0].dtype.kind == "f"):
            return _apply_to_arrays(b, Operation(shortcut), items[:1])
    if scalars.is_integer_comparison(operation, types):
        return _compare_integer_arrays(b, ufunc, items)
    plan = scalars.plan(operation, types)
    for at, item in enumerate(items):
        for guise in guises_of(item):
            if scalars.plan(operation, [*types[:at], guise.type, *types[at + 1 :]]) != plan:
                raise AmbiguousTypeError([guise])
    operands = list(map(partial(as_array, b), items, plan.operands))
    dtype = plan.operands[0]
    if ufunc is np.power and dtype.kind == "f" and (small := powers.small_exponent(items[1])):
        return arrays.combine(b, dtype, operands[:1], lambda x: powers.power(b, x, small))
    has_one_exponent = ufunc is np.power and all(size == ONE for size in operands[1].shape)
    has_shortcuts = dtype in powers.SHORTCUT_DTYPES or (operation.operator and types[-1] == FLOAT)
    if has_one_exponent and dtype.kind == "f" and has_shortcuts:
        return arrays.combine(b, dtype, operands, partial(powers.power_by_scalar, b))
    if ufunc is np.absolute and dtype.kind == "c":
        return arrays.combine(b, plan.result.dtype, operands, partial(ufuncs.scaled_magnitude, b))
    return arrays.combine(
        b, plan.result.dtype, operands, lambda *xs: scalars.emit(b, ufunc, dtype, xs)
    )


def _apply_to_tuples(b: Builder, operation: Operation, x: Item, y: Item) -> Item:
    if isinstance(x, tuple) and isinstance(y, tuple):
        if operation.operator is operator.add:
            return x + y
        if operation.operator in (operator.eq, operator.ne):
            same: Item = Constant(len(x) == len(y))
            for pair in zip(x, y, strict=False):
                is_equal = truth(b, apply(b, OPERATORS[ast.Eq], *pair))
                same = control.choose(
                    b, is_equal, partial(lambda s: s, same), lambda: Constant(False)
                )
            return same if operation.operator is operator.eq else negate(b, same)
    raise RejectedError("tuples support only +, == and !=")


def apply(b: Builder, operation: Operation, *items: Item) -> Item:
    def action(*settled: Item) -> Item:
        if any(isinstance(item, tuple) for item in settled):
            return _apply_to_tuples(b, operation, settled[0], settled[-1])
        if operation.operator and any(map(buffers.is_buffer, settled)):
            return _apply_to_buffers(b, operation, settled)
        if operation.ufunc is np.power:
            return _apply_power(b, operation, *settled)
        if not any(map(is_array, settled)):
            return scalars.apply(b, operation, *settled)
        return unwrap(_apply_to_arrays(b, operation, settled))

    return dispatch(b, items, action)


def _count_complex_factors(base: Item, exponent: Item) -> int | None:
    """Python and NumPy multiply too, for a small whole power of a complex number."""
    if isinstance(base, Constant) or element_type(base).dtype.kind != "c":
        return None
    is_python = scalar_type(base) == COMPLEX
    if is_python and exponent in (Constant(2), Constant(2.0)):
        return 2
    return next((n for n in range(3, 9) if exponent == Constant(n)), None)


def _apply_python_complex_power(b: Builder, base: Item, exponent: int) -> Item:
    """By CPython's steps: squaring, from a product of 1."""
    multiply = partial(apply, b, OPERATORS[ast.Mult])
    result: Item = Constant(1 + 0j)
    for bit in f"{exponent:b}"[::-1]:
        result = multiply(result, base) if bit == "1" else result
        base = multiply(base, base)
    value = conversions.convert(b, result, COMPLEX.dtype)
    domains.require_no_overflow(b, value, [], domains.POWER_OVERFLOW)
    return result


def _apply_python_power(b: Builder, base: Item, exponent: Item) -> Item:
    """A power of Python's real numbers, whose type may depend on their signs."""
    power = partial(scalars.apply, b, OPERATORS[ast.Pow])
    if FLOAT in (scalar_type(base), scalar_type(exponent)):
        if b.is_in_loop or not b.may_vary_power_types or guises_of(base) or guises_of(exponent):
            return power(base, exponent)
        x, y = (conversions.convert(b, item, FLOAT.dtype) for item in (base, exponent))
        is_complex = domains.test_complex_power(b, x, y)
        if is_complex is None or checks.assume_true(b, b.negate(is_complex)):
            return power(base, exponent)
        b.has_varying_power = True
        return control.choose(
            b,
            is_complex,
            lambda: Scalar(COMPLEX, domains.compute_complex_power(b, x, y)),
            lambda: power(base, exponent),
        )

    def compute_float_power() -> Item:
        return power(Scalar(FLOAT, conversions.convert(b, base, FLOAT.dtype)), exponent)

    count = conversions.to_form(b, exponent)
    if count.high < 0:
        return compute_float_power()
    if not b.may_vary_power_types or checks.assume(b, count):
        return power(base, exponent)
    b.has_varying_power = True
    is_negative = integers.compare(b, np.less, count, ZERO)
    return control.choose(b, is_negative, compute_float_power, lambda: power(base, exponent))


def _apply_array_power(b: Builder, operation: Operation, base: Item, exponent: Item) -> Item:
    def compute_power() -> Item:
        result = _apply_to_arrays(b, operation, (base, exponent))
        is_signed = [element_type(exponent).dtype.kind, result.dtype.kind] == ["i", "i"]
        is_natural = isinstance(exponent, Constant) and exponent.value.real >= 0
        # A negative exponent raises, which must precede the writes of the enclosing statement.
        if is_signed and not is_natural and result.shape and not operation.has_output:
            return arrays.in_memory(b, result)
        return unwrap(result)

    is_boolean = is_array(base) and element_type(base).dtype.kind == "b"
    if is_boolean and operation.operator and isinstance(exponent, Scalar) and exponent.type == INT:
        # The square has another dtype than the other powers.
        is_square = truth(b, apply(b, OPERATORS[ast.Eq], exponent, Constant(2)))
        return control.choose(
            b,
            is_square,
            lambda: arrays.materialise(b, apply(b, operation, base, Constant(2))),
            lambda: arrays.materialise(b, compute_power()),
        )
    return compute_power()


def _apply_power(b: Builder, operation: Operation, base: Item, exponent: Item) -> Item:
    if count := _count_complex_factors(base, exponent):
        if scalar_type(base) == COMPLEX and operation.operator:
            return _apply_python_complex_power(b, base, count)
        return reduce(partial(apply, b, Operation(np.multiply)), [base] * count)
    if is_array(base) or is_array(exponent):
        return _apply_array_power(b, operation, base, exponent)
    is_constant = isinstance(base, Constant) and isinstance(exponent, Constant)
    is_python = all(scalar_type(item) in (BOOL, INT, FLOAT) for item in (base, exponent))
    if operation.operator and is_python and not is_constant:
        return _apply_python_power(b, base, exponent)
    return scalars.apply(b, operation, base, exponent)


def _apply_to_buffers(b: Builder, operation: Operation, items: Sequence[Item]) -> Item:
    """Only NumPy's operators take a buffer element by element. Python's join or repeat it."""
    others = [item for item in items if not buffers.is_buffer(item)]
    is_repetition = operation.ufunc is np.multiply and not any(map(is_array, others))
    if is_repetition or all(element_type(item).is_weak for item in others):
        raise RejectedError("an operator on a whole buffer is not supported; use np.asarray on it")
    return apply(b, operation, *map(buffers.convert_to_numpy, items))


def dispatch(b: Builder, items: Sequence[Item], action: control.Action) -> Item:
    """Like `control.dispatch`, for an action that may give an array expression."""
    outer = b.block

    def settled(*parts: Item) -> Item:
        result = action(*parts)
        return result if b.block is outer else arrays.materialise(b, result)

    return control.dispatch(b, items, settled)


def store_output(b: Builder, ufunc: np.ufunc, target: Array, result: Item) -> None:
    """Stores what `ufunc` gave, as `out=target` and `target += x` do."""
    source = as_array(b, result, element_type(result).dtype)
    if not np.can_cast(source.dtype, target.dtype, "same_kind"):
        types = f"from {source.dtype} to {target.dtype}"
        raise RejectedError(f"cannot cast the output of {ufunc.__name__} {types}")
    if len(source.shape) > len(target.shape):
        raise RejectedError("the result has more dimensions than the array that it goes to")
    arrays.assign(b, target, source)


def truth(b: Builder, item: Item) -> Value | bool:
    def action(settled: Item) -> Item:
        return conversions.from_condition(conversions.to_condition(b, settled))

    return conversions.to_condition(b, control.dispatch(b, [item], action))


def negate(b: Builder, item: Item) -> Item:
    condition = truth(b, item)
    if isinstance(condition, bool):
        return Constant(not condition)
    return Scalar(BOOL, b.negate(condition))


def extreme(b: Builder, is_maximum: bool, x: Item, y: Item) -> Item:
    """Python's `max` or `min`, which gives `x` unless `y` beats it."""
    type_ = scalar_type(x)
    if type_ and type_ == scalar_type(y) and not guises_of(x) and not guises_of(y):
        if type_ == INT:
            pick = integers.maximum if is_maximum else integers.minimum
            return integer(pick(b, conversions.to_form(b, x), conversions.to_form(b, y)))
        if type_.dtype.kind in "iu":
            return scalars.apply(b, Operation(np.maximum if is_maximum else np.minimum), x, y)
    wins = truth(b, apply(b, OPERATORS[ast.Gt if is_maximum else ast.Lt], y, x))
    return control.choose(b, wins, lambda: y, lambda: x)


def read(b: Builder, array: ArrayLike, index: Item, is_index: bool = False) -> Item:
    view, is_scalar = views.subscript(b, arrays.in_memory(b, array), index)
    load = invariants.load_index if is_index and view.dtype.kind in "iu" else views.load
    result = Scalar(ScalarType(view.dtype), load(b, view)) if is_scalar else view
    if not isinstance(array, Array) or not array.container:
        return result
    if isinstance(result, Scalar):
        return buffers.convert_element(b, result)
    return buffers.make_slice(b, array, view)


def write(b: Builder, array: Array, index: Item, item: Item) -> None:
    if array.container:
        control.dispatch(b, [item], partial(buffers.write, b, array, index))
        return
    view, is_scalar = views.subscript(b, array, index)

    def assign(settled: Item) -> Item:
        arrays.assign(b, view, settled)
        return NONE

    def convert(settled: Item) -> Item:
        value = conversions.convert(b, settled, view.dtype, conversions.Mode.STORE)
        return Scalar(ScalarType(view.dtype), value)

    if is_scalar:
        element = control.dispatch(b, [item], convert)
        views.store(b, conversions.convert(b, element, view.dtype), view)
    else:
        control.dispatch(b, [item], assign)


def pick(b: Builder, items: tuple[Item, ...], index: Item) -> Item:
    """A subscript of a tuple."""
    if isinstance(index, Slice):
        parts = (index.start, index.stop, index.step)
        if not all(isinstance(part, Constant) for part in parts):
            raise RejectedError("a slice of a tuple must have constant bounds")
        values = [part.value for part in parts if isinstance(part, Constant)]
        bounds = [x if x is None else b.bindings.evaluate(operator.index, x) for x in values]
        return items[slice(*bounds)]
    at, count = conversions.to_form(b, index, "an integer index"), len(items)
    message = "tuple index out of range"
    if not items or at.high < -count or at.low >= count:
        checks.fail(b, IndexError, message)
    checks.require(b, (at + count, -at + count - 1), IndexError, message)
    at = integers.choose(b, integers.compare(b, np.less, at, ZERO), at + count, at)

    def from_number(number: int) -> Item:
        is_chosen = number == count - 1 or integers.compare(b, np.equal, at, ZERO + number)
        return control.choose(b, is_chosen, lambda: items[number], lambda: from_number(number + 1))

    return from_number(0) if at.terms else items[at.constant]
