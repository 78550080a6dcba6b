"""Python integers that loops carry never wrap, and NumPy's give NumPy's warning when they do."""

import textwrap
import warnings

import numpy as np
import pytest

import polymlir
from python_oracle import agree, define, numbers


def compile_body(parameters, body):
    return polymlir.jit(define(f"def f({parameters}):\n{textwrap.indent(body, '    ')}"))


TOTALS = {
    "sum": "for _ in range(n): t += step",
    "difference": "for _ in range(n): t -= step",
    "constant step": "for _ in range(n): t += 1 << 47",
    "nest": "for i in range(n // 100):\n    for j in range(100): t += step",
    "triangle": "for i in range(min(n, 400)):\n    for j in range(i): t += step",
    "subtotals": (
        "for i in range(n // 100):\n    s = 0\n    for j in range(100): s += step\n    t += s"
    ),
    "conditional": "for i in range(n):\n    if i % 7: t += step",
    "maximum": "for i in range(n): t = max(t + step, i)",
    "counter": "for i in range(n): t += i << 33",
    "while": "while n > 0:\n    n -= 1\n    t += step",
    "break": "for i in range(n):\n    if i == n - 2: break\n    t += step",
    "tuple": "p = (t, 0)\nfor _ in range(n): p = (p[0] + step, 1)\nt = p[0]",
    "swap": "u = 0\nfor _ in range(2 * n): t, u = u + step, t",
    "doubling": "for _ in range(n // 1000): t += t + 1",
    "after the loop": "for _ in range(n // 4): t += step\nt = t + t + t + t + 1",
    "consecutive loops": "for _ in range(n // 6): t += step\n" * 6,
}


@pytest.mark.parametrize("name", TOTALS)
def test_total_is_exact_or_raises(name):
    function = compile_body("t, n, step", TOTALS[name] + "\nreturn t")
    for start in (0, 2**62, 2**63 - 5, -(2**63)):
        for count, step in ((0, 1), (3, 1), (1000, 1), (40_000, 2**47), (90_000, 2**47)):
            expected = function.py_func(start, count, step)
            if not -(2**63) <= expected < 2**63:
                with pytest.raises(OverflowError):
                    function(start, count, step)
            elif start == 0:
                assert function(start, count, step) == expected


def test_counter_of_a_loop_that_is_folded_raises():
    function = compile_body("n", "t = 2**63 - 10\nfor _ in range(n): t += 1\nreturn t")
    assert function(9) == 2**63 - 1
    with pytest.raises(OverflowError):
        function(2**62)


def test_store_under_a_guard_on_a_total_does_not_run():
    body = "t = 0\nfor _ in range(n): t += 1 << 47\nif t >= 0 and t + (1 << 47) < len(a): a[t] = 1"
    values = np.zeros(4)
    with pytest.raises(OverflowError):
        compile_body("a, n", body)(values, 65_535)
    assert not values.any()


def test_size_of_a_broadcast_array_does_not_wrap():
    with pytest.raises(OverflowError):
        compile_body("a", "return len(a) << 14")(np.broadcast_to(np.int8(0), 2**50))


def test_range_longer_than_64_bits_is_not_miscounted():
    function = compile_body("n", "for i in range(0, n, 2): return i\nreturn -1")
    with pytest.raises(OverflowError):
        function(-(2**63))


@pytest.mark.parametrize(
    "step",
    ["t += 1", "t += int(a[i, j])", "t += i // 2 + j", "t += a.shape[1]", "t = max(t, j) + 1"],
)
def test_total_of_small_steps_has_no_check_in_its_loop(step):
    loops = "for i in range(len(a)):\n    for j in range(a.shape[1]):\n"
    function = compile_body("a", f"t = 0\n{loops}        if a[i, j] > 0: {step}\nreturn t")
    values = numbers(9, 20, dtype=np.int32)
    agree(function, values)
    report = str(function.explain(values))
    assert "in each iteration" not in report
    assert "not raised" not in report


def collect_warnings(function, *arguments):
    with warnings.catch_warnings(record=True, action="always") as caught:
        result = function(*arguments)
    return result, type(result), {str(warning.message) for warning in caught}


NUMPY_TOTALS = [
    "t = 0\nfor x in a: t += x",
    "t = a[0]\nfor i in range(1, len(a)): t = a[i] + t",
    "t = sum(a)",
    "t = 0\nfor i in range(3): t += a[i]",
    "t = 0\nfor i in range(len(a) // 2):\n    for j in range(2): t += a[2 * i + j]",
    "t = 0\nfor x in a:\n    if x > 0: t += x",
    "t, i = 0, 0\nwhile i < len(a):\n    t += a[i]\n    i += 1",
    "t = 0\nfor x in a: t = max(t + x, x)",
    "t = 1\nfor x in a: t *= x",
    "t = 0\nfor i, x in enumerate(a):\n    t += x\n    if i == 40: return t, i",
    "t = a[0] + a[1]",
    "t = a.sum(dtype=a.dtype) ^ np.add(a[0], a[1])",
]


@pytest.mark.parametrize("body", NUMPY_TOTALS)
@pytest.mark.parametrize("dtype", ["int8", "uint16", "int32", "int64", "uint64"])
def test_numpy_total_warns_as_numpy_does(body, dtype):
    function = compile_body("a", body + "\nreturn t")
    for element in (1, np.iinfo(dtype).max // 2 + 1):
        values = np.full(64, element, dtype)
        assert collect_warnings(function, values) == collect_warnings(function.py_func, values)


@pytest.mark.parametrize("expression", ["x - y", "x * y", "-x", "abs(x)", "x // y", "x % y"])
@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int64, np.uint64])
def test_scalar_operator_warns_as_numpy_does(expression, dtype):
    function, limits = compile_body("x, y", f"return {expression}"), np.iinfo(dtype)
    edges = np.array([limits.min, limits.max, 0, 1, 2, *[-1] * (limits.min < 0)], dtype)
    for x in edges:
        for y in edges:
            assert collect_warnings(function, x, y) == collect_warnings(function.py_func, x, y)


@pytest.mark.parametrize("operator", ["//", "%"])
@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_division_in_a_loop_warns_as_numpy_does(operator, dtype):
    function = compile_body("a, b", f"for i in range(len(a)): a[i] {operator} b[i]")
    for divisor in (3, 0, -1):
        operands = np.full(40, np.iinfo(dtype).min, dtype), np.full(40, divisor, dtype)
        assert collect_warnings(function, *operands) == collect_warnings(
            function.py_func, *operands
        )


def test_warning_names_the_line_and_follows_errstate():
    function = compile_body("a", "a[0] = 0\nfor i in range(len(a)): a[i] += a[i]")
    with pytest.warns(RuntimeWarning, match="overflow encountered in scalar add") as caught:
        function(np.full(40, 200, np.uint8))
    assert (caught[0].filename, caught[0].lineno) == (function.py_func.__code__.co_filename, 3)
    with np.errstate(over="ignore"):
        assert not collect_warnings(function, np.full(40, 200, np.uint8))[2]
    with np.errstate(over="raise"), pytest.raises(FloatingPointError):
        function(np.full(40, 200, np.uint8))


@pytest.mark.parametrize("statement", ["t += x", "if x > 3: t += x", "t = max(t, x)"])
def test_numpy_total_is_vectorised(statement):
    function = compile_body("a", f"t = 0\nfor x in a:\n    {statement}\nreturn t")
    assert "vectorised loop" in str(function.explain(np.ones(9, np.int16)))
