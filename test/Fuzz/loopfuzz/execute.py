"""Calls two builds of the same programs on the same bytes, in a child process.

One end of each buffer touches a page that faults, and the other has a margin that is
compared with the rest. A buffer that the program never writes is read-only.
"""

import ctypes
import mmap
import os
import signal
import tempfile
import traceback
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from . import elements, placement
from .toolchain import RUNTIME

LIBC = ctypes.CDLL(None)
C_TYPES = {"f32": ctypes.c_float, "f64": ctypes.c_double}
C_TYPES |= {f"i{bits}": getattr(ctypes, f"c_int{bits}") for bits in (8, 16, 32, 64)}
C_TYPES |= {"index": ctypes.c_int64, None: None}
CPU_SECONDS = 30
DEADLOCK_SECONDS = 600


@dataclass
class Outcome:
    """`problem` is empty, wrong, leak, or a fault or hang of the reference or subject."""

    problem: str = ""
    detail: str = ""
    call: int = 0
    branches: Counter = field(default_factory=Counter)  # (branch, overlap) -> calls


class GuardedBuffer:
    def __init__(self, buffer):
        self.buffer, page, size = buffer, mmap.PAGESIZE, len(buffer.data)
        length = -(-size // page) * page
        pages = np.frombuffer(mmap.mmap(-1, length + 2 * page, mmap.MAP_PRIVATE), np.uint8)
        start = page + (length - size) * buffer.guarded_end
        self.bytes = pages[start : start + size]
        self.bytes[:] = buffer.data
        access = mmap.PROT_READ | mmap.PROT_WRITE * buffer.written
        for first, count, protection in ((0, len(pages), 0), (page, length, access)):
            LIBC.mprotect(ctypes.c_void_p(pages.ctypes.data + first), count, protection)

    def descriptor(self, name):
        origin, memref = self.buffer.arrays[name]
        pointer = self.bytes.ctypes.data + origin
        return [pointer, pointer, memref.offset, *memref.shape, *memref.strides]


def call(library, symbol, function, number, buffers):
    """Returns what was returned, and then the words of each buffer."""
    memory = [GuardedBuffer(buffer) for buffer in buffers]
    holders = {name: guarded for guarded in memory for name in guarded.buffer.arrays}
    arguments = []
    for value, meaning in function.arguments:
        if meaning[0] == "array":
            arguments += map(ctypes.c_int64, holders[meaning[1]].descriptor(meaning[1]))
        else:
            number_value = placement.scalar_argument(function, number, value.type, *meaning)
            arguments.append(C_TYPES[value.type](number_value))
    entry = getattr(library, symbol)
    entry.restype = C_TYPES[function.result]
    result = entry(*arguments)
    LIBC.fflush(None)
    return repr(result), [elements.comparable(m.buffer.element, m.bytes) for m in memory]


def describe(buffer, expected, actual):
    wrong = np.flatnonzero(expected != actual)
    byte, place = wrong[0] * expected.itemsize, f"outside {', '.join(buffer.arrays)}"
    for name, (origin, memref) in buffer.arrays.items():
        position = (byte - origin) // elements.size(memref.element) - memref.offset
        grid = np.indices(memref.shape)
        found = np.argwhere(np.tensordot(memref.strides, grid, 1) == position)
        if len(found):
            place = f"{name}{found[0].tolist()} of {list(memref.shape)}"
    bits = f"{actual[wrong[0]]:#x} for {expected[wrong[0]]:#x}"
    return f"{len(wrong)} words differ, first {place}: {bits}"


def report(text):
    os.write(1, f"{text}\n".encode())


def compare(libraries, symbol, function, number):
    buffers, results = placement.buffers(function, number), []
    # A program that needs no heap must still work when the optimiser can get none.
    full = "memref.alloc(" not in function.text and function.program.calls[number].seed % 7 == 0
    for side, library in zip(("reference", "subject"), libraries, strict=True):
        report(f"run {symbol} {number} {side}")
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        signal.setitimer(signal.ITIMER_REAL, DEADLOCK_SECONDS)
        blocks = ctypes.c_long.in_dll(library, "liveBlocks")
        blocks.value = 0
        ctypes.c_int.in_dll(library, "heapIsFull").value = full
        results.append(call(library, symbol, function, number, buffers))
        if blocks.value:
            return f"leak {blocks.value} blocks are not freed"
    (expected_result, expected), (actual_result, actual) = results
    if expected_result != actual_result:
        return f"wrong returns {actual_result} for {expected_result}"
    for buffer, *words in zip(buffers, expected, actual, strict=True):
        if not np.array_equal(*words):
            return f"wrong {describe(buffer, *words)}"
    return None


def child(paths, functions):
    for number in (signal.SIGSEGV, signal.SIGFPE, signal.SIGBUS, signal.SIGILL, signal.SIGABRT):
        signal.signal(number, signal.SIG_DFL)
    # Three threads divide few trip counts evenly.
    os.environ.update(OMP_NUM_THREADS="3", OMP_WAIT_POLICY="passive", KMP_BLOCKTIME="0")
    for path in ("libm.so.6", "libgcc_s.so.1", *RUNTIME):
        ctypes.CDLL(str(path), os.RTLD_GLOBAL)
    libraries = [ctypes.CDLL(str(path)) for path in paths]
    for symbol, function in functions.items():
        for number in range(len(function.program.calls)):
            if problem := compare(libraries, symbol, function, number):
                report(f"problem {problem}")
                break


def run_child(paths, functions):
    """Returns the lines that the child printed, and how it ended."""
    with tempfile.TemporaryFile("w+") as log:
        process = os.fork()
        if process == 0:
            try:
                os.dup2(log.fileno(), 1)
                child(paths, functions)
                os._exit(0)
            finally:
                report(traceback.format_exc())
                os._exit(1)
        status = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
        log.seek(0)
        return log.read().splitlines(), status


def execute(reference, subject, functions):
    """Returns an Outcome for each of `functions`, a dict by symbol."""
    outcomes = {}
    while pending := {s: function for s, function in functions.items() if s not in outcomes}:
        lines, status = run_child((reference, subject), pending)
        if status > 0 or not lines:
            raise RuntimeError("\n".join([f"the runner ended with {status}", *lines[-20:]]))
        for line in lines:
            match line.split():
                case ["run", symbol, number, side]:
                    outcome, seen = outcomes.setdefault(symbol, Outcome()), set()
                    outcome.call = int(number)
                case ["polymlir:", branch] if side == "subject" and branch not in seen:
                    seen.add(branch)
                    outcome.branches[
                        branch, pending[symbol].program.calls[outcome.call].overlap
                    ] += 1
                case ["problem", problem, *detail]:
                    outcome.problem, outcome.detail = problem, " ".join(detail)
        if status:
            hung = -status in (signal.SIGPROF, signal.SIGALRM)
            outcome.problem = f"{side} {'hang' if hung else 'fault'}"
            outcome.detail = signal.Signals(-status).name
    return outcomes
