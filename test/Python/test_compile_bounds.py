"""Under `polymlir.compile`, an access out of bounds raises an error that names the argument."""

import numpy as np
import pytest

import polymlir
from mlir_source import compile_function

SIGNATURE = "(%a: !v, %b: !v, %n: index)"
COPY = "%x = memref.load %a[%i] : !v\n memref.store %x, %b[%i] : !v"
HELPERS = f"""
func.func private @copy_one(%a: !v, %b: !v, %i: index) {{
  {COPY}
  return
}}
func.func private @copy_all(%b: !v, %a: !v, %n: index) {{
  affine.for %i = 0 to %n {{ {COPY} }}
  return
}}
"""

#: Each copies a[:n] to b[:n], for an n that is a multiple of 4.
COPIES = {
    "affine": """affine.for %i = 0 to %n {
        %x = affine.load %a[%i] : !v
        affine.store %x, %b[%i] : !v }""",
    "scf": f"scf.for %i = %c0 to %n step %c1 {{ {COPY} }}",
    "parallel": f"scf.parallel (%i) = (%c0) to (%n) step (%c1) {{ {COPY} }}",
    "skipped": f"scf.for %i = %c0 to %n step %c1 {{ {COPY} }} {{polymlir.skip}}",
    "reversed": f"""affine.for %k = 0 to %n {{
        %i = affine.apply affine_map<(k)[n] -> (n - 1 - k)>(%k)[%n]
        {COPY} }}""",
    "tiled": f"""affine.for %t = 0 to %n step 16 {{
        affine.for %i = affine_map<(t) -> (t)>(%t)
            to min affine_map<(t)[n] -> (t + 16, n)>(%t)[%n] {{ {COPY} }} }}""",
    "flat": f"""%columns = arith.divui %n, %c2 : index
        affine.for %r = 0 to 2 {{ affine.for %c = 0 to %columns {{
          %i = affine.apply affine_map<(r, c)[m] -> (r * m + c)>(%r, %c)[%columns]
          {COPY} }} }}""",
    "periodic": f"""affine.for %k = 0 to %n {{
        %i = affine.apply affine_map<(k)[n] -> ((k + 1) mod n)>(%k)[%n]
        {COPY} }}""",
    "nonaffine": f"""scf.for %k = %c0 to %n step %c1 {{
        %i = arith.xori %k, %c1 : index
        {COPY} }}""",
    "carried": f"""scf.for %k = %c0 to %n step %c1 iter_args(%i = %c0) -> index {{
        {COPY}
        %next = arith.addi %i, %c1 : index
        scf.yield %next : index }}""",
    "while": f"""scf.while (%i = %c0) : (index) -> index {{
        %more = arith.cmpi ne, %i, %n : index
        scf.condition(%more) %i : index
      }} do {{ ^bb0(%i: index):
        {COPY}
        %next = arith.addi %i, %c1 : index
        scf.yield %next : index }}""",
    "inlined callee": """affine.for %i = 0 to %n {
        func.call @copy_one(%a, %b, %i) : (!v, !v, index) -> () }""",
    "callee with a loop": "func.call @copy_all(%b, %a, %n) : (!v, !v, index) -> ()",
    "subviews": """%p = memref.subview %a[0] [%n] [1] : !v to memref<?xi64, strided<[1]>>
        %q = memref.subview %b[0] [%n] [1] : !v to memref<?xi64, strided<[1]>>
        memref.copy %p, %q : memref<?xi64, strided<[1]>> to memref<?xi64, strided<[1]>>""",
    "varying subviews": """affine.for %t = 0 to %n step 4 {
        %p = memref.subview %a[%t] [4] [1] : !v to memref<4xi64, strided<[1], offset: ?>>
        %q = memref.subview %b[%t] [4] [1] : !v to memref<4xi64, strided<[1], offset: ?>>
        affine.for %i = 0 to 4 {
          %x = affine.load %p[%i] : memref<4xi64, strided<[1], offset: ?>>
          affine.store %x, %q[%i] : memref<4xi64, strided<[1], offset: ?>> } }""",
    "reinterpreted": """
        %p = memref.reinterpret_cast %a to offset: [0], sizes: [%n], strides: [1] : !v to !v
        %q = memref.reinterpret_cast %b to offset: [0], sizes: [%n], strides: [1] : !v to !v
        affine.for %i = 0 to %n {
          %x = affine.load %p[%i] : !v
          affine.store %x, %q[%i] : !v }""",
    "vectors": """affine.for %i = 0 to %n step 4 {
        %x = vector.load %a[%i] : !v, vector<4xi64>
        vector.store %x, %b[%i] : !v, vector<4xi64> }""",
    "transfers": """affine.for %i = 0 to %n step 4 {
        %x = vector.transfer_read %a[%i], %zero {in_bounds = [true]} : !v, vector<4xi64>
        vector.transfer_write %x, %b[%i] {in_bounds = [true]} : vector<4xi64>, !v }""",
    "masked": """affine.for %i = 0 to %n step 16 {
        %rest = arith.subi %n, %i : index
        %mask = vector.create_mask %rest : vector<16xi1>
        %lanes = vector.step : vector<16xindex>
        %zeros = arith.constant dense<0> : vector<16xi64>
        %x = vector.gather %a[%i] [%lanes], %mask, %zeros
            : !v, vector<16xindex>, vector<16xi1>, vector<16xi64> into vector<16xi64>
        vector.maskedstore %b[%i], %mask, %x : !v, vector<16xi1>, vector<16xi64> }""",
    "openmp": f"""omp.parallel {{
        omp.wsloop {{ omp.loop_nest (%i) : index = (%c0) to (%n) step (%c1) {{
          {COPY}
          omp.yield }} }}
        omp.terminator }}""",
}


