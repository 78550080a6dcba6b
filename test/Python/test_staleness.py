"""What is read at compile time: source text, and the state of global objects."""

import builtins
import collections
import enum
import importlib
import itertools
import sys

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell

import polymlir
from python_oracle import define

ORIGINAL = "import math\n\ndef scale(x):\n    return math.fabs(x) * 2.0\n"


@pytest.fixture
def module(tmp_path, monkeypatch):
    (tmp_path / "edited_module.py").write_text(ORIGINAL)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("edited_module")
    del sys.modules["edited_module"]


@pytest.mark.parametrize(
    "text",
    [
        ORIGINAL.replace("2.0", "3.0"),
        ORIGINAL.replace("2.0", "2"),
        ORIGINAL.replace("*", "+"),
        ORIGINAL.replace("fabs", "sqrt"),
        "def scale(x:\n",
        "\n",
    ],
)
def test_edited_function_is_refused(module, tmp_path, text):
    (tmp_path / "edited_module.py").write_text(text)
    with pytest.raises(polymlir.UnsupportedError, match="does not match the function"):
        polymlir.jit(module.scale)(4.0)


def test_moved_function_is_found(module, tmp_path):
    (tmp_path / "edited_module.py").write_text("\n\ndef other(x):\n    return x\n" + ORIGINAL)
    assert polymlir.jit(module.scale)(4.0) == 8


def test_helper_edited_after_decoration_keeps_its_imported_text(module, tmp_path):
    function = polymlir.jit(define("def f(x):\n    return module.scale(x)", module=module))
    (tmp_path / "edited_module.py").write_text(ORIGINAL.replace("2.0", "300.0"))
    assert function(4.0) == 8


def test_function_with_other_code_than_its_text_is_refused():
    function = define("def f(x):\n    return x * 2")
    function.__code__ = function.__code__.replace(co_consts=(None, 3))
    with pytest.raises(polymlir.UnsupportedError, match="does not match the function"):
        polymlir.jit(function)(1)


def test_method_with_a_rewritten_assertion_is_compiled():
    offset = 3

    class Model:
        @staticmethod
        @polymlir.jit
        def shift(x):
            assert x > 0
            return np.abs(x) + offset

    assert Model.shift(1) == 4


def test_function_from_ipython_is_compiled(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell()
    shell.run_cell("from __future__ import annotations")
    cell = "import math, polymlir\n@polymlir.jit\ndef f(x: float):\n    return math.sqrt(x)\nf(4.0)"
    assert shell.run_cell(cell, store_history=False).result == 2


class Setting:
    def __init__(self, number):
        self.number = number

    def __len__(self):
        return self.number

    def __index__(self):
        return self.number

    def __eq__(self, other):
        return self.number == other

    def __mul__(self, other):
        return self.number * other

    def __format__(self, specification):
        return str(self.number)


@pytest.mark.parametrize(
    "expression",
    [
        "1 if setting else 2",
        "not setting",
        "bool(setting and x)",
        "len(setting) + x",
        "setting == 1",
        "1 in (setting, 5)",
        "setting * 2.0",
        "float(setting)",
        "math.sqrt(setting)",
        "(x, x + 1)[setting:]",
        "len(queue)",
    ],
)
def test_change_of_a_mutable_global_is_seen(expression):
    setting, queue = Setting(0), collections.deque()
    function = polymlir.jit(
        define(f"def f(x):\n    return {expression}", setting=setting, queue=queue)
    )
    first = function(7)
    assert first == function.py_func(7)
    setting.number = 1
    queue.append(1)
    assert function(7) == function.py_func(7) != first


def test_global_that_changes_on_each_read_is_refused():
    counter = itertools.count()
    ticker = type("Ticker", (), {"__len__": lambda _: next(counter)})()
    with pytest.raises(polymlir.UnsupportedError, match="new result each time"):
        polymlir.jit(define("def f():\n    return len(ticker)", ticker=ticker))()


def test_enum_member_is_compared():
    mode = enum.Enum("Mode", "FAST EXACT")
    source = "def f():\n    return 1 if chosen == mode.FAST else 2"
    assert polymlir.jit(define(source, mode=mode, chosen=mode.EXACT))() == 2


def test_edited_defaults_and_builtins_are_seen(monkeypatch):
    helper = define("def f(*, k=1):\n    return k")
    pair = collections.namedtuple("Pair", "x y", defaults=[10])
    monkeypatch.setattr(builtins, "extra", 100, raising=False)
    source = "def f():\n    return helper() + pair(0).y + extra"
    function = polymlir.jit(define(source, helper=helper, pair=pair))
    assert function() == 111
    helper.__kwdefaults__["k"] = 2
    assert function() == 112
    pair.__new__.__defaults__ = (20,)
    assert function() == 122
    monkeypatch.setattr(builtins, "extra", 200)
    assert function() == 222
