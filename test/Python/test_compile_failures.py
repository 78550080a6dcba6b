"""Under `polymlir.compile`, invalid divisors, steps and sizes raise exceptions."""

import ctypes

import numpy as np
import pytest

from mlir_source import compile_function

MINIMUM = -(2**63)
SIGNED = ["divsi", "remsi", "ceildivsi", "floordivsi"]
UNSIGNED = ["divui", "remui", "ceildivui"]
DIVISIONS = [
    *(f"arith.{name} %x, %y : index" for name in SIGNED + UNSIGNED),
    *(f"index.{name[:-1]} %x, %y" for name in SIGNED + UNSIGNED),
    *(
        f"affine.apply affine_map<()[x, y] -> (x {name} y)>()[%x, %y]"
        for name in ("mod", "floordiv", "ceildiv")
    ),
]


@pytest.mark.parametrize("division", DIVISIONS)
def test_zero_divisor_raises(division):
    divide = compile_function(
        "(%x: index, %y: index) -> index", f"%z = {division}\n return %z : index"
    )
    assert divide(12, 4) == (0 if "rem" in division or "mod" in division else 3)
    with pytest.raises(ZeroDivisionError):
        divide(12, 0)
    if division.split()[0].endswith(("si", "s")):
        with pytest.raises(OverflowError):
            divide(MINIMUM, -1)


def test_zero_basis_of_delinearize_index_raises():
    split = compile_function(
        "(%x: index, %rows: index, %columns: index) -> index",
        """%i, %j = affine.delinearize_index %x into (%rows, %columns) : index, index
        return %j : index""",
    )
    assert split(7, 2, 5) == 2
    with pytest.raises(ZeroDivisionError):
        split(7, 2, 0)


def test_zero_lane_of_vector_divisor_raises():
    divide = compile_function(
        "(%a: !v)",
        """%x = vector.load %a[%c0] : !v, vector<4xi64>
        %y = arith.remsi %x, %x : vector<4xi64>""",
    )
    divide(np.array([1, -1, 3, 4]))
    with pytest.raises(ZeroDivisionError):
        divide(np.array([1, 2, 0, 4]))


#: Each sets a[i, j] to a[i, j] / divisors[i, j], for rows of equal divisors.
DIVISORS = {
    "element": "%y = affine.load %divisors[%i, %j] : !m",
    "row": "%y = affine.load %divisors[%i, 0] : !m",
    "invariant": "%y = affine.load %divisors[7, 0] : !m",
    "callee": "%d = affine.load %divisors[%i, %j] : !m\n %y = func.call @check(%d) : (i64) -> i64",
    "stored": """%d = affine.load %divisors[%i, %j] : !m
        affine.store %d, %a[%i, %j] : !m
        %y = affine.load %a[%i, %j] : !m""",
}
CALLEE = """func.func private @check(%d: i64) -> i64 {
  %result = affine.for %k = 0 to 1 iter_args(%x = %d) -> i64 {
    %square = arith.muli %x, %x : i64
    %same = arith.divsi %square, %x : i64
    affine.yield %same : i64
  }
  return %result : i64
}"""


