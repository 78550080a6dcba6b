"""Compiled code uses one OpenMP runtime, and a failure in a team ends only the call."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import polymlir
from mlir_source import compile_function, run_script

THREAD_NUMBER = "func.func private @omp_get_thread_num() -> i32"
FOUR = "%four = arith.constant 4 : i32\n"
#: Sets a[t] to 1 for each thread number t.
MARK_THREADS = """omp.parallel {
  %number = func.call @omp_get_thread_num() : () -> i32
  %t = arith.index_cast %number : i32 to index
  memref.store %one, %a[%t] : !v
  omp.terminator }"""
COUNT_THREADS = f"""
def count_threads(**options):
    a = np.zeros(64, np.int64)
    compile_function("(%a: !v)", {MARK_THREADS!r}, {THREAD_NUMBER!r}, **options)(a)
    return a.sum()
"""


def build_library(directory, source):
    path = directory / "libother.so"
    command = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", path]
    subprocess.run(command, input=source, text=True, check=True)
    return path


def test_openmp_symbols_of_other_libraries_are_ignored(tmp_path):
    library = build_library(
        tmp_path,
        """int omp_get_thread_num(void) { return 0; }
        void __kmpc_fork_call(void) { __builtin_trap(); }
        void __kmp_fork_call(void) { __builtin_trap(); }""",
    )
    source = f"""{COUNT_THREADS}
import ctypes
ctypes.CDLL({str(library)!r}, ctypes.RTLD_GLOBAL)
assert count_threads(libraries=[{str(library)!r}]) == 3"""
    run_script(tmp_path, source, OMP_NUM_THREADS="3")


@pytest.mark.parametrize("is_first", [True, False])
def test_second_libomp_in_global_scope_stays_separate(tmp_path, is_first):
    other = shutil.copy(Path(polymlir.__file__).with_name("libomp.so.5"), tmp_path)
    source = f"""{COUNT_THREADS}
import ctypes
assert {is_first} or count_threads() == 3
other = ctypes.CDLL({str(other)!r}, ctypes.RTLD_GLOBAL)
other.omp_set_num_threads(2)
counts = []
region = ctypes.CFUNCTYPE(None)(lambda: counts.append(count_threads()))
other.__kmpc_fork_call(None, 0, region)
assert counts == [3, 3], counts"""
    run_script(tmp_path, source, OMP_NUM_THREADS="3")


def test_num_threads_applies_only_to_its_own_region(tmp_path):
    body = """%eight = arith.constant 8 : i32
    omp.parallel if(%is_parallel) num_threads(%eight : i32) {
      memref.store %one, %a[%c0] : !v
      omp.terminator }"""
    source = f"""{COUNT_THREADS}
request = compile_function("(%a: !v, %is_parallel: i1)", {body!r})
for is_parallel in (False, True):
    request(np.arange(1), is_parallel)
    assert count_threads() == 2"""
    run_script(tmp_path, source, OMP_NUM_THREADS="2")


@pytest.mark.parametrize(("headroom_mib", "thread_count"), [(1, 1), (20, 2)])
def test_team_shrinks_when_threads_cannot_be_created(tmp_path, headroom_mib, thread_count):
    source = f"""
