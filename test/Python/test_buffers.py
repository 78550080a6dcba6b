"""The elements of `bytes`, `bytearray`, `array.array` and `memoryview` are Python's numbers."""

import array
import ctypes
import textwrap

import numpy as np
import pytest

import polymlir
from python_oracle import agree, define

BUFFERS = {
    "bytes": bytes(range(100, 200)),
    "bytearray": bytearray(range(100, 200)),
    "int16": array.array("h", range(30_000, 30_100)),
    "float32": array.array("f", [0.1 * n for n in range(100)]),
}


def compile_body(body):
    return polymlir.jit(define(f"def f(a, x=0):\n{textwrap.indent(body, '    ')}"))


@pytest.mark.parametrize(
    "body",
    [
        "t = 0\nfor e in a: t += e\nreturn t",
        "return a[0] * a[-1], a[1] - a[2], -a[3], max(a), min(a[5:]), len(a), a[4] / 3",
        "t = 0\nfor i, (p, q) in enumerate(zip(a, reversed(a[1:]))): t += p * q + i\nreturn t",
        "b = a[2:] if len(a) > 3 else a\np, q = b[:2]\nreturn p + q",
        "return a[0] * np.float32(0.1), a[3] + np.int16(1)",
        "return a, a[3:9:2]",
        "b = a[1:]\nb[0] = 5\nreturn a[1]",
        "a[1:] = a[:-1]\na[:50] = a[::2]",
        "for i in range(len(a)): a[i] += a[i] // 3",
    ],
)
@pytest.mark.parametrize("kind", BUFFERS)
def test_buffer_behaves_as_in_python(body, kind):
    agree(compile_body(body), BUFFERS[kind])


@pytest.mark.parametrize("kind", BUFFERS)
def test_store_converts_or_raises_as_in_python(kind):
    function = compile_body("a[0] = 1\na[1] = x")
    for value in (7, 256, -1, 2**40, 2.5, 1e300, True, np.int64(70_000), np.uint8(9)):
        agree(function, BUFFERS[kind], value)


def test_sum_of_bytes_does_not_wrap():
    agree(compile_body("return sum(a), sum(a[::-1], 5)"), BUFFERS["bytes"])


def test_slice_of_a_memoryview_is_a_view():
    memory = array.array("i", [2**31 - 1] * 4)
    total, tail = compile_body("b = a[1:]\nb[0] = 5\nreturn a[0] + a[2], b")(memoryview(memory))
    tail[1] = 6
    assert (total, type(tail), list(memory[1:3])) == (2**32 - 2, memoryview, [5, 6])
    with pytest.raises(ValueError, match="must be in range"):
        compile_body("a[0] += 1")(memoryview(memory))


def test_ctypes_array_wraps_only_on_store():
    memory = (ctypes.c_uint8 * 2)(200, 100)
    assert compile_body("a[1] += a[0]\nreturn a[0] + a[0]")(memory) == 400
    assert memory[1] == 44


def test_numpy_takes_a_buffer_as_an_array():
    body = "b = np.asarray(a)\nb[0] += 1\nreturn b[1], b * a, np.cumsum(a), np.max(a)"
    agree(compile_body(body), BUFFERS["int16"])


@pytest.mark.parametrize("body", ["return a + a", "return a * 2", "return a == a", "a[:2] = 0"])
def test_sequence_operator_is_not_taken_elementwise(body):
    with pytest.raises(polymlir.UnsupportedError):
        compile_body(body)(bytearray(4))
