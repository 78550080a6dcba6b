"""`polymlir.compile` and `polymlir.parse`."""

import array
import pickle
from pathlib import Path

import numpy as np
import pytest

import polymlir
from python_oracle import numbers

MATMUL = Path(__file__).parents[2] / "examples" / "matmul" / "matmul.mlir"

SOURCE = """
memref.global "private" constant @primes : memref<3xi32> = dense<[2, 3, 5]>

func.func @copy(%from: memref<?x3xf32, strided<[?, ?], offset: ?>>,
                %to: memref<?x3xf32> {llvm.noalias}) {
  memref.copy %from, %to : memref<?x3xf32, strided<[?, ?], offset: ?>> to memref<?x3xf32>
  return
}
func.func @scalars(%n: index, %byte: i8, %x: f32, %z: complex<f32>, %flag: i1)
    -> (index, i8, f32, complex<f32>, i1) {
  return %n, %byte, %x, %z, %flag : index, i8, f32, complex<f32>, i1
}
func.func @arrays(%a: memref<4xi8, strided<[2], offset: 3>>)
    -> (memref<2xi8, strided<[2], offset: 7>>, memref<f64>, memref<3xi32>) {
  %tail = memref.subview %a[2] [2] [1]
      : memref<4xi8, strided<[2], offset: 3>> to memref<2xi8, strided<[2], offset: 7>>
  %cell = memref.alloc() : memref<f64>
  %half = arith.constant 0.5 : f64
  memref.store %half, %cell[] : memref<f64>
  %primes = memref.get_global @primes : memref<3xi32>
  return %tail, %cell, %primes : memref<2xi8, strided<[2], offset: 7>>, memref<f64>, memref<3xi32>
}
func.func @insist(%holds: i1, %a: memref<?xf64>) {
  cf.assert %holds, "it does not hold"
  memref.dealloc %a : memref<?xf64>
  return
}
func.func @lanes(%v: vector<4xf32>) {
  return
}
"""


@pytest.fixture(scope="module")
def module():
    return polymlir.compile(SOURCE)


class Foreign:
    def __str__(self):
        return MATMUL.read_text()


@pytest.mark.parametrize(
    "source",
    [
        MATMUL,
        str(MATMUL),
        MATMUL.read_text().replace("\n", "\r\n"),
        Foreign(),
        polymlir.parse(MATMUL),
    ],
    ids=["path", "name", "crlf", "foreign", "parsed"],
)
def test_sources(source):
    a, b, c = np.round(9 * numbers(37, 20)), np.round(9 * numbers(20, 41)), np.empty((37, 41))
    assert polymlir.compile(source).matmul(a, b, c) is None
    np.testing.assert_array_equal(c, a @ b)


def test_scalars(module):
    results = module.scalars(np.int16(-5), 255, 1, 1 - 2j, True)
    assert results == (-5, -1, 1, 1 - 2j, True)
    assert [result.dtype for result in results] == ["i8", "i1", "f4", "c8", "?"]


def test_arrays(module):
    source, target = numbers(3, 5, dtype="f4").T[::-1], np.empty((5, 3), "f4")
    source.flags.writeable = False
    module.copy(source, target)
    np.testing.assert_array_equal(target, source)

    bytes_ = np.arange(8, dtype=np.uint8)
    tail, cell, primes = module.arrays(bytes_[1::2])
    assert (tail.tolist(), cell[()], primes.tolist()) == ([5, 7], 0.5, [2, 3, 5])
    assert np.shares_memory(tail, bytes_)
    primes[0] = 0
    assert module.arrays(bytes_[1::2])[2][0] == 2


def read_only(a):
    a.flags.writeable = False
    return a