@pytest.mark.parametrize("name", COPIES)
def test_short_array_raises_index_error_naming_it(name):
    copy = compile_function(SIGNATURE, COPIES[name], HELPERS, force=True)
    source, target = np.arange(1, 201), np.zeros(201, np.int64)
    with pytest.raises(IndexError, match=r"argument 1 \(%a\) of f"):
        copy(source[:199], target, 200)
    with pytest.raises(IndexError, match=r"argument 2 \(%b\) of f"):
        copy(source, target[:199], 200)
    assert not target[199:].any()
    copy(source[:0], target[:0], 0)
    copy(source, target[:200], 200)
    assert target.tolist() == [*source, 0]


@pytest.mark.parametrize("name", ["affine", "scf", "tiled", "periodic"])
def test_huge_trip_count_raises_index_error(name):
    with pytest.raises(IndexError):
        compile_function(SIGNATURE, COPIES[name])(np.arange(4), np.arange(4), 2**62)


@pytest.mark.parametrize("index", [-1, 3, 2**63 - 1])
def test_access_outside_loops_reports_index_and_size(index):
    load = compile_function("(%a: !m, %i: index)", "%x = memref.load %a[%c0, %i] : !m")
    message = rf"index {index} .* dimension 1 of argument 1 \(%a\) of f, whose size is 3, at <mlir>"
    with pytest.raises(IndexError, match=message):
        load(np.zeros((2, 3), np.int64), index)


def test_copy_of_unequal_sizes_raises_value_error():
    copy = compile_function("(%a: !v, %b: !v)", "memref.copy %a, %b : !v to !v")
    with pytest.raises(ValueError, match=r"argument 2 \(%b\) of f has size 2, .* requires 3"):
        copy(np.arange(3), np.arange(2))


@pytest.mark.parametrize(
    "view",
    [
        "memref.cast %a : !v to memref<6xi64>",
        "memref.expand_shape %a [[0, 1]] output_shape [%c2, 3] : !v into memref<?x3xi64>",
    ],
)
def test_view_larger_than_its_source_raises(view):
    function = compile_function("(%a: !v)", f"%view = {view}")
    function(np.arange(6))
    with pytest.raises((IndexError, ValueError), match=r"argument 1 \(%a\)"):
        function(np.arange(5))


@pytest.mark.parametrize(
    "view",
    [
        "memref.cast %a : !t to memref<?x?xi64, strided<[3, 1], offset: ?>>",
        "memref.collapse_shape %a [[0, 1]] : !t into !s",
    ],
)
def test_view_that_needs_other_strides_raises_value_error(view):
    alias = "!t = memref<?x?xi64, strided<[?, ?], offset: ?>>"
    function = compile_function("(%a: !t)", f"%view = {view}", alias)
    function(np.zeros((2, 3), np.int64))
    with pytest.raises(ValueError, match=r"strides of argument 1 \(%a\)"):
        function(np.broadcast_to(np.arange(3), (2, 3)))


@pytest.mark.parametrize(
    "use", ["memref.store %one, %view[%c2] : !s", "memref.copy %view, %view : !s to !s"]
)
def test_use_of_view_with_negative_size_raises(use):
    function = compile_function(
        "(%a: !v, %n: index)", f"%view = memref.subview %a[%c0] [%n] [%c1] : !v to !s\n{use}"
    )
    with pytest.raises((IndexError, ValueError), match="%a"):
        function(np.arange(2), -1)


def test_access_beyond_subview_raises_although_source_is_longer():
    copy = compile_function(
        "(%a: !v, %n: index)",
        """%view = memref.subview %a[%c1] [%c2] [%c1] : !v to !s
        affine.for %i = 0 to %n {
          %x = affine.load %a[%i] : !v
          affine.store %x, %view[%i] : !s }""",
    )
    a = np.arange(1, 6)
    copy(a, 2)
    assert a.tolist() == [1, 1, 1, 4, 5]
    with pytest.raises(IndexError, match=r"index 2 .*%a"):
        copy(a, 3)


def test_short_last_row_of_reinterpreted_view_is_accepted():
    fill = compile_function(
        "(%a: !v, %columns: index)",
        """%view = memref.reinterpret_cast %a to offset: [0], sizes: [2, 4], strides: [4, 1]
            : !v to memref<2x4xi64>
        affine.for %i = 0 to 2 { affine.for %j = 0 to %columns {
          affine.store %one, %view[%i, %j] : memref<2x4xi64> } }""",
    )
    a = np.zeros(6, np.int64)
    fill(a, 2)
    assert a.tolist() == [1, 1, 0, 0, 1, 1]
    with pytest.raises(IndexError, match=r"offset 6 .* argument 1"):
        fill(a, 3)


