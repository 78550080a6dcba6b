"""NumPy's universal functions on one element, after the operands' types are resolved."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from polymlir._frontend import checks
from polymlir._frontend.builder import Block, Builder, Value, listed, typed

Emitter = Callable[..., Value]


def _op(name: str) -> Emitter:
    return lambda b, *operands: b.op(name, *operands)


def _test(predicate: str) -> Emitter:
    return lambda b, x, y: b.compare(predicate, x, y)


def _same(_: Builder, x: Value) -> Value:
    return x


def _against(b: Builder, predicate: str, x: Value, number: float) -> Value:
    return b.compare(predicate, x, b.constant(number, x.type))


def _with(b: Builder, name: str, x: Value, number: float) -> Value:
    return b.op(name, x, b.constant(number, x.type))


def _unless(b: Builder, condition: Value, number: float, x: Value) -> Value:
    """`number` where `condition` holds, and `x` elsewhere."""
    return b.select(condition, b.constant(number, x.type), x)


# Integers. NumPy defines what the hardware leaves open: division by zero, and long shifts.


def _width(x: Value) -> int:
    return 64 if x.type == "index" else int(x.type[1:])


def _divide_unsigned(name: str, b: Builder, x: Value, y: Value) -> Value:
    is_zero = _against(b, "eq", y, 0)
    return _unless(b, is_zero, 0, b.op(name, x, _unless(b, is_zero, 1, y)))


def _safe_divisor(b: Builder, y: Value) -> Value:
    """1 in place of 0 and -1, which trap."""
    return _unless(b, _against(b, "ule", _with(b, "arith.addi", y, 1), 1), 1, y)


def floor_divide_signed(b: Builder, x: Value, y: Value) -> Value:
    safe = _safe_divisor(b, y)
    quotient = b.op("arith.floordivsi", x, safe)
    return b.select(b.compare("eq", safe, y), quotient, b.op("arith.muli", x, y))


def remainder_signed(b: Builder, x: Value, y: Value) -> Value:
    rest = b.op("arith.remsi", x, _safe_divisor(b, y))
    signs_differ = _against(b, "slt", b.op("arith.xori", rest, y), 0)
    is_off = b.op("arith.andi", signs_differ, _against(b, "ne", rest, 0))
    return b.select(is_off, b.op("arith.addi", rest, y), rest)


def _is_plain_shift(x: Value, count: Value) -> bool:
    return count.low >= 0 and count.high < _width(x)


def shift_to_zero(name: str, b: Builder, x: Value, count: Value) -> Value:
    if _is_plain_shift(x, count):
        return b.op(name, x, count)
    shifted = b.op(name, x, _with(b, "arith.andi", count, _width(x) - 1))
    return _unless(b, _against(b, "uge", count, _width(x)), 0, shifted)


def shift_right_signed(b: Builder, x: Value, count: Value) -> Value:
    if _is_plain_shift(x, count):
        return b.op("arith.shrsi", x, count)
    return b.op("arith.shrsi", x, _with(b, "arith.minui", count, _width(x) - 1))


def _negate_integer(b: Builder, x: Value) -> Value:
    return b.op("arith.subi", b.constant(0, x.type), x)


def power_unsigned(b: Builder, x: Value, y: Value) -> Value:
    """By squaring, with one step for each bit of the exponent."""
    before, after = Block(b.block), Block(b.block)
    tested = [b.value(x.type, before) for _ in range(3)]
    result, base, rest = state = [b.value(x.type, after) for _ in range(3)]
    with b.inside(before):
        b.effect(f"scf.condition({_against(b, 'ne', tested[2], 0)}) {typed(tested)}")
    with b.inside(after):
        is_odd = _against(b, "ne", _with(b, "arith.andi", rest, 1), 0)
        product = b.select(is_odd, b.op("arith.muli", result, base), result)
        step = [product, b.op("arith.muli", base, base), _with(b, "arith.shrui", rest, 1)]
        b.effect(f"scf.yield {typed(step)}")
    starts = listed(
        [f"{v} = {s}" for v, s in zip(tested, (b.constant(1, x.type), x, y), strict=True)]
    )
    types = listed([x.type] * 3)
    head = f"scf.while ({starts}) : ({types}) -> ({types}) {{"
    label = f"}} do {{ ^bb0({listed([f'{v}: {v.type}' for v in state])}):"
    return b.region_op([x.type] * 3, head, before, label, after, "}")[0]


def _power_signed(b: Builder, x: Value, y: Value) -> Value:
    message = "Integers to negative integer powers are not allowed."
    checks.require_true(b, _against(b, "sge", y, 0), ValueError, message)
    return power_unsigned(b, x, y)


# Floats.


def _divide_with_remainder(b: Builder, x: Value, y: Value) -> tuple[Value, Value]:
    """The quotient and remainder, by the steps that Python and NumPy share."""
    zero = b.constant(0, x.type)
    rest = b.op("arith.remf", x, y)
    quotient = b.op("arith.divf", b.op("arith.subf", x, rest), y)
    is_inexact = b.compare("une", rest, zero)
    signs_differ = b.op("arith.xori", b.compare("olt", y, zero), b.compare("olt", rest, zero))
    is_off = b.op("arith.andi", is_inexact, signs_differ)
    quotient = b.select(is_off, _with(b, "arith.subf", quotient, 1), quotient)
    rest = b.select(is_off, b.op("arith.addf", rest, y), rest)
    rest = b.select(is_inexact, rest, b.op("math.copysign", zero, y))

    ratio = b.op("arith.divf", x, y)
    floor = b.op("math.floor", quotient)
    is_low = _against(b, "ogt", b.op("arith.subf", quotient, floor), 0.5)
    floor = b.select(is_low, _with(b, "arith.addf", floor, 1), floor)
    floor = b.select(b.compare("une", quotient, zero), floor, b.op("math.copysign", zero, ratio))
    return b.select(b.compare("oeq", y, zero), ratio, floor), rest


def _is_nan(b: Builder, x: Value) -> Value:
    return b.compare("uno", x, x)


def _extreme(predicate: str, nan_operand: int, b: Builder, x: Value, y: Value) -> Value:
    """`x` if it wins the comparison or the given operand is NaN, or else `y`."""
    wins = b.op("arith.ori", b.compare(predicate, x, y), _is_nan(b, (x, y)[nan_operand]))
    return b.select(wins, x, y)


def _sign(b: Builder, x: Value) -> Value:
    one = b.op("math.copysign", b.constant(1, x.type), x)
    return b.select(_against(b, "one", x, 0), one, b.op("math.absf", x))


def _sign_bit(b: Builder, x: Value) -> Value:
    return _against(b, "slt", b.cast("arith.bitcast", x, "i" + x.type[1:]), 0)


def _scale(factor: float, b: Builder, x: Value) -> Value:
    return _with(b, "arith.mulf", x, factor)


#: The functions of libm that MLIR has no operation for.
LIBM_DECLARATIONS = {
    "hypot": "(f64, f64) -> f64",
    "hypotf": "(f32, f32) -> f32",
}


def _hypot(b: Builder, *operands: Value) -> Value:
    type_ = operands[0].type
    name = "hypotf" if type_ == "f32" else "hypot"
    return b.pure(
        f"llvm.call @{name}({listed(operands)}) {{memory_effects = {_NO_MEMORY}, no_unwind, "
        f"will_return}} : {LIBM_DECLARATIONS[name]}",
        type_,
        *operands,
    )


_NO_MEMORY = (
    "#llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, "
    "errnoMem = none, targetMem0 = none, targetMem1 = none>"
)


# Complex numbers.


def parts(b: Builder, z: Value) -> tuple[Value, Value]:
    type_ = z.type.removeprefix("complex<").removesuffix(">")
    real, imaginary = (b.pure(f"complex.{p} {z} : {z.type}", type_, z) for p in ("re", "im"))
    return real, imaginary


def make_complex(b: Builder, real: Value, imaginary: Value) -> Value:
    type_ = f"complex<{real.type}>"
    return b.pure(f"complex.create {real}, {imaginary} : {type_}", type_, real, imaginary)


def _by_parts(name: str, b: Builder, *operands: Value) -> Value:
    reals, imaginaries = zip(*(parts(b, z) for z in operands), strict=True)
    return make_complex(b, b.op(name, *reals), b.op(name, *imaginaries))


def _multiply_complex(b: Builder, x: Value, y: Value) -> Value:
    (p, q), (r, s) = parts(b, x), parts(b, y)
    times = partial(b.op, "arith.mulf")
    real = b.op("arith.subf", times(p, r), times(q, s))
    return make_complex(b, real, b.op("arith.addf", times(p, s), times(q, r)))


def divide_complex(b: Builder, x: Value, y: Value, by_reciprocal: bool = True) -> Value:
    """Smith's method. NumPy multiplies by a reciprocal where Python divides."""
    (p, q), (r, s) = parts(b, x), parts(b, y)
    plus, minus, times, over = (partial(b.op, f"arith.{n}f") for n in ("add", "sub", "mul", "div"))
    size = b.op("math.absf", r)
    is_wide = b.compare("oge", size, b.op("math.absf", s))
    large, small = b.select(is_wide, r, s), b.select(is_wide, s, r)
    ratio = over(small, large)
    divisor = plus(large, times(small, ratio))
    real = b.select(is_wide, plus(p, times(q, ratio)), plus(times(p, ratio), q))
    imaginary = b.select(is_wide, minus(q, times(p, ratio)), minus(times(q, ratio), p))
    scale = over(b.constant(1, p.type), divisor)
    is_zero = b.op("arith.andi", is_wide, _against(b, "oeq", r, 0))
    results = [
        b.select(is_zero, over(own, size), times(n, scale) if by_reciprocal else over(n, divisor))
        for own, n in ((p, real), (q, imaginary))
    ]
    return make_complex(b, *results)


