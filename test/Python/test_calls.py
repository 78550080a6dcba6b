"""What a call accepts, when it compiles, and that it never runs stale code."""

import array
import gc
import math
import sys
import textwrap
import threading
import types
import weakref
from typing import NamedTuple

import numpy as np
import pytest

import polymlir
from polymlir import _jit
from polymlir._frontend import checks, control
from python_oracle import agree, define


@pytest.fixture
def compilations(monkeypatch):
    calls = []
    original = _jit.compile_module
    monkeypatch.setattr(_jit, "compile_module", lambda *a: calls.append(a) or original(*a))
    return calls


def double(a):
    for i in range(len(a)):
        a[i] *= 2


def test_only_a_new_type_compiles(compilations):
    function = polymlir.jit(double)
    for size in (5, 0, 1, 1000):
        function(np.ones(size))
    assert len(compilations) == 1
    function(np.ones(5, np.float32))
    function(a=np.ones(5, np.float32))
    assert len(compilations) == 2


def test_threads_or_none_give_the_same():
    function = polymlir.jit(double)
    assert "omp.parallel if" in str(function.ir(np.ones(1)).optimize())
    for size in (0, 1, 5000, 1_000_003, 7):
        a = np.arange(size, dtype=float)
        function(a)
        np.testing.assert_array_equal(a, 2 * np.arange(size))


def test_buffers_and_dlpack_are_not_copied():
    class Tensor:
        data = np.ones(2)
        __dlpack__, __dlpack_device__ = data.__dlpack__, data.__dlpack_device__

    function, buffer, raw = polymlir.jit(double), array.array("d", [1, 2]), bytearray(b"\1\2")
    for argument in (buffer, raw, Tensor()):
        function(argument)
    assert (list(buffer), list(raw), list(Tensor.data)) == ([2, 4], [2, 4], [2, 2])


@pytest.mark.parametrize(
    ("argument", "error", "message"),
    [
        ([1.0], TypeError, "argument a must be a number.*list"),
        (np.ones(2, ">f8"), TypeError, "argument a must be"),
        (np.ma.ones(2), TypeError, "MaskedArray"),
        (np.broadcast_to(1.0, 3), ValueError, "argument a of double is read-only"),
        (2**70, polymlir.UnsupportedError, "has no length"),
    ],
)
def test_a_bad_argument_is_named(argument, error, message):
    with pytest.raises(error, match=message):
        polymlir.jit(double)(argument)


def test_a_misaligned_array_is_updated():
    a = np.frombuffer(bytearray(17), offset=1)
    a[:] = 1, 2
    polymlir.jit(double)(a)
    assert list(a) == [2, 4]
    with pytest.raises(ValueError, match="argument b overlaps another"):
        polymlir.jit(define("def f(a, b):\n    a[0] = b[1]"))(a, a)


def test_a_huge_integer_is_refused():
    with pytest.raises(OverflowError, match="argument n of f is out of range"):
        polymlir.jit(define("def f(n):\n    return n"))(2**70)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"fp": "loose"}, ValueError, "fp must be"),
        ({"parallel": 2}, TypeError, "parallel must be"),
        ({"cpu": "x force=true"}, ValueError, "cpu must be"),
        ({"cpu": "abacus"}, polymlir.CompileError, "abacus"),
        ({"fastmath": True}, TypeError, "fastmath"),
    ],
)
def test_a_bad_option_is_named(options, error, message):
    with pytest.raises(error, match=message):
        polymlir.jit(**options)(double)(np.ones(1))


def test_changes_outside_the_function_are_seen():
    settings = types.SimpleNamespace(bias=100)
    callee = define("def f():\n    return 1000")
    function = define(
        "def f():\n    return abs(scale) + table[0] + settings.bias + callee()",
        scale=-1,
        table=np.array([10]),
        settings=settings,
        callee=callee,
    )
    jitted, scope = polymlir.jit(function), function.__globals__
    changes = [
        lambda: None,
        lambda: scope.update(scale=-2.5),
        lambda: scope["table"].fill(20),
        lambda: scope.update(table=np.array([0.5])),
        lambda: setattr(settings, "bias", 200),
        lambda: scope.update(callee=polymlir.jit(define("def f():\n    return 2000"))),
        lambda: scope.update(abs=float),
    ]
    results = set()
    for change in changes:
        change()
        assert jitted() == function()
        results.add(jitted())
    assert len(results) == len(changes)


