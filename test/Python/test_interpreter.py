"""The interpreter survives signals, small stacks, unsupported CPUs and daemon threads at exit."""

import _thread
import contextlib
import os
import signal
import threading
import warnings
from pathlib import Path

import numpy as np
import pytest

import polymlir
from mlir_source import compile_function, run_script
from polymlir import _compiler


@contextlib.contextmanager
def interrupt_soon(handler=signal.default_int_handler, send=signal.raise_signal):
    """Sends SIGINT from another thread, 50 ms after the block begins."""
    previous = signal.signal(signal.SIGINT, handler)
    timer = threading.Timer(0.05, send, [signal.SIGINT])
    timer.start()
    try:
        yield
    finally:
        timer.join()
        signal.signal(signal.SIGINT, previous)


def negate_until_zero(a, n):
    while a[0] != 0 and n:
        a[0] = -a[0]


def iterate_scalar(a, n):
    x = a[0]
    for _ in range(n):
        x = x * 0.5 + 1
    a[0] = x


def sweep_array(a, n):
    for _ in range(n):
        for i in range(len(a)):
            a[i] = a[i] * 0.5 + 1


def iterate_elements(a, n):
    for i in range(len(a)):
        for _ in range(n):
            a[i] = np.sin(a[i])


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize(
    "function", [negate_until_zero, iterate_scalar, sweep_array, iterate_elements]
)
def test_sigint_interrupts_kernel_and_leaves_it_usable(function, force):
    jitted = polymlir.jit(force=force)(function)
    count = 0 if function is negate_until_zero else 3
    actual, expected = np.ones(1000), np.ones(1000)
    jitted(actual, count)
    with pytest.raises(KeyboardInterrupt), interrupt_soon():
        while True:
            jitted(np.ones(1000), 2**31 - 1)
    jitted(actual, count)
    function(expected, 2 * count)
    np.testing.assert_allclose(actual, expected)


def test_endless_loop_without_effects_runs_until_interrupted():
    @polymlir.jit
    def wait_while(flag):
        while flag:
            pass

    wait_while(False)
    with pytest.raises(KeyboardInterrupt), interrupt_soon():
        wait_while(True)
        # If the call returned, the signal must not raise here instead.
        signal.signal(signal.SIGINT, signal.SIG_IGN)


#: Spins until a[0] is zero.
SPIN = """scf.while : () -> () {
  %x = memref.atomic_rmw addi %zero, %a[%c0] : (i64, !v) -> i64
  %is_set = arith.cmpi ne, %x, %zero : i64
  scf.condition(%is_set)
} do { scf.yield }"""
#: Only thread 1 spins, so that the main thread waits for it.
SPIN_IN_WORKER = f"""%two = arith.constant 2 : i32
%worker = arith.constant 1 : i32
omp.parallel num_threads(%two : i32) {{
  omp.masked filter(%worker : i32) {{ {SPIN}\n omp.terminator }}
  BARRIER
  omp.terminator }}"""
SPINS = {
    "serial": SPIN,
    "join": SPIN_IN_WORKER.replace("BARRIER", ""),
    "barrier": SPIN_IN_WORKER.replace("BARRIER", "omp.barrier"),
}


@pytest.mark.parametrize("send", [signal.raise_signal, _thread.interrupt_main])
@pytest.mark.parametrize("name", SPINS)
def test_sigint_interrupts_compiled_module(name, send):
    spin = compile_function("(%a: !v)", SPINS[name])
    with pytest.raises(KeyboardInterrupt), interrupt_soon(send=send):
        spin(np.ones(1, np.int64))
    spin(np.zeros(1, np.int64))


@pytest.mark.parametrize("name", SPINS)
def test_handler_that_returns_lets_call_finish(name):
    spin = compile_function("(%a: !v)", SPINS[name] + "\n memref.store %one, %a[%c1] : !v")
    a = np.array([1, 0])

    def stop(*_):
        spin(np.array([0, 0]))
        a[0] = 0

    with interrupt_soon(stop):
        spin(a)
    assert a.tolist() == [0, 1]