import resource
mark = compile_function("(%a: !v)", {MARK_THREADS!r}, {THREAD_NUMBER!r})
compile_function("()", "%n = func.call @omp_get_thread_num() : () -> i32", {THREAD_NUMBER!r})()
a = np.zeros(64, np.int64)
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + ({headroom_mib} << 20), resource.RLIM_INFINITY))
mark(a)
assert {thread_count} <= a.sum() < 32, a.sum()
resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
mark(a)
assert a.sum() == 32"""
    run_script(tmp_path, source, OMP_NUM_THREADS="32", OMP_STACKSIZE="8M")


#: Adds 1 to a[i] for each i below 100, and checks a[i] first.
UPDATE = """%x = memref.load %a[%i] : !v
  func.call @require_natural(%x) : (i64) -> ()
  %y = arith.addi %x, %one : i64
  memref.store %y, %a[%i] : !v"""
DECLARATIONS = """
omp.critical.declare @lock
func.func private @require_natural(%x: i64) {
  %zero = arith.constant 0 : i64
  %is_natural = arith.cmpi sge, %x, %zero : i64
  cf.assert %is_natural, "negative"
  return
}"""


def share(clauses, body=UPDATE):
    nest = f"omp.loop_nest (%i) : index = (%c0) to (%n) step (%c1) {{ {body}\n omp.yield }}"
    return f"omp.wsloop {clauses} {{ {nest} }}\n"


SERIAL_UPDATE = f"scf.for %i = %c0 to %n step %c1 {{ {UPDATE} }}"
#: Each updates every element once.
CONSTRUCTS = {
    "static": share(""),
    "chunked": share("schedule(static = %four : i32)"),
    "dynamic": share("schedule(dynamic = %four : i32)"),
    "guided": share("schedule(guided)"),
    "runtime": share("schedule(runtime)"),
    "critical": share("", f"omp.critical(@lock) {{ {UPDATE}\n omp.terminator }}"),
    "single": f"omp.single {{ {SERIAL_UPDATE}\n omp.terminator }}",
    "master": f"omp.master {{ {SERIAL_UPDATE}\n omp.terminator }}\n omp.barrier",
    "sections": f"""omp.sections {{
        omp.section {{ {SERIAL_UPDATE}\n omp.terminator }}
        omp.terminator }}""",
    "nested": share(
        "", f"omp.parallel {{ omp.single {{ {UPDATE}\n omp.terminator }}\n omp.terminator }}"
    ),
}


@pytest.mark.parametrize("name", CONSTRUCTS)
def test_team_is_usable_after_one_thread_fails(name):
    update = compile_function(
        "(%a: !v, %n: index, %is_parallel: i1)",
        f"""{FOUR} omp.parallel if(%is_parallel) num_threads(%four : i32) {{
          {CONSTRUCTS[name]}
          {CONSTRUCTS[name]}
          omp.terminator }}""",
        DECLARATIONS,
    )
    for index, is_parallel in [(0, True), (57, True), (99, True), (57, False)]:
        a = np.arange(100)
        a[index] = -5
        with pytest.raises(AssertionError, match="negative"):
            update(a, 100, is_parallel)
        a = np.arange(100)
        update(a, 100, is_parallel)
        assert (a == np.arange(2, 102)).all()


def test_reduction_sums_all_iterations():
    total = compile_function(
        "(%a: !v, %n: index) -> i64",
        f"""{FOUR} %sum = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
        llvm.store %zero, %sum : i64, !llvm.ptr
        omp.parallel num_threads(%four : i32) {{
          omp.wsloop reduction(@add %sum -> %partial : !llvm.ptr) {{
            omp.loop_nest (%i) : index = (%c0) to (%n) step (%c1) {{
              %x = memref.load %a[%i] : !v
              %old = llvm.load %partial : !llvm.ptr -> i64
              %new = arith.addi %old, %x : i64
              llvm.store %new, %partial : i64, !llvm.ptr
              omp.yield }} }}
          omp.terminator }}
        %result = llvm.load %sum : !llvm.ptr -> i64
        return %result : i64""",
        """omp.declare_reduction @add : i64 init { ^bb0(%x: i64):
          %zero = llvm.mlir.constant(0 : i64) : i64
          omp.yield(%zero : i64)
        } combiner { ^bb0(%x: i64, %y: i64):
          %sum = llvm.add %x, %y : i64
          omp.yield(%sum : i64) }""",
    )
    with pytest.raises(IndexError):
        total(np.arange(99), 100)
    assert total(np.arange(100), 100) == 4950


def run_in_task(body):
    return f"""{FOUR} omp.parallel num_threads(%four : i32) {{
      omp.single {{
        omp.task {{ {body}\n omp.terminator }}
        omp.terminator }}
      omp.terminator }}"""


def test_task_runs_and_accesses_outside_regions_are_checked():
    store = compile_function(
        "(%a: !v)",
        "memref.store %one, %a[%c2] : !v\n" + run_in_task("memref.store %one, %a[%c0] : !v"),
    )
    a = np.zeros(3, np.int64)
    store(a)
    assert a.tolist() == [1, 0, 1]
    with pytest.raises(IndexError):
        store(a[:2])


def test_assertion_reachable_from_task_is_compile_error():
    body = run_in_task("func.call @require_natural(%one) : (i64) -> ()")
    with pytest.raises(polymlir.CompileError, match="uses tasks"):
        compile_function("()", body, DECLARATIONS)


def test_concurrent_threaded_calls_keep_their_scratch_apart():
    @polymlir.jit
    def multiply(a, b, c):
        for p in range(a.shape[0]):
            for i in range(a.shape[1]):
                for j in range(b.shape[2]):
                    for k in range(a.shape[2]):
                        c[p, i, j] += a[p, i, k] * b[p, k, j]

    def is_correct(seed):
        a, b = np.random.default_rng(seed).integers(-4, 5, (2, 8, 90, 90)).astype(float)
        c = np.zeros_like(a)
        multiply(a, b, c)
        return (c == a @ b).all()

    assert is_correct(0)
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(is_correct, range(16)))
