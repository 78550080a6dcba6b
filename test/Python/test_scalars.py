"""Operators, functions and type promotion, against NumPy and Python."""

import cmath
import functools
import math
import re

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst

import polymlir
from python_oracle import agree, assert_same, define, numbers

INTEGERS = ["bool", "int8", "uint8", "int16", "int32", "uint32", "int64", "uint64"]
FLOATS = ["float16", "float32", "float64"]
BINARY = ["+", "-", "*", "/", "//", "%", "&", "|", "^", "<<", ">>", "<", "<=", "==", "!="]


@functools.cache
def jitted(expression):
    return polymlir.jit(define(f"def f(x, y):\n    return {expression}"))


def values(kind):
    if kind == "int":
        return st.one_of(
            st.integers(-5, 70), st.integers(-(2**31), 2**31), st.integers(-(2**63), 2**63 - 1)
        )
    if kind == "float":
        return st.floats()
    return (
        st.booleans()
        if kind == "True"
        else npst.from_dtype(np.dtype(kind)).map(np.dtype(kind).type)
    )


def is_valid(function, *arguments):
    """Whether Python has an answer, or an error, that compiled code can give."""
    try:
        with np.errstate(all="ignore"):
            result = function.py_func(*arguments)
    except TypeError:
        return False
    except (ArithmeticError, ValueError):
        return True
    return not isinstance(result, int) or abs(result) < 2**63


kinds = st.sampled_from([*INTEGERS, *FLOATS, "int", "int", "float", "True"])


@given(st.data(), kinds, kinds)
@pytest.mark.parametrize("operators", [BINARY[:6], BINARY[6:]], ids=["arithmetic", "bits"])
def test_operators_on_any_two_types(operators, data, left, right):
    operator = data.draw(st.sampled_from(operators))
    function = jitted(f"x {operator} y")
    for _ in range(8):
        x, y = data.draw(values(left)), data.draw(values(right))
        assume(operator != "<<" or not isinstance(y, int) or y < 100)
        assume(is_valid(function, x, y))
        agree(function, x, y)


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int64", "uint64", "float32", "float64"])
def test_division_and_shifts_at_the_edges(dtype):
    if dtype in FLOATS:
        edges = [0.0, -0.0, 1.0, -1.0, 0.1, -7.5, 1e30, math.inf, -math.inf, math.nan]
        expression = "x // y, x % y, np.fmod(x, y), np.sign(x), np.copysign(x, y)"
    else:
        limits = np.iinfo(dtype)
        edges = [limits.min, limits.max, 0, 1, 3, 7, 8, 64] + [-1, -7] * (limits.min < 0)
        expression = "x // y, x % y, x << y, x >> y, abs(x), -x, np.sign(x), x ** (y & 7)"
    edges = np.array(edges, dtype)
    agree(jitted(expression), np.repeat(edges, len(edges)), np.tile(edges, len(edges)))


@pytest.mark.parametrize(
    "expression",
    [
        "x // 3, x % 3, x // -3, x % -3, x >> 2, x << 3, x & 12, x | y, x ^ y, ~x, abs(x)",
        "x // y, x % y, divmod(x, y), x / y",
        "x ** 3, x ** -1",
        "min(x, y), max(x, y, 2), 0 <= x < y, x in (1, y), x and y, x or y, not x",
        "(x, y, 5)[y], (x, y) == (y, x), x ** abs(y)",
        "np.int8(x * 30), np.uint8(y), float(x), bool(y), np.sqrt(abs(x))",
    ],
)
def test_python_integers(expression):
    for x in range(-7, 8):
        for y in range(-4, 5):
            agree(jitted(expression), x, y)


@pytest.mark.parametrize(
    ("expression", "x", "y"),
    [("x * y", 2**32, 2**31), ("x + y", 2**62, 2**62), ("x << y", 3, 62), ("x ** y", 3, 40)],
)
def test_a_python_integer_never_wraps(expression, x, y):
    agree(jitted(expression), x - 1, y - 1)
    with pytest.raises(OverflowError, match="64 bits"):
        jitted(expression)(x, y)


@pytest.mark.parametrize("dtype", ["float32", "float64", "int16"])
def test_numpy_functions(dtype):
    names = "sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan sinh"
    names += " cosh tanh arcsinh arccosh arctanh floor ceil trunc rint fabs square degrees isnan"
    calls = [f"np.{name}(x)" for name in names.split()]
    calls += [f"np.{name}(x, y)" for name in ("hypot", "arctan2", "maximum", "fmin", "logical_or")]
    for x, y in zip(3 * numbers(6), 3 * numbers(6, seed=1), strict=True):
        agree(jitted(", ".join(calls)), np.dtype(dtype).type(x), np.dtype(dtype).type(y), ulps=4)