def test_ignored_sigint_does_not_end_call():
    spin, a = compile_function("(%a: !v)", SPIN), np.ones(1, np.int64)
    threading.Timer(0.3, a.fill, [0]).start()
    with interrupt_soon(signal.SIG_IGN):
        spin(a)
    assert a[0] == 0


def test_polls_preserve_values_in_registers():
    @polymlir.jit(parallel=False)
    def update_triangle(a, c):
        for i in range(len(c)):
            for j in range(i + 1):
                for k in range(a.shape[1]):
                    c[i, j] += a[i, k] * a[j, k]

    a = np.random.default_rng(0).integers(-4, 5, (75, 60)).astype(float)
    update_triangle(a, np.zeros((75, 75)))
    wait = compile_function(
        "(%descriptor: i32)",
        """%byte = llvm.alloca %one x i8 : (i64) -> !llvm.ptr
        %count = func.call @read(%descriptor, %byte, %one) : (i32, !llvm.ptr, i64) -> i64""",
        "func.func private @read(i32, !llvm.ptr, i64) -> i64",
    )
    reader, writer = os.pipe()
    c = np.zeros((75, 75))
    # The request stays pending while the main thread is blocked, so every safepoint polls.
    threading.Timer(0.3, lambda: (update_triangle(a, c), os.close(writer))).start()
    wait(reader)
    os.close(reader)
    assert (c == np.tril(a @ a.T)).all()


def test_sigint_interrupts_forked_child(tmp_path):
    source = f"""
import os, signal
spin = compile_function("(%a: !v)", {SPINS["join"]!r})
spin(np.zeros(1, np.int64))
if child := os.fork():
    assert os.waitpid(child, 0)[1] == 0
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.05)
try:
    spin(np.ones(1, np.int64))
except KeyboardInterrupt:
    pass"""
    run_script(tmp_path, source)


MATMUL = Path(__file__).parents[2] / "examples" / "matmul" / "matmul.mlir"
#: Defines `text`, a module whose optimisation takes many seconds.
LARGE_MODULE = f"""
text = open({str(MATMUL)!r}).read()
text = "".join(text.replace("@matmul", f"@matmul{{n}}") for n in range(1000))
"""


def test_sigint_interrupts_compilation(tmp_path):
    source = f"""{LARGE_MODULE}
import signal
program = polymlir._compiler.Program(text.encode(), "large")
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.05)
try:
    program.run("polymlir-optimize")
except KeyboardInterrupt:
    pass
try:
    program.native.print(False)
except RuntimeError as error:
    print(error)
print(compile_function("() -> i64", "return %one : i64")())"""
    assert run_script(tmp_path, source) == "the compilation was interrupted\n1\n"


@pytest.mark.parametrize(
    "work",
    [
        "spin(np.zeros(1, np.int64))",
        "spin(np.ones(1, np.int64))",
        "polymlir.parse('module {}').optimize()",
        "polymlir.compile(text)",
    ],
    ids=["short calls", "endless call", "short compilations", "long compilation"],
)
def test_daemon_thread_in_native_code_does_not_affect_exit(tmp_path, work):
    source = f"""{LARGE_MODULE}
import threading, time
spin = compile_function("(%a: !v)", {SPINS["barrier"]!r})
def repeat():
    while True:
        {work}
threading.Thread(target=repeat, daemon=True).start()
time.sleep(0.2)
print("done")"""
    assert run_script(tmp_path, source) == "done\n"


