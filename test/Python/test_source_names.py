"""The emitted MLIR has the Python names of loops and arrays in its locations."""

import re

import numpy as np
import pytest

import polymlir
from python_oracle import define, numbers


def emit_located_text(source, *arguments, **scope):
    """Returns the MLIR of `source`, with each location alias replaced by its definition."""
    text = polymlir.jit(define(source, **scope)).ir(*arguments).with_locations()
    aliases = dict(re.findall(r"^(#loc\d*) = loc\((.*)\)$", text, re.MULTILINE))
    text = re.sub(r"^#loc.*$", "", text, flags=re.MULTILINE)
    while "#loc" in text:
        text = re.sub(r"#loc\d*", lambda match: aliases[match[0]], text)
    return text


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("for i in range(len(a)): a[i, 0] = 1", ["i"]),
        ("for i, row in enumerate(a): row[0] = i", ["i"]),
        ("for row in a: row[:] = 1", ["row"]),
        ("for i, j in np.ndindex(a.shape): a[i, j] = 1", ["j", "i"]),
        ("for index in np.ndindex(a.shape): a[index] = 1", ["index", "index"]),
        ("for (i, j), x in np.ndenumerate(a): a[i, j] = -x", ["j", "i"]),
        ("for index, x in np.ndenumerate(a): a[index] = -x", ["index", "index"]),
        ("for é in range(len(a)): a[é, 0] = 1", [r"\C3\A9"]),
        ("a[:] = np.cumsum(a, 0)", []),
    ],
)
def test_loop_location_has_variable_name_and_file_line(statement, expected):
    text = emit_located_text(f"\n\ndef f(a):\n    {statement}", numbers(3, 4))
    assert re.findall(r'} loc\("([^"]*)"\("0":(\d+):5\)\)', text) == [(n, "4") for n in expected]


def test_array_arguments_have_parameter_and_global_names():
    source = "def f(größe, n, pair):\n    größe[n] = pair[1][0] + TABLE[0]"
    text = emit_located_text(source, numbers(3), 1, (0.5, numbers(3)), TABLE=numbers(2))
    [signature] = re.findall(r"func\.func @kernel.*", text)
    assert re.findall(r'loc\("([^"]*)"\)', signature) == [r"gr\C3\B6\C3\9Fe", "pair[1]", "TABLE"]


def test_allocation_has_name_of_first_variable():
    source = "def f(a):\n    t = np.zeros(len(a))\n    view = t[1:]\n    return view"
    text = emit_located_text(source, np.ones(3))
    assert re.findall(r'memref\.alloc\(.* loc(.*"0".*)', text) == ['("t"("0":2:9))']
