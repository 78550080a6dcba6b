"""Loops, branches, jumps and calls."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polymlir
from python_oracle import agree, define, numbers


@polymlir.jit
def stepping(a, start, stop, step):
    count = 0
    for i in range(start, stop, step):
        a[i] += i
        count += 1
    for i in range(start, stop, 3):
        a[i] *= 2
    for i in reversed(range(stop, start, -2)):
        a[i] -= count
    return count


@given(st.integers(-12, 12), st.integers(-12, 12), st.integers(-4, 4))
def test_ranges(start, stop, step):
    agree(stepping, numbers(10), start, stop, step)


def first_above(a, limit):
    for i in range(len(a)):
        if a[i] > limit:
            return i
    return -1


def none_if_absent(a, limit):
    for i, x in enumerate(a, 1):
        for j in range(i):
            if x + a[j] > limit:
                return i, j, x
    return None


def break_and_else(a, limit):
    total = 0.5
    for i in range(len(a)):
        if a[i] < 0:
            continue
        for j in range(i):
            if a[j] > limit:
                break
            if j % 2:
                if a[j] < 0:
                    continue
                a[j] *= 0.5
            total += 1
        else:
            total *= 2
    return total


def last_counter(a, limit):
    for i in range(len(a)):
        if a[i] > limit:
            found = a[i]
            break
    return i, found


def bisect(a, limit):
    low, high = 0, len(a)
    while low < high:
        middle = (low + high) // 2
        if a[middle] < limit:
            low = middle + 1
        else:
            high = middle
    return low


def endless(a, limit):
    i = 0
    while True:
        if a[i] > limit:
            return a[i]
        i += 1


def insertion_sort(a, limit):
    for i in range(1, len(a)):
        j = i
        while j > 0 and a[j - 1] > a[j]:
            a[j - 1], a[j] = a[j], a[j - 1]
            j -= 1


def raising(a, limit):
    assert len(a) != 1, "one {}"
    for x, y in zip(a, a[1:]):  # noqa: B905, RUF007
        if x + y > limit:
            raise ValueError("too large")
        a[0] += 1


def over_tuples(a, limit):
    for di, weight in ((-1, 0.25), (0, 0.5), (1, 0.25)):
        for i in range(1, len(a) - 1):
            a[i] += weight * a[i + di]


@polymlir.jit
def clamp(x, low=0.0, *, high=0.5):
    if x < low:
        return low
    return min(x, high)


def shift(a, by):
    a += by
    return a[::-1]


def calling(a, limit):
    for i in range(len(a)):
        a[i] = clamp(a[i], high=limit) + clamp(-a[i])
    return a * 2 + shift(a, 1)


@pytest.mark.parametrize(
    "function",
    [
        first_above,
        none_if_absent,
        break_and_else,
        last_counter,
        bisect,
        endless,
        insertion_sort,
        raising,
        over_tuples,
        calling,
    ],
)
def test_jumps_and_calls(function):
    function = polymlir.jit(function)
    for size in (0, 1, 2, 17):
        for limit in (-2.0, 0.4, 5.0):
            agree(function, numbers(size), limit)


def test_an_exception_keeps_its_message_and_shows_its_line():
    with pytest.raises(AssertionError) as caught:
        polymlir.jit(raising)(numbers(1), 0.0)
    assert caught.value.args[0].startswith("one {}")
    assert "assert len(a) != 1" in caught.value.__notes__[0]


def test_arguments_of_every_kind():
    @polymlir.jit
    def f(shape, scale=None, *rest, dtype=np.float32, mode="add", apply=clamp):
        out = np.ones(shape, dtype)
        if scale is not None:
            out *= scale
        if mode == "add":
            out += len(rest) + apply(0.25)
        return out

    np.testing.assert_array_equal(f((1, 2)), np.float32([[1.25, 1.25]]), strict=True)
    np.testing.assert_array_equal(f(1, 3, 0, 0, dtype=float), [5.25], strict=True)
    np.testing.assert_array_equal(f(1, scale=3, mode="no", dtype="i2"), np.int16([3]), strict=True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("b = [x for x in a]", "a comprehension is not supported"),
        ("print(a)", "calling print is not supported"),
        ("b = np.linalg.inv(a)", "calling numpy.linalg.inv is not supported"),
        ("b = a[0.5]", "expected an integer index"),
        ("b = a[0, 0]", "too many indices"),
        ("b = a[0.5]", "expected an integer index"),
        ("b = nowhere", "the name nowhere is not defined"),
        ("b = table[0]", "a list may change unnoticed"),
        ("b = a.sum()", "NumPy sums floats in an order of its own"),
        ("b = np.zeros(3, like=a)", "unexpected keyword argument 'like'"),
        ("b = f(a)", "recursion is not supported"),
        ("b = 1 if a else 2", "has no truth value"),
        ("del a", "`del` is not supported"),
    ],
)
def test_what_is_unsupported_shows_its_line(line, message):
    function = define(f"def f(a):\n    a[0] = 1\n    {line}\n", table=[1])
    a = np.zeros(3)
    with pytest.raises(polymlir.UnsupportedError, match=message) as caught:
        polymlir.jit(function)(a)
    assert f"line 3, in f\n    {line}\n" in str(caught.value)
    assert not a.any()


def test_an_error_in_a_callee_shows_both_lines():
    def inner(x):
        return {x}

    def outer(x):
        return inner(x) + 1

    with pytest.raises(polymlir.UnsupportedError, match=r"(?s)inner\(x\) \+ 1.*return \{x\}"):
        polymlir.jit(outer)(1)


def test_a_message_may_show_integers():
    source = """
        def f(a, n):
            assert n < len(a), f"{n} is past {{{len(a) - 1}}} in {a.dtype}"
            if a[n] < 0:
                raise ValueError(f"a[{n}] is {a[n]}")
    """
    f = polymlir.jit(define(source))
    a = np.array([1, -7], np.int8)
    f(a, 0)
    with pytest.raises(AssertionError, match=r"^5 is past \{1\} in int8"):
        f(a, 5)
    with pytest.raises(ValueError, match=r"^a\[1\] is -7"):
        f(a, 1)