@pytest.mark.parametrize(
    ("target", "error", "message"),
    [
        (
            np.ones((2, 3)),
            TypeError,
            "wrong type: expected memref<.x3xf32>, got an array of float64",
        ),
        (1.0, TypeError, "wrong type"),
        (array.array("f", [0] * 6), TypeError, "wrong number of dimensions"),
        (np.ones((2, 4), "f4"), ValueError, "wrong shape"),
        (np.ones((3, 2), "f4").T, ValueError, "wrong strides"),
        (read_only(np.ones((2, 3), "f4")), ValueError, "read-only"),
        (None, ValueError, "llvm.noalias"),
    ],
)
def test_a_bad_array_is_named(module, target, error, message):
    source = np.ones((2, 3), "f4")
    with pytest.raises(error, match=rf"argument 2 \(%to\) of copy .*{message}"):
        module.copy(source, source if target is None else target)


def test_other_bad_calls(module):
    with pytest.raises(TypeError, match=r"argument 1 \(%n\) of scalars has the wrong type"):
        module.scalars(1.5, 0, 0, 0, True)
    with pytest.raises(OverflowError, match=r"argument 2 \(%byte\)"):
        module.scalars(0, 256, 0, 0, True)
    with pytest.raises(TypeError, match="takes 2 arguments"):
        module.copy()
    with pytest.raises(TypeError, match="vector<4xf32> has no counterpart"):
        module.lanes(0)
    with pytest.raises(AttributeError, match="no public function absent"):
        module.absent()


def test_neither_an_assertion_nor_a_deallocation_aborts(module):
    a = np.ones(3)
    module.insist(True, a)
    with pytest.raises(AssertionError, match="it does not hold"):
        module.insist(False, a)
    assert list(a) == [1, 1, 1]


def test_modules_and_functions_pickle(module):
    assert pickle.loads(pickle.dumps(module.scalars))(1, 2, 3, 4, False) == (1, 2, 3, 4, False)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (
            "func.func @f() {\n  return %x : f32\n}",
            r"(?s)<mlir>:2:10: error: use of undecl.*return %x",
        ),
        (b"func.func @f() { \xff }", "unexpected character"),
        (b"ML\xefR\x01", "error"),
        (
            "func.func private @absent()\nfunc.func @f() {\n call @absent() : () -> ()\n return\n}",
            "cannot link f.*absent",
        ),
    ],
)
def test_diagnostics_become_exceptions(source, message):
    with pytest.raises(polymlir.CompileError, match=message):
        polymlir.compile(source).f()


def test_exploring():
    ir = polymlir.parse(MATMUL)
    assert "poly.scop" in str(ir.run("convert-loops-to-poly"))
    assert "scf.for" in str(ir.run("builtin.module(func.func(lower-affine))"))
    assert "affine.for" in str(ir)
    stages = {stage.name: stage.text for stage in ir.stages()}
    assert "poly.scop" in stages["poly-schedule"]
    optimised = ir.optimize(fp="contract", cpu="haswell", report=True)
    assert [(d.severity, d.line) for d in optimised.diagnostics] == [("remark", 11)]
    assert "llvm.fma.v4f64" in optimised.llvm_ir("haswell")
    assert "vfmadd" in optimised.assembly("haswell")
    with pytest.raises(polymlir.CompileError, match="no-such-pass"):
        ir.run("no-such-pass")


def test_a_failed_allocation_raises():
    module = polymlir.compile(
        """func.func @make(%n: index) -> memref<?xf64> {
          %a = memref.alloc(%n) : memref<?xf64>
          return %a : memref<?xf64>
        }"""
    )
    with pytest.raises(MemoryError):
        module.make(2**50)
    assert module.make(3).shape == (3,)


def test_a_byte_order_mark_is_skipped_in_text_too():
    text = "\ufefffunc.func @one() -> i32 {\r\n %1 = arith.constant 1 : i32\r\n return %1 : i32 }"
    assert polymlir.compile(text).one() == polymlir.compile(text.encode()).one() == 1


def test_what_is_not_mlir_is_named():
    with pytest.raises(TypeError, match=r"not a value of type JitFunction.*f\.ir"):
        polymlir.compile(polymlir.jit(test_what_is_not_mlir_is_named))
    with pytest.raises(TypeError, match="a list of paths"):
        polymlir.compile("module {}", libraries="libm.so.6")
