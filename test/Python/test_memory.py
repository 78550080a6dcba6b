"""Views and copies, the order of new arrays in memory, and the writes before an error."""

import itertools

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

import polymlir
from python_oracle import agree, define, numbers


def compile_body(parameters, body):
    return polymlir.jit(define(f"def f({parameters}):\n    {body}"))


@pytest.mark.parametrize(
    "statement",
    ["out[:] = a ** e", "out += a ** e + 1", "out[:] = np.power(2, e)", "a ** e; out[0] = 1"],
)
def test_right_side_that_raises_writes_nothing(statement):
    function = compile_body("a, e, out", statement)
    assert agree(function, np.array([2, 3, 4]), np.array([1, 2, -1]), np.zeros(3, int))


def test_array_that_is_too_big_raises_as_in_numpy():
    function = compile_body("n, m", "return np.zeros((n, m))")
    for shape in ((2**62, 1), (2**40, 2**40)):
        assert agree(function, *shape)


def test_failed_allocation_follows_the_earlier_writes():
    body = "a[:] = 1; b = np.empty(n); b[:9] = a[:9]; a[:9] += b[:9]; return b"
    assert isinstance(agree(compile_body("a, n", body), np.zeros(500), 2**46), MemoryError)


@pytest.mark.parametrize(
    "statement",
    ["w += 1", "np.negative(w, out=w)", "w[1:] *= 2", "w[0] = w[1] + 1", "w[:, 0] += w[:, 1]"],
)
@pytest.mark.parametrize("strides", [(8, 8), (0, 8), (8, 0), (16, 8), (64, 16)])
def test_array_that_overlaps_itself_is_read_before_it_is_written(statement, strides):
    function = compile_body("w", statement)
    actual, expected = np.arange(40.0), np.arange(40.0)
    function(as_strided(actual, (4, 3), strides))
    function.py_func(as_strided(expected, (4, 3), strides))
    np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize(
    "expression",
    [
        "np.ascontiguousarray(a[:, :n])",
        "np.ascontiguousarray(a[1:, :n]).reshape(-1)",
        "np.ascontiguousarray(a[::n])",
        "np.ascontiguousarray(a.T)",
        "np.ascontiguousarray(a[:n, 1])",
        "np.ascontiguousarray(a[:, 0])",
        "a[:n].ravel()",
        "a[:, :n].ravel()",
        "a[:, :n].reshape(-1)",
        "a[:, :n].reshape(2, -1)",
        "a.T.reshape(2, -1, 2)",
        "a[::-1, ::n].reshape(-1, 1, 2)",
        "np.asarray(a[:, :n], float)",
        "a.astype(float)",
    ],
)
def test_view_or_copy_is_as_in_numpy(expression):
    function = compile_body("a, n", f"b = {expression}; b += 1; return b")
    for values in (numbers(4, 4), numbers(4, 1), numbers(4, 4).T, numbers(4, 6)[:, :4]):
        for count in (1, 2, 4):
            agree(function, values, count)


def test_copy_of_a_column_of_a_read_only_array_is_writable():
    function = compile_body("a", "b = np.ascontiguousarray(a[:, 1]); b += 1; return b")
    values = np.ones((3, 3))
    values.flags.writeable = False
    assert list(function(values)) == [2, 2, 2]


def test_new_array_has_the_memory_order_of_numpy():
    expressions = "a * 2, a + b, a + a[0], np.zeros_like(a), np.copy(a), a.copy(), np.array(a), "
    expressions += "a.astype(np.float32), np.where(a > 0, a, 0), np.ascontiguousarray(a), -a.T"
    for order in itertools.permutations(range(3)):
        function = compile_body("a, b", f"a = a.transpose({order}); return {expressions}")
        arguments = numbers(3, 3, 3), numbers(3, 3, 3)
        agree(function, *arguments)
        actual, expected = function(*arguments), function.py_func(*arguments)
        assert [array.strides for array in actual] == [array.strides for array in expected]


@pytest.mark.parametrize(
    "expressions",
    [
        "a.sum(0), a.max(1), a.any(2), (a + 1).min(1), a.cumsum(1), a.argmax(0)",
        "np.concatenate((a, a), 1), np.concatenate((a, b)), np.stack((a, a), -1)",
        "np.vstack((a[0], a[1])), np.column_stack((a[0], a[1, 0])), np.roll(a, 1, 0), np.diff(a)",
    ],
)
@pytest.mark.parametrize("order", [(2, 1, 0), (1, 0, 2), (2, 0, 1)])
def test_reduction_and_concatenation_have_the_memory_order_of_numpy(expressions, order):
    function = compile_body("a, b", f"a = a.transpose({order}); return {expressions}")
    arguments = numbers(3, 3, 3, dtype=np.int64), numbers(3, 3, 3, dtype=np.int64)
    agree(function, *arguments)
    actual, expected = function(*arguments), function.py_func(*arguments)
    assert [array.strides for array in actual] == [array.strides for array in expected]


def make_misaligned_arrays():
    flat = np.zeros(97, np.uint8)[1:].view(np.float64)
    records = np.zeros(4, [("tag", np.uint8), ("row", np.float64, 3)])
    return [flat.reshape(4, 3), flat.reshape(3, 4).T, flat.reshape(4, 3)[::-1, ::2], records["row"]]


@pytest.mark.parametrize("expression", ["a", "a[1:, 1]", "a.T[::-1]", "a.ravel()", "a[:0]"])
def test_returned_view_of_a_misaligned_array_shares_its_memory(expression):
    function = compile_body("a", f"a[0, 0] = 1; return {expression}, 0")
    for actual, expected in zip(make_misaligned_arrays(), make_misaligned_arrays(), strict=True):
        for view in (function(actual)[0], function.py_func(expected)[0]):
            view += np.arange(view.size).reshape(view.shape)
        np.testing.assert_array_equal(actual, expected)
