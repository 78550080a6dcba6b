"""The types and signed zeros of results, against NumPy."""

import itertools
import textwrap

import numpy as np
import pytest

import polymlir
from python_oracle import agree, define, numbers

SPECIALS = [0.0, -0.0, 1.0, -1.0, 4.0, np.inf, -np.inf, np.nan]


def compile_body(parameters, body, **options):
    source = f"def f({parameters}):\n{textwrap.indent(body, '    ')}"
    return polymlir.jit(**options)(define(source))


@pytest.mark.parametrize(
    "body",
    [
        "s = 0.0\nfor x in a: s += x\nreturn s + 0.1",
        "s = 0\nfor x in a: s += x\nreturn s / len(a)",
        "s = 0.0\nfor x in a:\n    for y in a[1:]: s += x * y\nreturn s",
        "s, i = 0.0, 0\nwhile i < len(a):\n    s += a[i]\n    i += 1\nreturn s * 0.1",
        "s = 0.0\nfor x in a:\n    s += x\n    if s > 1: break\nreturn s + 0.1",
        "b = np.zeros(len(a))\nfor i in range(len(a)):\n    s = 0.0\n"
        "    for j in range(i): s += a[j]\n    b[i] = s + 0.1\nreturn b",
        "s = 0.1\nfor x in a:\n    if x > 0: s += x\nreturn s",
        "s = 0\nfor i in range(len(a)):\n    for j in range(i): s += a[j]\nreturn s",
        "s = 0\nfor x in a: s = max(s, x)\nreturn s",
        "s = 0\nfor x in a:\n    if x >= s: s = x\nreturn s",
        "s = 0\nfor x in a:\n    for y in a:\n        if y < s: s = y\nreturn s",
        "s = a[0] if len(a) > 1 else 0\nreturn s",
        "s = a[0] if len(a) > 1 else 2\nreturn 7 // (s - 2)",
        "s = a[0] if len(a) > 1 else len(a)\nreturn s ** -1",
    ],
)
@pytest.mark.parametrize("dtype", ["float32", "float64", "int64"])
def test_type_follows_the_path_that_runs(body, dtype):
    function = compile_body("a", body)
    for size in (0, 1, 2, 9):
        for values in (numbers(size, dtype=dtype), np.zeros(size, dtype)):
            agree(function, values)


def test_python_integer_beside_a_numpy_one_does_not_wrap():
    function = compile_body("a, n", "s = a[0] if len(a) else n\nreturn float(s * n)")
    with pytest.raises(OverflowError):
        function(np.zeros(0, np.int64), 2**40)


def test_several_types_are_promoted_as_in_numpy():
    body = "return np.hstack((a, b, c)), np.array([a[0], b[0], c[0]]), np.clip(a, b, c)"
    function = compile_body("a, b, c", body)
    for dtypes in itertools.permutations(("float16", "int8", "uint8")):
        agree(function, *(np.ones(2, dtype) for dtype in dtypes))


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_scalar_exponent_takes_the_shortcuts_of_numpy(dtype):
    body = "return a ** e, np.power(a, e), a ** 0.5, np.power(a, 0.5), a[1] ** e, np.power(a[6], e)"
    function = compile_body("a, e", body)
    for exponent in (0.5, 2.0, -1.0, 0.0, 2, -1, np.dtype(dtype).type(0.5)):
        agree(function, np.array(SPECIALS, dtype), exponent)


def test_power_of_booleans_has_the_dtype_of_numpy():
    function = compile_body("a, e", "return a ** 2, a ** 3, a ** e, np.power(a, 2), a[0] ** 2")
    for exponent in (2, 3, 2.0):
        agree(function, np.array([True, False]), exponent)


@pytest.mark.parametrize(
    "expression", ["np.sum(a)", "a.mean()", "a @ a", "a.reshape(2, -1).sum(1)", "a.var()"]
)
def test_float16_sum_does_not_saturate(expression):
    agree(compile_body("a", f"return {expression}", fp="contract"), np.ones(5000, np.float16))


def test_float32_sum_does_not_saturate():
    values = np.ones(4096, np.float32)
    values[0] = 2**24
    agree(compile_body("a", "return a.sum()", fp="contract"), values, ulps=8)


@pytest.mark.parametrize("dtype", ["int8", "uint8"])
@pytest.mark.parametrize(
    "statement",
    ["a[k] = x", "a[k > 0] = x", "a[:] = x", "a[0] = x", "a.fill(x)", "a[1:2, ...] = x"],
)
def test_assignment_casts_or_raises_as_numpy_does(statement, dtype):
    function = compile_body("a, k, x", statement)
    for value in (np.int64(300), np.int16(-200), 300, -1, 2.5, np.float32(3.5), np.uint64(2**63)):
        agree(function, np.zeros(3, dtype), np.array([2, 0, 1]), value)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint64"])
def test_clip_takes_python_bounds_outside_the_dtype(dtype):
    function = compile_body("a, low, high", "return np.clip(a, low, high), a.clip(low, 2**70)")
    for bounds in (
        (-1, 300),
        (-(2**40), 2**40),
        (5, 100),
        (100, 5),
        (70_000, 0),
        (0, -1),
        (1.5, 9),
    ):
        agree(function, np.array([0, 7, 200, 255], dtype), *bounds)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_signed_zeros_are_those_of_numpy(dtype):
    calls = ["np.clip(a, x, None)", "a.clip(None, x)", "np.clip(a, x, 1.0)", "np.clip(a, -1.0, x)"]
    calls += ["np.maximum(a, x)", "np.minimum(x, a)", "np.clip(a, a[::-1], a * 0)", "np.sign(a)"]
    function = compile_body("a, x", "return " + ", ".join(calls))
    for bound in (0.0, -0.0):
        agree(function, np.array([0.0, -0.0, -1.0, 2.0, np.nan, 0.0, 0.0, -0.0], dtype), bound)