@pytest.mark.parametrize(
    "expression",
    [
        "math.sqrt(x), math.log(x), math.log(x, 3), math.acos(x), math.pow(x, y)",
        "math.exp(x), math.sin(x), math.erf(x), math.atan2(x, y), math.hypot(x, y)",
        "math.floor(x), math.ceil(x), round(x), int(x), math.isnan(x), math.copysign(x, y)",
        "math.fmod(y, x), math.erfc(x), y / x, y // x, y % x, abs(x) ** y",
    ],
)
def test_math_functions_and_their_errors(expression):
    for x in (0.0, 0.5, -0.5, 2.5, -3.0, 1000.0, math.inf, math.nan):
        agree(jitted(expression), x, 1.5, ulps=4)


@pytest.mark.parametrize("kind", [complex, np.complex64, np.complex128])
def test_complex_numbers(kind):
    expression = "x + y, x * y - 2, x / y, x ** 2, -x, x.real, x.imag, x.conjugate(), x == y"
    for x, y in ((1.5 - 2j, 0.3 + 7j), (0.1 + 0.2j, 3 - 1j), (2j, 0j)):
        agree(jitted(expression), kind(x), kind(y), ulps=2 * (kind is not complex))
        agree(jitted("abs(x), np.exp(y), complex(1, x.real) * 1j"), kind(x), kind(y), ulps=4)


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int64", "float32", "bool"])
def test_a_store_converts_or_raises_as_numpy_does(dtype):
    @polymlir.jit
    def store(a, x):
        a[0] = x

    for x in (300, -1, 2.9, -1.5, 1e30, math.nan, np.int64(2**40 + 3), np.float32(100.5), True):
        agree(store, np.zeros(1, dtype), x)


def weak_sum(a):
    s = 0.0
    for i in range(len(a)):
        s += a[i]
    return s, s / len(a)


def inexact_start(a):
    s = 0.1
    for i in range(len(a)):
        t = s * 3.0
        s = a[i] + t
    return s


def sometimes_replaced(a):
    best = 0.3
    for x in a:
        if x > best:
            best = x
    return best / 7


def int_then_float(a):
    s = 0
    for x in a:
        s = s * 2 + x
    return s


def rectified(a):
    for i in range(len(a)):
        a[i] = max(a[i], 0.1) * 0.3 + min(a[i], 0) * 2


def widened(a):
    x = a[0]
    for i in range(len(a)):
        x = x * x if i % 2 else np.float64(a[i]) / 3
    return x * x


@pytest.mark.parametrize(
    "function", [weak_sum, inexact_start, sometimes_replaced, int_then_float, rectified, widened]
)
@pytest.mark.parametrize("dtype", ["float32", "int8"])
def test_a_variable_may_change_its_type(function, dtype):
    function = polymlir.jit(function)
    for size in (0, 1, 2, 3, 20):
        agree(function, numbers(size, dtype=dtype))
        agree(function, -abs(numbers(size, dtype=dtype)))


def test_a_weak_sum_needs_one_register():
    text = str(polymlir.jit(weak_sum).ir(numbers(3, dtype="float32")))
    assert set(re.findall(r"iter_args.* -> (.*) \{", text)) == {"(f32)"}


EXPONENTS = (3, 4.0, 7, 12, 16, -2, -3, -12, 1.5, 2.5, -0.5, -1.5)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_constant_powers_round_as_pow_does(dtype):
    powers = "; ".join(f"out[{n}, i] = x ** {e}" for n, e in enumerate(EXPONENTS))
    function = polymlir.jit(define(f"def f(a, out):\n    for i, x in enumerate(a): {powers}"))
    limits = np.finfo(dtype)
    special = np.array([0, 1, np.inf, np.nan, limits.max, limits.tiny, limits.smallest_subnormal])
    a = np.concatenate([special, -special, 9 * numbers(500)]).astype(dtype)
    actual, expected = np.empty((2, len(EXPONENTS), len(a)), dtype)
    function(a, actual)
    with np.errstate(all="ignore"):
        function.py_func(a, expected)
    assert_same(actual, expected, ulps=1)
    assert_same(actual[:, [0, 1, 2, 7, 8, 9]], expected[:, [0, 1, 2, 7, 8, 9]])
    assert np.isclose(actual, expected, 0, 0, equal_nan=True).mean() > 0.99


def test_complex_powers_and_exponentials():
    function = define("def f(z, a): return z**3, a**5, cmath.exp(z)", cmath=cmath)
    agree(function, 1.5 + 0.25j, np.array([2 + 1j, -0.5j]), ulps=4)