def test_temporary_and_its_loop_bound_are_checked():
    fill = compile_function(
        "(%size: index, %n: index)",
        """%t = memref.alloc(%size) : !v
        affine.for %i = 0 to %n { affine.store %one, %t[%i] : !v }""",
    )
    fill(5, 5)
    with pytest.raises(IndexError, match="a buffer in f"):
        fill(5, 6)


def test_access_under_false_condition_is_accepted():
    shift = compile_function(
        "(%a: !v, %b: !v, %n: index)",
        """affine.for %i = 0 to %n {
          affine.if affine_set<(i) : (i - 1 >= 0)>(%i) {
            %x = affine.load %a[%i - 1] : !v
            %is_positive = arith.cmpi sgt, %x, %zero : i64
            scf.if %is_positive { memref.store %x, %b[%i] : !v } } }""",
    )
    b = np.zeros(3, np.int64)
    shift(np.array([1, 2, 0, 0]), b, 5)
    assert b.tolist() == [0, 1, 2]
    with pytest.raises(IndexError, match=r"index 4 .*%b"):
        shift(np.array([1, 2, 0, 7]), b, 5)


GATHER = """scf.for %i = %c0 to %n step %c1 {
  %k = memref.load %indices[%i] : !v
  %j = arith.index_cast %k : i64 to index
  %x = memref.load %table[%j] : !v
  memref.store %x, %result[%i] : !v
}"""
INCREMENT = """scf.for %i = %c0 to %n step %c1 {
  %k = memref.load %indices[%i] : !v
  %next = arith.addi %k, %one : i64
  memref.store %next, %indices[%i] : !v
}"""
GATHER_SIGNATURE = "(%table: !v, %indices: !v, %result: !v, %n: index)"


@pytest.mark.parametrize("increment", [0, 1])
@pytest.mark.parametrize("invalid", [-1, 10])
def test_index_from_data_is_checked_in_optimised_loop(increment, invalid, capsys):
    gather = compile_function(
        GATHER_SIGNATURE, INCREMENT * increment + GATHER, force=True, report=True
    )
    assert "not raised" not in capsys.readouterr().err
    table, indices, result = np.arange(10) ** 2, np.arange(500) % 10, np.zeros(500, np.int64)
    gather(table, indices - increment, result, 500)
    assert (result == table[indices]).all()
    indices[333] = invalid
    with pytest.raises(IndexError, match=rf"index {invalid} .*%table"):
        gather(table, indices - increment, result, 500)


def test_index_overwritten_through_alias_is_checked():
    gather = compile_function(GATHER_SIGNATURE, GATHER)
    shared = np.zeros(301, np.int64)
    with pytest.raises(IndexError, match=r"index 99 .*%table"):
        gather(np.array([99]), shared[:300], shared[1:], 300)
    shared[:] = [0, *[99] * 300]
    gather(np.array([0]), shared[:300], shared[1:], 300)
    assert not shared.any()


def test_loop_bound_from_memory_is_checked():
    fill = compile_function(
        "(%a: !v, %counts: !v)",
        """scf.for %t = %c0 to %c2 step %c1 {
          %count = memref.load %counts[%c1] : !v
          %n = arith.index_cast %count : i64 to index
          scf.for %i = %c0 to %n step %c1 { memref.store %one, %a[%i] : !v } }""",
    )
    fill(np.arange(3), np.array([9, 3]))
    with pytest.raises(IndexError, match="%a"):
        fill(np.arange(3), np.array([0, 4]))
    with pytest.raises(IndexError, match="%counts"):
        fill(np.arange(3), np.array([0]))


def test_optimised_module_compiles_and_runs():
    def multiply(a, b, c):
        for i in range(a.shape[0]):
            for j in range(b.shape[1]):
                for k in range(a.shape[1]):
                    c[i, j] += a[i, k] * b[k, j]

    a, b, c = np.ones((37, 45)), np.ones((45, 51)), np.zeros((37, 51))
    optimised = polymlir.jit(multiply).ir(a, b, c).optimize()
    polymlir.compile(optimised).kernel(a, b, c)
    assert (c == 45).all()


DESCRIPTOR = "!llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>"


@pytest.mark.parametrize(
    "use",
    [
        f"%d = builtin.unrealized_conversion_cast %a : !v to {DESCRIPTOR}",
        "%p = memref.extract_aligned_pointer_as_index %a : !v -> index",
        "%cell = memref.alloca() : memref<!v>\n affine.store %a, %cell[] : memref<!v>",
        "%x = memref.atomic_rmw addi %one, %a[%c0] : (i64, !v) -> i64",
    ],
)
def test_escaping_argument_must_be_writable(use):
    with pytest.raises(ValueError, match="read-only"):
        compile_function("(%a: !v)", use)(np.frombuffer(bytes(8), np.int64))
