"""Indices out of range: the same writes happen before the error, and valid loops pay nothing."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polymlir
from python_oracle import agree, define, numbers


def test_the_error_is_numpys_and_shows_the_line():
    @polymlir.jit
    def fill(a, n):
        for i in range(n):
            a[0, i] = 1

    a = np.zeros((2, 3))
    with pytest.raises(
        IndexError, match="index 3 is out of bounds for axis 1 with size 3"
    ) as caught:
        fill(a, 5)
    assert "a[0, i] = 1" in caught.value.__notes__[0]
    assert a.tolist() == [[1, 1, 1], [0, 0, 0]]


def subscripts(counters):
    leaves = st.sampled_from([*counters, *counters, "n", "1", "2", "len(b)"])
    shapes = ["{} + {}", "{} - {}", "{} - 1", "2 * {}", "-{}", "{} // 2", "{} % n", "{} * {}"]
    shapes += ["min({}, {})", "max({}, {})", "{} & 3", "abs({})", "{} if i < 2 else {}"]

    def combine(inner):
        return st.builds(
            lambda s, x, y: f"({s.format(x, y)})", st.sampled_from(shapes), inner, inner
        )

    return st.recursive(leaves, combine, max_leaves=3)


@st.composite
def nests(draw):
    inner = subscripts(["i", "j"])
    step = draw(st.sampled_from(["1", "1", "2", "-1", "n"]))
    condition = draw(st.sampled_from(["True", "i != j", "b[0] > 0", "0 <= {} < len(b)", "{} > 1"]))
    read = draw(inner)
    return f"""
        def f(a, b, n):
            for i in range({draw(st.sampled_from(["n", "1, len(a)", "n - 1, -1, -1"]))}):
                for j in range({draw(subscripts(["i"]))}, {draw(subscripts(["i"]))}, {step}):
                    if {condition.format(read)}:
                        a[i, {draw(inner)}] += b[{read}]
    """


@given(nests())
def test_generated_nests(source):
    function = polymlir.jit(force=True)(define(source))
    for rows, columns, length in ((5, 40, 40), (5, 40, 7), (4, 4, 4), (3, 9, 1), (0, 2, 0)):
        for n in (-2, 0, 1, 3, 4, 6):
            agree(function, numbers(rows, columns), numbers(length), n)


def fast_version(function, *arguments):
    """The lines of a function's MLIR that run when its guard holds."""
    text = polymlir.jit(function).ir(*arguments).with_locations()
    checked = {line.split()[0] for line in text.splitlines() if '= loc("checked 0"' in line}
    return "\n".join(s for s in text.splitlines() if s.rpartition("loc(")[2][:-1] not in checked)


@pytest.mark.parametrize(
    "statement",
    [
        "a[i, j] = a[j, i] + b[i + j]",
        "a[i, j] = b[i * n + j]",
        "a[i, j] = b[min(max(j - 1, 0), len(b) - 1)] + b[(i + 1) % n] + b[j // 2]",
        "a[i, j] = b[j - 3] if 0 <= j - 3 < len(b) else 0",
        "a[i, j] = b[i - 1] + b[-1] + 1 / n",
        "b[np.uint8(a[i, j])] += 1",
        "a[i, : j + 1] += b[: j + 1]",
    ],
)
def test_the_fast_version_checks_nothing(statement):
    source = f"""
        def f(a, b, n):
            for i in range(n):
                for j in range(0, i, 2):
                    {statement}
    """
    function, arguments = define(source), (abs(numbers(9, 9)), numbers(256), 9)
    text = fast_version(function, *arguments)
    assert "call @polymlir_fail" not in text[text.index("scf.for") :]
    agree(function, *arguments)


def test_an_index_from_memory_is_checked_where_it_is_used():
    @polymlir.jit
    def gather(rows, columns, x, y):
        for i in range(len(y)):
            for k in range(rows[i], rows[i + 1]):
                y[i] += x[columns[k]]

    x, y = numbers(4), numbers(2)
    assert "call @polymlir_fail" in fast_version(gather.py_func, np.int32([0]), np.int32([0]), x, y)
    assert agree(gather, np.int32([0, 2, 3]), np.int32([3, -4, 1]), x, y) is None
    assert agree(gather, np.int32([0, 2, 3]), np.int32([3, 0, 4]), x, y)
    assert agree(gather, np.int32([0, 2, 4]), np.int32([3, 0, 1]), x, y)


@pytest.mark.parametrize("k", [2**31, -(2**40), 2**62, -(2**63)])
def test_huge_offsets_cannot_wrap_into_range(k):
    @polymlir.jit
    def f(a, k):
        for i in range(len(a)):
            a[i] = a[4 * k + i]

    a = np.arange(4.0)
    with pytest.raises((IndexError, OverflowError)):
        f(a, k)
    assert list(a) == [0, 1, 2, 3]
