"""Builds a batch of programs with and without the optimiser, and compares them."""

import itertools
import re
import tempfile
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from . import toolchain
from .configurations import Configuration
from .execute import execute
from .toolchain import LOWER, ToolFailure

# What the output of the optimiser holds when each of these has fired.
EVIDENCE = {
    "vectors": r"vector\.(masked)?load",
    "masks": r"vector\.masked",
    "gathers": r"vector\.(gather|scatter)",
    "shuffles": r"vector\.(shuffle|transpose)",
    "threads": r"omp\.parallel",
}
# What the remark on a nest says when each of these has.
REMARKED = {
    "scalars mapped": "kept a scalar in the array",
    "fused": "[Fused]",
    "tiled": "[Tiled]",
    "interchanged": "[Interchanged]",
    "skewed": "[Skewed]",
    "packed": "[Packed]",
    "split": "[DomainSplit]",
    "windows": "unrolled a sliding window",
    "gathered": "gathered the updates",
    "narrowed": "computed in",
    "collapsed": "loops collapsed",
    "not optimised": "remark: not optimised",
}


@dataclass(frozen=True)
class Failure:
    function: object
    signature: str  # the same for failures that probably have one cause
    detail: str
    call: int | None = None  # None if the program did not compile


def module_of(functions):
    return "".join(function.named(symbol) for symbol, function in functions.items())


def raised_nests(remarks, functions):
    """For each symbol, whether each of its nests was raised."""
    lengths = [function.text.count("\n") for function in functions.values()]
    ends, symbols = list(itertools.accumulate(lengths)), list(functions)
    nests = {symbol: [] for symbol in symbols}
    for line, text in re.findall(r"(?m)^<stdin>:(\d+):\d+: remark: (.*)", remarks):
        nests[symbols[bisect_right(ends, int(line) - 1)]].append(not text.startswith("not raised"))
    return nests


def is_excused(outcome, function, configuration):
    has_floats = re.search(r"f(16|32|64)", function.text)
    return outcome.problem == "wrong" and configuration.rounds_differently and has_floats


class Comparer:
    """`counts` tallies the work done, for `summary`."""

    def __init__(self, level=0, cpu_seconds=toolchain.CPU_SECONDS):
        self.level = level
        self.cpu_seconds = cpu_seconds
        self.counts = Counter()
        self.scratch = tempfile.TemporaryDirectory(prefix="loopfuzz")
        self.directory = Path(self.scratch.name)
        self.heap = toolchain.compile_heap(self.directory)
        self.reference_key = None

    def tool(self, flags, text):
        flags = ["--mlir-disable-threading", "--mlir-print-op-on-diagnostic=false", *flags]
        return toolchain.polymlir_opt(flags, text, cpu_seconds=self.cpu_seconds)

    def optimise(self, text, configuration):
        remarks = ""
        for flags in configuration.stages:
            text, messages = self.tool(flags, text)
            remarks += messages
        return text, remarks

    def build(self, name, flags, text):
        lowered, library = self.directory / f"{name}.mlirbc", self.directory / f"{name}.so"
        self.tool([*flags, LOWER, "--emit-bytecode", "-o", lowered], text)
        toolchain.build_library(lowered, library, self.heap, self.level)
        return library

    def build_reference(self, text, configuration):
        key = (text, configuration.reference, self.level)
        if key != self.reference_key:
            self.reference_key = None
            self.reference = self.build("reference", configuration.reference, text)
            self.reference_key = key
        return self.reference

    def test(self, functions, configuration):
        """Returns the failures among `functions`."""
        functions = {f"p{number}": function for number, function in enumerate(functions)}
        text = module_of(functions)
        try:
            optimised, remarks = self.optimise(text, configuration)
            subject = self.build("subject", [], optimised)
            reference = self.build_reference(text, configuration)
        except ToolFailure as failure:
            return self.isolate(list(functions.values()), configuration, failure)
        outcomes = execute(reference, subject, functions)
        self.counts.update({name: remarks.count(text) for name, text in REMARKED.items()})
        self.count(optimised, raised_nests(remarks, functions), outcomes)
        failures = [
            Failure(functions[symbol], outcome.problem, outcome.detail, outcome.call)
            for symbol, outcome in outcomes.items()
            if outcome.problem and not is_excused(outcome, functions[symbol], configuration)
        ]
        ours = [failure for failure in failures if not self.fails_upstream(failure, configuration)]
        self.counts["upstream"] += len(failures) - len(ours)
        return ours

    def fails_upstream(self, failure, configuration):
        """Whether MLIR's own passes break the program, as by hoisting a remainder by zero."""
        if not configuration.upstream:
            return False
        alone = Comparer(self.level).test(
            [failure.function], Configuration((configuration.upstream,))
        )
        return any(other.signature == failure.signature for other in alone)

    def isolate(self, functions, configuration, failure):
        if len(functions) == 1:
            self.counts["comparisons"] += 1
            return [Failure(functions[0], failure.signature, str(failure))]
        halves = functions[: len(functions) // 2], functions[len(functions) // 2 :]
        return [failure for half in halves for failure in self.test(half, configuration)]

    def count(self, optimised, nests, outcomes):
        counts = self.counts
        counts["comparisons"] += len(outcomes)
        for raised in filter(None, nests.values()):
            counts.update(nests=len(raised), raised_nests=sum(raised))
            counts.update(reported=1, raised_programs=int(all(raised)))
        for outcome in outcomes.values():
            for (branch, overlap), calls in outcome.branches.items():
                counts[f"{branch} branch" + " with overlap" * overlap] += calls
        for body in optimised.split("func.func @")[1:]:
            counts.update(name for name, pattern in EVIDENCE.items() if re.search(pattern, body))


def summary(counts):
    def share(part, whole):
        return f"{counts[part]} of {counts[whole]} ({counts[part] / max(1, counts[whole]):.1%})"

    def branches(suffix):
        return ", ".join(f"{b} {counts[f'{b} branch{suffix}']}" for b in ("optimised", "original"))

    return "\n".join(
        [
            f"{counts['programs']} programs, {counts['comparisons']} comparisons, "
            f"{counts['failures']} failures, {counts['upstream']} broken by MLIR's own passes",
            f"nests raised: {share('raised_nests', 'nests')}",
            "nests: " + ", ".join(f"{name} {counts[name]}" for name in REMARKED),
            f"programs with every nest raised: {share('raised_programs', 'reported')}",
            f"calls that took each branch of a guard: {branches('')}",
            f"and of those that may overlap: {branches(' with overlap')}",
            "outputs with " + ", ".join(f"{name} {counts[name]}" for name in EVIDENCE),
        ]
    )
