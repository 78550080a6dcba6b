"""Python's errors for floats, in loops and outside, and its exact mixing of ints and floats."""

import cmath
import itertools
import math
import random
import textwrap

import numpy as np
import pytest

import polymlir
from python_oracle import agree, define, numbers

EDGES = [0.0, -0.0, 5e-324, -5e-324, 0.5, -0.5, 1.0, -1.0, 2.0, -3.0, 1e200, -1e200, 1024.0]
EDGES += [math.inf, -math.inf, math.nan]
LIMITS = [709.782712893384, 710.4758600739439, -710.4758600739439, 1024.0, 1.0, -1.0]


def compile_body(parameters, body, **options):
    source = f"def f({parameters}):\n{textwrap.indent(body, '    ')}"
    return polymlir.jit(**options)(define(source, cmath=cmath, ORDER=np.array([0, 1, 2, 7])))


UNARY_NAMES = "sqrt exp exp2 expm1 log log2 log1p sin tan asin sinh cosh acosh atanh cbrt"


@pytest.mark.parametrize("name", UNARY_NAMES.split())
def test_unary_function_raises_as_python_does(name):
    function = compile_body("a, out", f"for i in range(len(a)): out[i] = math.{name}(a[i])")
    neighbours = [math.nextafter(x, to) for x in LIMITS for to in (-math.inf, x, math.inf)]
    for x in EDGES + neighbours:
        valid = 1.5 if name == "acosh" else 0.5
        agree(function, np.array([valid] * 9 + [x] + [valid] * 9), np.zeros(19), ulps=4)


@pytest.mark.parametrize(
    "expression",
    [
        "math.pow(x, y)",
        "math.fmod(x, y)",
        "math.hypot(x * 1e108, y * 1e108)",
        "math.log(x, y)",
        "abs(x) ** y",
        "x ** 2 + y ** -3",
        "x / y + x % y",
        "abs(complex(x * 1.7e108, y * 1.7e108))",
        "complex(x, y) ** 2",
        "complex(x, y) ** 5",
        "cmath.exp(complex(x, y))",
    ],
)
def test_binary_function_raises_as_python_does(expression):
    function = compile_body("x, y", f"return {expression}")
    for x, y in itertools.product(EDGES, repeat=2):
        agree(function, x, y, ulps=4)


NESTS = {
    "map": "for i in range(n):\n    for j in range(n): b[i, j] = math.sqrt(a[i, j])",
    "in place": "for i in range(n):\n    for j in range(n): a[i, j] = math.sqrt(a[i, j])",
    "reread": (
        "for i in range(n):\n    for j in range(n):\n"
        "        b[i, j] = a[i, j]\n        b[i, j] = math.sqrt(b[i, j])"
    ),
    "repeated": "for i in range(n):\n    for j in range(n): a[j, 0] = math.log(a[j, 0] + i % 3)",
    "row sums": (
        "for i in range(n):\n    s = 0.0\n    for j in range(n): s += math.log(a[i, j])\n"
        "    b[i, 0] = s"
    ),
    "recurrence": (
        "for i in range(1, n):\n    for j in range(n): b[i, j] = math.sqrt(b[i - 1, j] * a[i, j])"
    ),
    "conditional": (
        "for i in range(n):\n    for j in range(n):\n"
        "        if j != 3: b[i, j] = math.sqrt(a[i, j])"
    ),
    "new array": (
        "c = np.zeros(n)\nfor i in range(n):\n    for j in range(n): c[j] += math.sqrt(a[i, j])\n"
        "b[0] = c"
    ),
    "scratch row": (
        "for i in range(n):\n    c = a[i] * 2\n    for j in range(n): b[i, j] = math.sqrt(c[j])"
    ),
    "early exit": (
        "for i in range(n):\n    for j in range(n): b[i, j] = math.sqrt(a[i, j])\n"
        "    if i == 15: break"
    ),
    "other error": (
        "for i in range(n):\n    for j in range(n): b[i, j] = math.sqrt(a[i, j])\n"
        "    b[0, int(a[i, 0] * 0 + 2 * i)] = 1"
    ),
    "index from memory": (
        "for i in range(n):\n    for j in range(n): b[0, j] = math.sqrt(b[0, j] * a[ORDER[3], j])"
    ),
    "one row": "for j in range(1, 3): a[7, j + 3] = math.sqrt(a[7, j + 2] * a[7, j + 3])",
    "swapped arrays": (
        "for _ in range(3):\n    for i in range(n):\n"
        "        for j in range(n): b[i, j] = math.sqrt(a[i, j])\n    a, b = b, a"
    ),
}


@pytest.mark.parametrize("name", NESTS)
def test_error_in_a_nest_follows_the_same_writes(name):
    function = compile_body("a, b, n", NESTS[name], force=True)
    for index in (None, (0, 0), (7, 3), (7, 5), (19, 19)):
        a, b = abs(numbers(20, 20)) + 1, np.ones((20, 20))
        if index:
            a[index] = -9
        agree(function, a, b, 20, ulps=4)
    agree(function, a, a, 20, ulps=4)


@pytest.mark.parametrize("name", ["map", "in place", "row sums", "recurrence", "new array"])
def test_nest_with_a_math_function_is_optimised(name):
    function = compile_body("a, b, n", NESTS[name])
    report = str(function.explain(np.ones((20, 20)), np.ones((20, 20)), 20))
    assert "vectorised loop" in report
    assert "in each iteration" not in report


