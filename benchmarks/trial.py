"""Runs one contender in a process of its own, which may crash or be cut off."""

import faulthandler
import multiprocessing
import os
import resource
import signal
import time
import zlib
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np

from benchmarks.build import Build, cached_build
from benchmarks.cache import Cache, digest
from benchmarks.call import aligned_copy, bind, stopwatch_library
from benchmarks.check import CLOSE, EXACT, check
from benchmarks.contenders import OURS, stock
from benchmarks.derive.tree import written_arrays
from benchmarks.kernel import Argument, Array
from benchmarks.setting import Problem

CUT_OFF = "cut off"
#: A short kernel is repeated for this long within one trial.
TRIAL_SECONDS = 0.05


@dataclass(frozen=True)
class Outcome:
    """The least time of `runs` runs, or the time at which a run was cut off."""

    status: str
    seconds: float = 0.0
    runs: int = 0

    @property
    def is_valid(self) -> bool:
        return self.status in (EXACT, CLOSE)

    def merged(self, later: "Outcome") -> "Outcome":
        if later.status == CUT_OFF:
            return self
        if not later.is_valid:
            return later
        return Outcome(self.status, min(self.seconds, later.seconds), self.runs + later.runs)


def _enlarge_stack() -> None:
    """Polly packs matrices on the stack, and overflows the usual 8 MiB on `3mm`."""
    _, most = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (most, most))


def _in_child(work: Callable[[], Outcome], limit: float) -> Outcome:
    def main(pipe: Connection) -> None:
        faulthandler.disable()
        pipe.send(work())

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=main, args=(sender,), daemon=True)
    child.start()
    child.join()
    if child.exitcode in (-signal.SIGALRM, -signal.SIGPROF):
        return Outcome(CUT_OFF, limit)
    if child.exitcode:
        cause = signal.Signals(-child.exitcode).name if child.exitcode < 0 else "exit"
        return Outcome(f"crashed: {cause}")
    outcome: Outcome = receiver.recv()
    return outcome


class Track:
    """A problem's inputs and right results, on which contenders are run."""

    def __init__(self, problem: Problem, cache: Cache) -> None:
        self.problem, self.cache = problem, cache
        self.stopwatch = stopwatch_library(problem, cache)
        self.written = written_arrays(problem.program.body)
        self.inputs = problem.kernel.inputs(problem.sizes)
        self.arrays = {k: v for k, v in self.inputs.items() if isinstance(v, np.ndarray)}
        #: Times that were taken in this run, by `time_key`.
        self.fresh: dict[str, Outcome] = {}
        self.expected = self.arrays | self._reference_results()

    @cached_property
    def _inputs_key(self) -> str:
        boxes = (np.asarray(value) for value in self.inputs.values())
        return digest([(box.shape, zlib.crc32(box.data)) for box in boxes])

    def time_key(self, build: Build) -> str:
        return digest(self._inputs_key, build.fingerprint, build.contender.threads)

    def _working_copy(self) -> tuple[dict[str, Array], dict[str, Argument]]:
        arrays = {name: aligned_copy(array) for name, array in self.arrays.items()}
        return arrays, {**self.inputs, **arrays}

    def _reference_results(self) -> dict[str, Array]:
        """Runs stock MLIR on the static form. It is a peer, so its time is kept."""
        problem = Problem(self.problem.kernel, self.problem.sizes, is_static=True)

        def fill(directory: Path) -> None:
            build = cached_build(stock("native"), problem.sources[".mlir"], self.cache)
            stopwatch = stopwatch_library(problem, self.cache)

            def work() -> Outcome:
                arrays, arguments = self._working_copy()
                seconds = bind(problem, build, stopwatch, arguments)()
                for name in self.written:
                    np.save(directory / name, arrays[name])
                is_finite = all(np.isfinite(arrays[name]).all() for name in self.written)
                return Outcome(EXACT if is_finite else "not finite", seconds, 1)

            outcome = Outcome(build.cost.error) if build.cost.error else _in_child(work, 0)
            if not outcome.is_valid:
                raise RuntimeError(f"{problem.kernel.name}: reference: {outcome.status}")
            self.fresh[self.time_key(build)] = outcome
            self.cache.remember("time", self.time_key(build), asdict(outcome))

        key = digest(self._inputs_key, problem.sources[".mlir"])
        directory = self.cache.directory("reference", key, fill)
        return {name: np.load(directory / f"{name}.npy", mmap_mode="r") for name in self.written}

    def run(self, build: Build, limit: float, exact: bool = False) -> Outcome:
        """Times and checks `build`. A call may take `limit` seconds; 0 is no limit."""
        threads = build.contender.threads
        timer = signal.ITIMER_REAL if threads > 1 else signal.ITIMER_PROF

        def work() -> Outcome:
            if build.contender.name != OURS:
                _enlarge_stack()
            if threads > 1:
                os.environ.update(OMP_NUM_THREADS=str(threads), OMP_PROC_BIND="true")
            arrays, arguments = self._working_copy()
            call = bind(self.problem, build, self.stopwatch, arguments)
            times: list[float] = []
            end = time.monotonic() + TRIAL_SECONDS
            while True:
                signal.setitimer(timer, limit)
                times.append(call())
                signal.setitimer(timer, 0)
                if time.monotonic() > end and (len(times) > 2 or sum(times) > TRIAL_SECONDS):
                    break
                for name in self.written:
                    arrays[name][...] = self.arrays[name]
            status = check(self.problem.kernel, arrays, self.expected, exact)
            return Outcome(status, min(times), len(times))

        return _in_child(work, limit)