def test_small_stack_suffices_to_parse_print_compile_and_run(tmp_path):
    source = """
        import threading
        from concurrent.futures import ThreadPoolExecutor

        body = '''%t = memref.alloca() : memref<100000xi64>
          scf.for %k = %c0 to %n step %c1 { memref.store %one, %t[%k] : memref<100000xi64> }
          %x = memref.load %t[%i] : memref<100000xi64>
          memref.store %x, %a[%c0] : !v'''
        nested = "scf.execute_region {" * 200 + "scf.yield }" * 200
        text = make_source(
            "(%a: !v, %n: index, %i: index)", f"{nested} omp.parallel {{ {body} omp.terminator }}"
        )

        def work():
            a = np.zeros(1, np.int64)
            polymlir.compile(str(polymlir.parse(text))).f(a, 100000, 99999)
            return a[0]

        threading.stack_size(64 << 10)
        assert ThreadPoolExecutor().submit(work).result() == 1
    """
    run_script(tmp_path, source, OMP_NUM_THREADS="2", OMP_STACKSIZE="64K")


def test_compilation_succeeds_with_little_address_space(tmp_path):
    source = f"""
import resource
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (40 << 20),) * 2)
polymlir.compile({str(MATMUL)!r}, cache=False)"""
    run_script(tmp_path, source)


def test_static_alloca_larger_than_stack_raises_memory_error():
    store = compile_function(
        "(%i: index, %j: index) -> i64",
        """%t = memref.alloca() : memref<100000000000xi64>
        memref.store %one, %t[%i] : memref<100000000000xi64>
        memref.store %zero, %t[%j] : memref<100000000000xi64>
        %x = memref.load %t[%i] : memref<100000000000xi64>
        return %x : i64""",
    )
    with pytest.raises(MemoryError, match="on the stack"):
        store(0, 1)


#: A CPU, and a flag of /proc/cpuinfo that its code needs. No host has all of these flags.
CPU_FLAGS = {
    "tremont": "gfni",
    "bdver2": "tbm",
    "btver1": "sse4a",
    "skylake-avx512": "avx512f",
    "alderlake": "avx_vnni",
}


def test_cpu_with_feature_that_host_lacks_is_refused():
    flags = Path("/proc/cpuinfo").read_text().split()
    if "sse2" not in flags:
        pytest.skip("not an x86 host")
    for cpu in (cpu for cpu, flag in CPU_FLAGS.items() if flag not in flags):
        with pytest.raises(polymlir.CompileError, match=f"'{cpu}' cannot run on this CPU"):
            compile_function("()", "", cpu=cpu)
    assert compile_function("() -> i64", "return %one : i64", cpu="x86-64-v2")() == 1
    with pytest.raises(polymlir.CompileError, match="cannot run on this CPU"):
        compile_function('() attributes {passthrough = [["target-features", "+tbm,+gfni"]]}', "")


@pytest.fixture
def _optimizer_warns(monkeypatch, tmp_path):
    """Adds a warning with a note to the diagnostics of each new program."""
    monkeypatch.setenv("POLYMLIR_CACHE_DIR", str(tmp_path))
    initialize = _compiler.Program.__init__

    def initialize_with_warning(program, source, name):
        initialize(program, source, name)
        program.diagnostics += [
            polymlir.Diagnostic("warning", "over the quota", name, 3, 4),
            polymlir.Diagnostic("note", "split the nest", "", 0, 0),
        ]

    monkeypatch.setattr(_compiler.Program, "__init__", initialize_with_warning)


@pytest.mark.usefixtures("_optimizer_warns")
@pytest.mark.parametrize(
    ("compile_", "location"),
    [
        (lambda: compile_function("()", ""), "<mlir>:3:4: "),
        (lambda: polymlir.jit(iterate_scalar)(np.ones(1), 1), ""),
    ],
    ids=["compile", "jit"],
)
def test_optimizer_warning_is_emitted_once_even_on_cache_hit(compile_, location, capfd):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        compile_()
        compile_()
    expected = (polymlir.OptimizationWarning, f"{location}over the quota\nnote: split the nest")
    assert [(warning.category, str(warning.message)) for warning in caught] == [expected] * 2
    assert Path(caught[0].filename).parent == Path(__file__).parent
    assert capfd.readouterr().err == ""