def test_defaults():
    function = define("def f(x, y=10, z=100):\n    return x + y + z")
    jitted = polymlir.jit(function)
    assert [jitted(1), jitted(1), jitted(1, 20), jitted(1, 2, 3), jitted(1, z=0)] == [
        111,
        111,
        121,
        6,
        11,
    ]
    function.__defaults__ = (30, 300)
    assert jitted(1) == 331


def test_a_changed_closure_is_seen():
    factor = 2

    @polymlir.jit
    def scaled(x):
        return factor * x

    assert scaled(3) == 6
    factor = 0.5
    assert scaled(3) == 1.5


def test_a_function_that_is_dropped_is_collected():
    function = define("def f(x):\n    return np.sqrt(x)")
    function.__globals__["f"] = jitted = polymlir.jit(function)
    assert jitted(4.0) == 2
    reference = weakref.ref(function)
    del function, jitted
    gc.collect()
    assert reference() is None


def test_a_call_releases_the_gil():
    @polymlir.jit(parallel=False)
    def churn(x, count):
        for _ in range(count):
            x = np.sin(x) + 1
        return x

    churn(0.0, 1)
    events = []
    thread = threading.Thread(target=lambda: events.append(churn(0.0, 10_000_000)))
    # With no switch by the clock, this thread runs again only when the other lets go.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        events.append("main")
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert events[0] == "main"


class Grid(NamedTuple):
    cells: np.ndarray
    step: float = 0.5


class Swapped(NamedTuple):
    step: np.ndarray
    cells: float


def test_named_tuples_keep_their_fields_and_class():
    @polymlir.jit
    def advance(grid, count):
        for _ in range(count):
            grid = Grid(grid.cells + grid.step)
        return grid

    @polymlir.jit
    def step_of(grid):
        return grid.step

    result = advance(Grid(np.ones(2), 2.0), 2)
    assert (type(result), list(result.cells), result.step) == (Grid, [3.5, 3.5], 0.5)
    assert step_of(Grid(np.ones(1), 2.0)) == 2
    assert step_of(Swapped(np.ones(1), 2.0)) == [1]


def test_a_complex_field_of_a_record_is_written():
    records = np.ones(3, [("z", complex), ("x", float)])
    polymlir.jit(double)(records["z"])
    assert records.tolist() == [(2, 1)] * 3


def test_numbas_options_are_named_in_the_error():
    with pytest.raises(TypeError, match="no option fastmath; it has fp, parallel"):
        polymlir.jit(fastmath=True)


def test_a_spelt_out_last_axis_is_compiled_in():
    jitted = polymlir.jit(
        define("""
        def f(rgb, grey):
            for i in range(len(grey)):
                grey[i] = rgb[i, 0] + 2 * rgb[i, 2]
        """)
    )
    assert "memref<?x3xf64>" in str(jitted.ir(np.ones((5, 3)), np.ones(5)))
    for shape in [(5, 3), (40, 3), (6, 4), (7, 3), (7, 11), (4, 2)]:
        agree(jitted, np.arange(float(math.prod(shape))).reshape(shape), np.zeros(shape[0]))
    assert len(jitted._compiled) == 2


@pytest.mark.parametrize(
    "body",
    [
        "step = v * 2\nfor _ in range(3):\n    v += step\n    step = v * 2",
        "for i in range(3):\n    part = v[: 2**i, : 2**i] * 2\n    v[0, i] = part[0, 0]",
    ],
)
def test_sizes_that_no_guard_foresees_leave_it_true(body, monkeypatch):
    versioned = control.versioned

    def without_fallback(b, write):
        was_checked = b.is_checked

        def fail_if_checked():
            if b.is_checked and not was_checked:
                checks.fail(b, RuntimeError, "the guard failed")
            return write()

        return versioned(b, fail_if_checked)

    monkeypatch.setattr(control, "versioned", without_fallback)
    agree(define("def f(v):\n" + textwrap.indent(body, "    ")), np.ones((9, 10)))
