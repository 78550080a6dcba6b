"""Generated functions that mix types, branches, loops and jumps."""

import textwrap

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import polymlir
from python_oracle import agree, define, numbers

LEAVES = ["x", "y", "x", "y", "a[i]", "b[i]", "b[i - 1]", "i", "0", "3", "0.0", "0.1", "n"]
SHAPES = ["{} + {}", "{} - {}", "{} * 0.5", "{} / 3", "max({}, {})", "min({}, {})", "abs({})"]
SHAPES += ["{} if b[i] > 0 else {}", "np.float32({})", "{} // 7"]

expressions = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.builds(
        lambda s, x, y: f"({s.format(x, y)})", st.sampled_from(SHAPES), inner, inner
    ),
    max_leaves=3,
)
assignments = st.builds(
    "{} {}".format, st.sampled_from(["x =", "y =", "x +=", "out[i] +="]), expressions
)


def indented(statements):
    return textwrap.indent("\n".join(statements), "    ")


def compound(inner):
    blocks = st.lists(inner, min_size=1, max_size=2).map(indented)
    tests = st.builds("{} < {}".format, expressions, expressions)
    jumps = st.sampled_from(["break", "continue", "return x"])
    return st.one_of(
        st.builds("if {}:\n{}\nelse:\n{}".format, tests, blocks, blocks),
        st.builds("if {}:\n{}".format, tests, blocks),
        st.builds("if {}:\n    {}".format, tests, jumps),
        st.builds("for _ in range(2):\n{}".format, blocks),
    )


starts = st.sampled_from(["0", "0.0", "0.1", "n", "a[0]", "b[0]"])
bodies = st.lists(st.recursive(assignments, compound, max_leaves=3), min_size=1, max_size=3)


@given(starts, starts, bodies)
def test_generated_functions(x, y, body):
    lines = [f"x, y = {x}, {y}", "for i in range(n):", indented(body), "return x, y"]
    function = polymlir.jit(define("def f(a, b, out, n):\n" + indented(lines)))
    for n in (0, 1, 2, 6):
        arrays = numbers(6, dtype="float32"), numbers(6, dtype="int32"), np.zeros(6)
        agree(function, *arrays, n)
