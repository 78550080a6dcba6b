"""Compares a jitted function with the same function run by Python."""

import array
import copy
import itertools
import linecache
import math
import textwrap
import warnings

import numpy as np

import polymlir

_numbers = itertools.count()
_EXPECTED_ERRORS = (
    ArithmeticError,
    AssertionError,
    IndexError,
    MemoryError,
    TypeError,
    UnboundLocalError,
    ValueError,
)


def define(source, **scope):
    """The function `f` of some source text, as if from a notebook cell."""
    text = textwrap.dedent(source)
    name = f"<cell {next(_numbers)}>"
    linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
    scope |= {"np": np, "math": math, "__name__": "__main__"}
    exec(compile(text, name, "exec"), scope)
    return scope["f"]


def clone(arguments):
    """Copies arrays with their strides, and with the memory that they share."""
    roots = {}

    def one(value):
        if not isinstance(value, np.ndarray):
            return copy.copy(value) if isinstance(value, bytearray | array.array) else value
        root = value if value.base is None else value.base
        duplicate = roots.setdefault(id(root), root.copy(order="K"))
        offset = value.ctypes.data - root.ctypes.data if value.size else 0
        flat = duplicate.ravel(order="K")
        return np.ndarray(value.shape, value.dtype, flat, offset, value.strides)

    copies = [one(value) for value in arguments]
    buffers = [value for value in copies if isinstance(value, bytearray | array.array)]
    return copies, [*roots.values(), *buffers]


def assert_same(actual, expected, ulps=0):
    if isinstance(expected, tuple | list):
        assert type(actual) is type(expected)
        for pair in zip(actual, expected, strict=True):
            assert_same(*pair, ulps)
        return
    if type(expected) is int:
        assert actual == expected
    assert isinstance(actual, np.ndarray) == isinstance(expected, np.ndarray)
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert actual.shape == expected.shape
    if expected.dtype.kind == "c":
        assert_same((actual.real, actual.imag), (expected.real, expected.imag), ulps)
    elif ulps and expected.dtype.kind == "f":
        limits = np.finfo(expected.dtype)
        np.testing.assert_allclose(actual, expected, ulps * limits.eps, ulps * limits.tiny)
    else:
        np.testing.assert_array_equal(actual, expected)
        if expected.dtype.kind == "f":
            numbers = ~np.isnan(expected)
            np.testing.assert_array_equal(
                np.signbit(actual[numbers]), np.signbit(expected[numbers])
            )


def _run(function, arguments):
    copies, memory = clone(arguments)
    try:
        with warnings.catch_warnings(action="ignore"):
            return function(*copies), None, memory
    except _EXPECTED_ERRORS as error:
        return None, error, memory


def agree(function, *arguments, ulps=0):
    """Checks the result or the exception, and every byte of memory. Returns the exception."""
    jitted = function if isinstance(function, polymlir.JitFunction) else polymlir.jit(function)
    expected, expected_error, expected_memory = _run(jitted.py_func, arguments)
    actual, error, memory = _run(jitted, arguments)
    # NumPy raises a private subclass of MemoryError.
    expected_class = (
        MemoryError if isinstance(expected_error, MemoryError) else type(expected_error)
    )
    assert type(error) is expected_class, (error, expected_error)
    assert_same(memory, expected_memory, ulps)
    assert_same(actual, expected, ulps)
    assert _types(actual) == _types(expected)
    return error


def _types(value):
    if isinstance(value, tuple):
        return tuple(map(_types, value))
    return type(value), getattr(value, "dtype", None)


def numbers(*shape, dtype=np.float64, seed=0):
    random = np.random.default_rng([seed, *shape])
    if np.dtype(dtype).kind == "f":
        return random.uniform(-1, 1, shape).astype(dtype)
    return random.integers(-100, 100, shape).astype(dtype)