def scaled_magnitude(b: Builder, z: Value) -> Value:
    """The steps by which NumPy takes `abs` of an array, several times faster than `hypot`."""
    x, y = (b.op("math.absf", part) for part in parts(b, z))
    is_wide = b.compare("ogt", x, y)
    large, small = b.select(is_wide, x, y), b.select(is_wide, y, x)
    ratio = b.op("arith.divf", small, large)
    root = b.op("math.sqrt", b.op("math.fma", ratio, ratio, b.constant(1, x.type)))
    size = b.select(_against(b, "oeq", small, 0), large, b.op("arith.mulf", root, large))
    is_infinite = b.op("arith.ori", *(_against(b, "oeq", part, math.inf) for part in (x, y)))
    return _unless(b, is_infinite, math.inf, size)


def _exponentiate_complex(b: Builder, z: Value) -> Value:
    """As C's `cexp`. Unlike `complex.exp`, this has its results for infinite and NaN parts."""
    x, y = parts(b, z)
    # A part of the result may be finite although `exp(x)` is not.
    is_large = _against(b, "ogt", x, 88.0 if x.type == "f32" else 709.0)
    scale = b.op("math.exp", b.select(is_large, _with(b, "arith.mulf", x, 0.5), x))
    second_scale = _unless(b, b.negate(is_large), 1, scale)
    real, imaginary = (
        b.op("arith.mulf", b.op("arith.mulf", scale, b.op(name, y)), second_scale)
        for name in ("math.cos", "math.sin")
    )
    has_no_angle = _against(b, "ueq", b.op("math.absf", y), math.inf)
    is_zero, is_infinite = (
        b.op("arith.andi", has_no_angle, _against(b, "oeq", x, limit))
        for limit in (-math.inf, math.inf)
    )
    real = b.select(b.op("arith.ori", is_zero, is_infinite), scale, real)
    imaginary = b.select(_against(b, "oeq", y, 0), y, _unless(b, is_zero, 0, imaginary))
    return make_complex(b, real, imaginary)


