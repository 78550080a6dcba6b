"""The generator makes what it says, and refuses programs with undefined behaviour."""

import random
import re
from dataclasses import replace

import pytest

from loopfuzz.emit import Function
from loopfuzz.generate import ELEMENTS, KERNELS, dress, generate, parse
from loopfuzz.program import Array, InvalidProgram, written_program
from loopfuzz.toolchain import polymlir_opt

OPS = """
    affine.apply affine.for affine.if affine.load affine.parallel arith.divsi arith.divui
    arith.index_castui arith.minsi arith.remsi arith.trunci func.call llvm.mlir.undef math.exp
    memref.alloc memref.alloca memref.collapse_shape memref.copy memref.dim memref.expand_shape
    memref.get_global memref.reinterpret_cast memref.subview memref.transpose scf.for
    scf.forall scf.if scf.parallel scf.reduce.return scf.while
"""


def test_programs_verify_and_cover_the_ops_and_types():
    text, _ = polymlir_opt([], "".join(generate(seed).named(f"p{seed}") for seed in range(500)))
    words = set(re.findall(r"[\w.]+", text))
    assert {*OPS.split(), "unsigned", "iter_args", "strided", "llvm.noalias"} <= words
    assert [element for element in ELEMENTS if f"x{element}" not in text] == []


def test_no_kernel_is_always_refused():
    def is_accepted(kernel, seed):
        try:
            return bool(dress(parse(kernel), random.Random(seed)))
        except InvalidProgram:
            return False

    assert [k for k in KERNELS if not any(is_accepted(k, seed) for seed in range(8))] == []


def test_a_seed_fixes_the_program():
    assert generate(7).program == generate(7).program != generate(8).program


def test_arrays_are_fitted_to_the_accesses():
    program = written_program("for i in scf(0, N, 2): A[i - 3, u8(i + 250)] = x[7]", {"N": 9})
    footprint = Function(program).footprint
    assert footprint.shifts == {"A": [3, 0], "x": [0]}
    assert footprint.shapes == [{"A": [9, 255], "x": [8]}]


@pytest.mark.parametrize(
    ("body", "parallel"), [("x[i] += x[i]", True), ("x[i] = x[i + 1]", False), ("x[0] = 1", False)]
)
def test_a_loop_that_would_race_is_sequential(body, parallel):
    function = Function(written_program(f"for i in parallel(0, N, 1): {body}", {"N": 4}))
    assert ("scf.parallel" in function.text) == parallel


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("for i in scf(0, N, 1): x[divs(N, i)] = 1", "division by zero"),
        ("for i in scf(0, N, N - 4): x[i] = 1", "step"),
        ("for i in scf(0, N, 1):\n row[i] = 1\n x[i] = row[N - 1 - i]", "before it is written"),
        ("if x[0] > 0: row[0] = 1\nx[0] = row[0]", "before it is written"),
        ("for i in scf(0, N, 1): s = x[i]\nreturn s", "not defined"),
    ],
)
def test_undefined_behaviour_is_refused(source, reason):
    program = written_program(source, {"N": 4})
    program = replace(program, arrays=program.arrays | {"row": Array("f64", "alloc")})
    with pytest.raises(InvalidProgram, match=reason):
        Function(program)