@pytest.mark.parametrize("name", DIVISORS)
def test_divisor_from_data_is_checked_in_loops(name):
    divide = compile_function(
        "(%a: !m, %divisors: !m, %n: index)",
        f"""affine.for %i = 0 to %n {{ affine.for %j = 0 to %n {{
          %x = affine.load %a[%i, %j] : !m
          {DIVISORS[name]}
          %z = arith.divsi %x, %y : i64
          affine.store %z, %a[%i, %j] : !m }} }}""",
        CALLEE,
        force=True,
    )
    for divisor in (3, -1):
        a, divisors = np.full((40, 40), 12), np.full((40, 40), divisor)
        divide(a, divisors, 40)
        assert (a == 12 // divisor).all()
    with pytest.raises(OverflowError):
        divide(np.full((40, 40), MINIMUM), divisors, 40)
    divisors[7] = 0
    divide(a, divisors, 0)
    with pytest.raises(ZeroDivisionError):
        divide(a, divisors, 40)


def test_guarded_division_raises_only_where_it_runs():
    divide = compile_function(
        "(%a: !v, %y: i64, %n: index)",
        """affine.for %i = 0 to %n {
          %x = affine.load %a[%i] : !v
          %is_positive = arith.cmpi sgt, %x, %zero : i64
          scf.if %is_positive {
            %z = arith.divui %x, %y : i64
            memref.store %z, %a[%i] : !v } }""",
    )
    divide(np.zeros(300, np.int64), 0, 300)
    with pytest.raises(ZeroDivisionError):
        divide(np.arange(300), 0, 300)


@pytest.mark.parametrize(
    "loop",
    [
        "scf.for %i = %c0 to %c2 step %step",
        "scf.parallel (%i) = (%c0) to (%c2) step (%step)",
        "scf.forall (%i) = (0) to (2) step (%step)",
    ],
)
def test_step_that_is_not_positive_raises(loop):
    fill = compile_function("(%a: !v, %step: index)", loop + "{ memref.store %one, %a[%i] : !v }")
    a = np.zeros(2, np.int64)
    for step in (0, -1):
        with pytest.raises(ValueError, match=f"step of a loop is {step}"):
            fill(a, step)
    fill(a, 2)
    assert a.tolist() == [1, 0]


@pytest.mark.parametrize(
    "allocation",
    [
        "%t = memref.alloc(%n) : !v",
        "%t = memref.alloca(%n) : !v",
        "%old = memref.alloc(%c1) : !v\n %t = memref.realloc %old(%n) : !v to !v",
    ],
)
def test_invalid_allocation_size_raises(allocation):
    # Indices from arguments keep LLVM from removing the allocation.
    store = compile_function(
        "(%n: index, %i: index, %j: index) -> i64",
        f"""{allocation}
        memref.store %one, %t[%i] : !v
        memref.store %zero, %t[%j] : !v
        %x = memref.load %t[%i] : !v
        return %x : i64""",
    )
    with pytest.raises(ValueError, match="size -1 of an allocation is negative"):
        store(-1, 0, 1)
    for size in (2**50, 2**61, 2**63 - 1):
        with pytest.raises(MemoryError):
            store(size, 0, 1)
    assert store(5, 0, 1) == 1


def test_overflowing_product_of_sizes_raises_memory_error():
    create = compile_function(
        "(%m: index, %n: index) -> !m", "%t = memref.alloc(%m, %n) : !m\n return %t : !m"
    )
    with pytest.raises(MemoryError):
        create(2**32, 2**32)
    assert create(0, 2**32).shape == (0, 2**32)


def test_unbounded_recursion_raises_recursion_error():
    descend = compile_function(
        "(%depth: i64) -> i64",
        """%is_last = arith.cmpi eq, %depth, %zero : i64
        %result = scf.if %is_last -> i64 { scf.yield %one : i64 } else {
          %next = arith.subi %depth, %one : i64
          %inner = func.call @f(%next) : (i64) -> i64
          %difference = arith.subi %depth, %inner : i64
          scf.yield %difference : i64 }
        return %result : i64""",
    )
    with pytest.raises(RecursionError):
        descend(10**9)
    assert descend(2) == 2


class MallocInfo(ctypes.Structure):
    _fields_ = [("fields", ctypes.c_size_t * 10)]


def get_allocated_bytes():
    """Returns `hblkhd + uordblks` of glibc's `mallinfo2`."""
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = MallocInfo
    fields = mallinfo().fields
    return fields[4] + fields[7]


@pytest.mark.parametrize(
    ("opening", "closing"), [("", ""), ("omp.parallel {", "omp.terminator }")], ids=["", "team"]
)
def test_failed_call_frees_its_buffers(opening, closing):
    fail = compile_function(
        "(%n: index, %i: index, %j: index)",
        f"""{opening}
        %t = memref.alloc(%n) : !v
        memref.store %one, %t[%i] : !v
        %x = memref.load %t[%j] : !v
        %is_one = arith.cmpi eq, %x, %one : i64
        cf.assert %is_one, "another element"
        memref.dealloc %t : !v
        {closing}""",
    )
    fail(1 << 17, 0, 0)
    before = get_allocated_bytes()
    for _ in range(50):
        with pytest.raises(IndexError):
            fail(1 << 17, 0, -1)
    assert get_allocated_bytes() - before < 10 << 20


def test_failed_call_keeps_buffer_stored_in_global():
    remember = compile_function(
        "(%is_first: i1) -> i64",
        """%cell = memref.get_global @cell : memref<!v>
        scf.if %is_first {
          %t = memref.alloc(%c2) : !v
          memref.store %one, %t[%c0] : !v
          memref.store %t, %cell[] : memref<!v>
          %false = arith.constant false
          cf.assert %false, "after the store" }
        %kept = memref.load %cell[] : memref<!v>
        %x = memref.load %kept[%c0] : !v
        return %x : i64""",
        'memref.global "private" @cell : memref<!v> = uninitialized',
    )
    with pytest.raises(AssertionError):
        remember(True)
    assert remember(False) == 1