@pytest.mark.parametrize(
    ("expression", "can_raise"),
    [
        ("math.sqrt(x * x + y * y)", False),
        ("math.sqrt(x * y)", True),
        ("math.sqrt(max(x, 0.0)) + math.sqrt(abs(y))", False),
        ("math.sqrt(min(x, 0.0))", True),
        ("math.log(x) if x > 0 else 0.0", False),
        ("math.log(x) if x >= 0 else 0.0", True),
        ("0.0 if x < 0 or y < 0 else math.sqrt(x * y)", False),
        ("0.0 if x < 0 and y < 0 else math.sqrt(x)", True),
        ("math.exp(-0.5 * x * x)", False),
        ("math.exp(-x * y)", True),
        ("math.exp(-1e3 / (x * x * -1.0))", True),
        ("math.log(1 + math.exp(-abs(x)))", False),
        ("math.log(math.exp(-abs(x)))", True),
        ("math.acos(min(max(x, -1.0), 1.0))", False),
        ("math.sin(0.1 * i)", False),
    ],
)
def test_only_a_possible_error_is_checked(expression, can_raise):
    body = f"for i in range(len(a)):\n    x, y = a[i, 0], a[i, 1]\n    out[i] = {expression}"
    function = compile_body("a, out", body)
    errors = [
        agree(function, np.array([pair]), np.zeros(1), ulps=4)
        for pair in itertools.product(EDGES, repeat=2)
    ]
    assert any(errors) == can_raise
    assert ("math error" in str(function.explain(np.ones((9, 2)), np.ones(9)))) == can_raise


def test_type_of_a_power_follows_the_signs_of_its_operands():
    function = compile_body("x, y", "return x ** y")
    for x, y in itertools.product((-8, 0, 2, -8.0, 0.25), (-1, 0, 3, 0.5, -1.5)):
        agree(function, x, y, ulps=4)
    in_loop = compile_body("a, out", "for i in range(len(a)): out[i] = 2 ** int(a[i])")
    agree(in_loop, np.array([3, -2, 0]), np.zeros(3))


def test_power_that_must_be_an_integer_raises_for_a_negative_exponent():
    function = compile_body("a, k", "return a[2**k]")
    assert function(np.arange(9), 3) == 8
    with pytest.raises(ValueError, match="not negative"):
        function(np.arange(9), -1)


def test_error_is_found_by_any_thread():
    function = compile_body("a, b, n", NESTS["map"])
    for row in (0, 599):
        a = np.ones((600, 600))
        a[row, 17] = -1
        assert agree(function, a, np.zeros_like(a), 600)


def test_large_integer_compares_exactly_with_a_float():
    constants = "9007199254740993 > y, y == 10**23, y < 10**400"
    function = compile_body(
        "x, y", f"return x < y, x >= y, y == x, y > x, x != y + 0j, {constants}"
    )
    for centre in (2**53, -(2**53), 2**62, 2**63 - 2, -(2**63) + 1):
        for x in (centre - 1, centre, centre + 1):
            for y in (float(x), math.nextafter(x, 0), math.nan, math.inf, 1e23):
                agree(function, x, y)


def test_large_integers_divide_with_one_rounding():
    function = compile_body("x, y", "return x / y, x / 3, 10**23 / y, x / 10**300")
    in_loop = compile_body("a, out", "for i in range(len(a)): out[i] = int(a[i, 0]) / int(a[i, 1])")
    generator = random.Random(0)
    pairs = [(0, -(2**60) - 1), (-(2**63), -1), (2**53 + 1, 1), (2**54 + 2, 2), (1, -(2**63))]
    for _ in range(2000):
        x, y = (generator.getrandbits(generator.randint(1, 63)) for _ in range(2))
        pairs.append((x * generator.choice((1, -1)), y + (y == 0)))
    assert [function(*pair) for pair in pairs] == [function.py_func(*pair) for pair in pairs]
    agree(in_loop, np.array([*pairs, (1, 0), (1, 1)]), np.zeros(len(pairs) + 2))


@pytest.mark.parametrize(
    "statement",
    [
        "d = float(a[i]) ** 2 + eps; out[i] += 1 / (d * math.sqrt(d))",
        "out[i] = math.sqrt(a[i] * a[i] + eps)",
        "out[i] = math.sqrt(a[i] * a[i] + eps) + math.sqrt(a[i])",
        "out[i] = math.sqrt(a[i] * a[i] - eps)",
        "out[i] = math.sqrt(a[i] * a[i] + eps); eps -= 0.25",
        "for j in range(3): out[i] += math.sqrt(abs(a[j]) + eps)",
    ],
)
def test_sign_of_an_outer_addend_selects_the_checks(statement):
    source = f"def f(a, out, eps):\n    for i in range(len(a)):\n        {statement}"
    function = polymlir.jit(define(source))
    for eps in (0.5, 1e-50, 1e-300, 0.0, -0.5, math.inf, math.nan):
        agree(function, np.array([2.0, 1.0, 0.0, -1.0, 3.0]), np.ones(5), eps)


def test_positive_addend_runs_a_loop_with_no_flag():
    source = "def f(a, eps):\n    for i in range(len(a)): a[i] = math.sqrt(a[i] * a[i] + eps)"
    text = str(polymlir.jit(define(source)).ir(np.ones(5), 0.5))
    first_loop = text[text.index("scf.for") :].partition("}")[0]
    assert "math.sqrt" in first_loop
    assert "memref<i8>" not in first_loop
