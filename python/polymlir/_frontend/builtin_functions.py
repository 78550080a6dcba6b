"""The functions of `builtins`, `math` and `cmath`. Each takes the builder first."""

import ast
import cmath
import math
import operator
from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from polymlir._frontend import conversions, domains, operations, scalars, summation, ufuncs
from polymlir._frontend.builder import Builder, Value
from polymlir._frontend.scalars import Operation
from polymlir._frontend.values import (
    BOOL,
    COMPLEX,
    FLOAT,
    AmbiguousTypeError,
    Array,
    Constant,
    Elementwise,
    Item,
    RejectedError,
    Scalar,
    ScalarType,
    describe,
    guises_of,
    integer,
    scalar_type,
)

Function = Callable[..., Item]


def _length(b: Builder, item: Item, /) -> Item:
    if isinstance(item, tuple):
        return Constant(len(item))
    if isinstance(item, Array | Elementwise) and item.shape:
        return integer(item.shape[0])
    raise RejectedError(f"{describe(item)} has no length")


def _test_type(b: Builder, item: Item, /, *classes: Constant) -> Item:
    def is_listed(type_: ScalarType | None) -> bool:
        return type_ is not None and Constant(type_.python_type) in classes

    result = is_listed(scalar_type(item))
    if conflicts := [guise for guise in guises_of(item) if is_listed(guise.type) != result]:
        raise AmbiguousTypeError(conflicts)
    return Constant(result)


def _extreme(is_maximum: bool, b: Builder, first: Item, /, *others: Item) -> Item:
    items = (first, *others) if others else first
    if not isinstance(items, tuple) or not items:
        raise RejectedError("min and max need several numbers, a tuple or an array")
    return reduce(partial(operations.extreme, b, is_maximum), items)


def _operator(kind: type[ast.AST], b: Builder, x: Item, y: Item, /) -> Item:
    return operations.apply(b, operations.OPERATORS[kind], x, y)


def _float(b: Builder, x: Item, /) -> Value:
    return conversions.convert(b, x, FLOAT.dtype)


def _complex(b: Builder, real: Item, imag: Item | None = None) -> Item:
    if imag is None:
        return Scalar(COMPLEX, conversions.convert(b, real, COMPLEX.dtype))
    return Scalar(COMPLEX, ufuncs.make_complex(b, _float(b, real), _float(b, imag)))


def _round(name: str, b: Builder, x: Item, /) -> Item:
    type_ = conversions.number_type(x)
    # NumPy's integers have no `__floor__` or `__ceil__`, so Python converts them to floats.
    if type_.dtype.kind == "f" or (not type_.is_weak and name in ("math.floor", "math.ceil")):
        x = Scalar(FLOAT, b.op(name, _float(b, x)))
    return integer(conversions.to_python_int(b, x))


def _test(ufunc: np.ufunc, b: Builder, x: Item, /) -> Item:
    return Scalar(BOOL, scalars.emit(b, ufunc, FLOAT.dtype, [_float(b, x)]))


_ON_FLOATS = ufuncs.EMITTERS["f"]


def _apply_unary(name: str, b: Builder, x: Item, /) -> Item:
    """The function `name` of `math`, which MLIR has under the same name."""
    operand = _float(b, x)
    domains.require_operand(b, name, operand)
    return Scalar(FLOAT, b.op(f"math.{name}", operand))


_natural_log = partial(_apply_unary, "log")


def _compute_fmod(b: Builder, x: Item, y: Item, /) -> Item:
    operands = _float(b, x), _float(b, y)
    domains.require_fmod_operands(b, *operands)
    return Scalar(FLOAT, _ON_FLOATS[np.fmod](b, *operands))


def _compute_power(b: Builder, x: Item, y: Item, /) -> Item:
    base, exponent = _float(b, x), _float(b, y)
    domains.require_power_operands(b, base, exponent, is_operator=False)
    result = _ON_FLOATS[np.power](b, base, exponent)
    domains.require_power_in_range(b, result, base, exponent, domains.RANGE_ERROR)
    return Scalar(FLOAT, result)


def _log(b: Builder, x: Item, base: Item | None = None, /) -> Item:
    if base is None:
        return _natural_log(b, x)
    return _operator(ast.Div, b, _natural_log(b, x), _natural_log(b, base))


def _total(ufunc: np.ufunc) -> Function:
    return lambda b, x, y=None, /: Scalar(
        FLOAT, _ON_FLOATS[ufunc](b, *(_float(b, item) for item in (x, y)[: ufunc.nin]))
    )


_UNARY_NAMES = (
    "sqrt cbrt exp exp2 expm1 log2 log10 log1p sin cos tan sinh cosh tanh asin acos atan asinh "
    "acosh atanh erf erfc"
)

FUNCTIONS: dict[object, Function] = {
    len: _length,
    summation.has_type: _test_type,
    min: partial(_extreme, False),
    max: partial(_extreme, True),
    abs: lambda b, x, /: operations.apply(b, Operation(np.absolute, operator.abs), x),
    pow: partial(_operator, ast.Pow),
    divmod: lambda b, x, y, /: (_operator(ast.FloorDiv, b, x, y), _operator(ast.Mod, b, x, y)),
    bool: lambda b, x, /: conversions.from_condition(operations.truth(b, x)),
    int: lambda b, x, /: integer(conversions.to_python_int(b, x)),
    float: lambda b, x, /: Scalar(FLOAT, _float(b, x)),
    complex: _complex,
    round: partial(_round, "math.roundeven"),
    cmath.exp: lambda b, z, /: Scalar(
        COMPLEX, domains.compute_complex_exponential(b, conversions.convert(b, z, COMPLEX.dtype))
    ),
    math.log: _log,
    math.atan2: _total(np.arctan2),
    math.hypot: _total(np.hypot),
    math.fmod: _compute_fmod,
    math.pow: _compute_power,
    **{getattr(math, n): partial(_round, f"math.{n}") for n in ("floor", "ceil", "trunc")},
    **{getattr(math, n): partial(_test, getattr(np, n)) for n in ("isnan", "isinf", "isfinite")},
    **{
        getattr(math, n): _total(getattr(np, n)) for n in ("fabs", "copysign", "degrees", "radians")
    },
    **{getattr(math, name): partial(_apply_unary, name) for name in _UNARY_NAMES.split()},
}