def _compare_complex(predicate: str, combine: str, b: Builder, x: Value, y: Value) -> Value:
    return b.op(combine, *map(partial(b.compare, predicate), parts(b, x), parts(b, y)))


def _conjugate(b: Builder, z: Value) -> Value:
    real, imaginary = parts(b, z)
    return make_complex(b, real, b.op("arith.negf", imaginary))


COMPARISONS: dict[object, str] = {
    np.less: "lt",
    np.less_equal: "le",
    np.greater: "gt",
    np.greater_equal: "ge",
    np.equal: "eq",
    np.not_equal: "ne",
}


def integer_predicate(comparison: object, sign: str) -> str:
    name = COMPARISONS[comparison]
    return name if name in ("eq", "ne") else sign + name


_BITS: dict[object, Emitter] = {
    np.bitwise_and: _op("arith.andi"),
    np.bitwise_or: _op("arith.ori"),
    np.bitwise_xor: _op("arith.xori"),
    np.invert: lambda b, x: _with(b, "arith.xori", x, -1),
    np.isnan: lambda b, _: b.constant(False, "i1"),
    np.isinf: lambda b, _: b.constant(False, "i1"),
    np.isfinite: lambda b, _: b.constant(True, "i1"),
    np.positive: _same,
    np.conjugate: _same,
    np.floor: _same,
    np.ceil: _same,
    np.trunc: _same,
}
_WRAPPING: dict[object, Emitter] = {
    np.add: _op("arith.addi"),
    np.subtract: _op("arith.subi"),
    np.multiply: _op("arith.muli"),
    np.square: lambda b, x: b.op("arith.muli", x, x),
    np.negative: _negate_integer,
    np.left_shift: partial(shift_to_zero, "arith.shli"),
}
_UNSIGNED_ORDER: dict[object, Emitter] = {
    **{function: _test(integer_predicate(function, "u")) for function in COMPARISONS},
    **dict.fromkeys((np.maximum, np.fmax), _op("arith.maxui")),
    **dict.fromkeys((np.minimum, np.fmin), _op("arith.minui")),
    np.absolute: _same,
}
_BOOLEAN: dict[object, Emitter] = {
    **_BITS,
    **_UNSIGNED_ORDER,
    **dict.fromkeys((np.add, np.logical_or), _op("arith.ori")),
    **dict.fromkeys((np.multiply, np.logical_and), _op("arith.andi")),
    np.logical_xor: _op("arith.xori"),
    np.logical_not: Builder.negate,
}
_UNSIGNED: dict[object, Emitter] = {
    **_BITS,
    **_WRAPPING,
    **_UNSIGNED_ORDER,
    np.floor_divide: partial(_divide_unsigned, "arith.divui"),
    **dict.fromkeys((np.remainder, np.fmod), partial(_divide_unsigned, "arith.remui")),
    np.right_shift: partial(shift_to_zero, "arith.shrui"),
    np.power: power_unsigned,
    np.sign: lambda b, x: _with(b, "arith.minui", x, 1),
}
_SIGNED: dict[object, Emitter] = {
    **_BITS,
    **_WRAPPING,
    **{function: _test(integer_predicate(function, "s")) for function in COMPARISONS},
    **dict.fromkeys((np.maximum, np.fmax), _op("arith.maxsi")),
    **dict.fromkeys((np.minimum, np.fmin), _op("arith.minsi")),
    np.absolute: _op("math.absi"),
    np.floor_divide: floor_divide_signed,
    np.remainder: remainder_signed,
    np.fmod: lambda b, x, y: b.op("arith.remsi", x, _safe_divisor(b, y)),
    np.right_shift: shift_right_signed,
    np.power: _power_signed,
    np.sign: lambda b, x: _with(b, "arith.maxsi", _with(b, "arith.minsi", x, 1), -1),
}
_SAME_NAME = "sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh"
_FLOAT: dict[object, Emitter] = {
    **{f: _test("une" if name == "ne" else "o" + name) for f, name in COMPARISONS.items()},
    **{getattr(np, name): _op(f"math.{name}") for name in _SAME_NAME.split()},
    **{getattr(np, name): _op(f"math.{name}") for name in ("floor", "ceil", "trunc", "copysign")},
    **{
        getattr(np, f"arc{name}"): _op(f"math.a{name}")
        for name in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")
    },
    np.add: _op("arith.addf"),
    np.subtract: _op("arith.subf"),
    np.multiply: _op("arith.mulf"),
    np.divide: _op("arith.divf"),
    np.floor_divide: lambda b, x, y: _divide_with_remainder(b, x, y)[0],
    np.remainder: lambda b, x, y: _divide_with_remainder(b, x, y)[1],
    np.fmod: _op("arith.remf"),
    np.negative: _op("arith.negf"),
    np.square: lambda b, x: b.op("arith.mulf", x, x),
    np.reciprocal: lambda b, x: b.op("arith.divf", b.constant(1, x.type), x),
    np.rint: _op("math.roundeven"),
    np.hypot: _hypot,
    np.maximum: partial(_extreme, "ogt", 0),
    np.minimum: partial(_extreme, "olt", 0),
    np.fmax: partial(_extreme, "oge", 1),
    np.fmin: partial(_extreme, "ole", 1),
    np.sign: _sign,
    np.signbit: _sign_bit,
    np.isnan: _is_nan,
    np.isinf: lambda b, x: _against(b, "oeq", b.op("math.absf", x), math.inf),
    np.isfinite: lambda b, x: _against(b, "one", b.op("math.absf", x), math.inf),
    **dict.fromkeys((np.power, np.float_power), _op("math.powf")),
    **dict.fromkeys((np.absolute, np.fabs), _op("math.absf")),
    **dict.fromkeys((np.positive, np.conjugate), _same),
    **dict.fromkeys((np.degrees, np.rad2deg), partial(_scale, 180 / math.pi)),
    **dict.fromkeys((np.radians, np.deg2rad), partial(_scale, math.pi / 180)),
}
_COMPLEX: dict[object, Emitter] = {
    np.add: partial(_by_parts, "arith.addf"),
    np.subtract: partial(_by_parts, "arith.subf"),
    np.negative: partial(_by_parts, "arith.negf"),
    np.multiply: _multiply_complex,
    np.square: lambda b, z: _multiply_complex(b, z, z),
    np.divide: divide_complex,
    np.positive: _same,
    np.conjugate: _conjugate,
    np.absolute: lambda b, z: _hypot(b, *parts(b, z)),
    np.equal: partial(_compare_complex, "oeq", "arith.andi"),
    np.not_equal: partial(_compare_complex, "une", "arith.ori"),
    np.exp: _exponentiate_complex,
}

#: The functions for each kind of type.
EMITTERS = {"b": _BOOLEAN, "u": _UNSIGNED, "i": _SIGNED, "f": _FLOAT, "c": _COMPLEX}
LOGICAL = (np.logical_and, np.logical_or, np.logical_xor, np.logical_not)
