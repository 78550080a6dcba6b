"""The fuzzer finds faults that are planted in the `poly` IR, and shrinks what it finds."""

import re

import pytest

from loopfuzz import toolchain
from loopfuzz.configurations import GENERATE, PASSES, RAISE, Configuration
from loopfuzz.differential import Comparer
from loopfuzz.emit import Function
from loopfuzz.generate import generate
from loopfuzz.program import written_program
from loopfuzz.reproducer import reproducer
from loopfuzz.shrink import shrink


class FaultyOptimiser(Comparer):
    """Rewrites the text on its way into the tool's `stage`th run."""

    def __init__(self, stage, pattern, replacement):
        super().__init__()
        self.stage, self.pattern, self.replacement = stage, pattern, replacement

    def optimise(self, text, configuration):
        for stage, flags in enumerate(configuration.stages):
            if stage == self.stage:
                text = re.sub(self.pattern, self.replacement, text)
            text, _ = self.tool(flags, text)
        return text, ""


SCHEDULED = Configuration(((RAISE, *PASSES["schedule"]), (GENERATE,)))
BACKWARDS = Configuration(((RAISE,), (f"{GENERATE} reverse-parallel=true",)))
FAULTS = {
    "a dependence is missed": (BACKWARDS, 1, r"(poly\.schedule {\s*poly\.loop)", r"\1 parallel"),
    "overlap is not checked": (
        SCHEDULED,
        0,
        r"(%[A-Za-z]+: memref<[^%]*>)(?=[,)][^\n]*{\n)",
        r"\1 {llvm.noalias}",
    ),
    "an assumption is not checked": (SCHEDULED, 1, r'(poly\.assume )"[^"]*"', r'\1"{ : }"'),
    "two scalars share storage": (BACKWARDS, 1, r"-> L1\[\]", "-> L0[]"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_found(fault):
    configuration, *edit = FAULTS[fault]
    comparer = FaultyOptimiser(*edit)
    batches = ([generate(seed) for seed in range(n, n + 10)] for n in range(0, 300, 10))
    failures = (failure for batch in batches for failure in comparer.test(batch, configuration))
    assert any(failure.signature in ("wrong", "subject fault") for failure in failures)


@pytest.mark.parametrize(
    ("domain", "signature", "detail"),
    [("-1 <= i0 < p0", "subject fault", "SIGSEGV"), ("0 <= i0 <= p0", "wrong", "outside x")],
)
def test_a_write_outside_an_array_is_found(domain, signature, detail):
    comparer = FaultyOptimiser(1, "0 <= i0 < p0", domain)
    function = Function(written_program("for i in affine(0, N, 1): x[i] = i", {"N": 5}))
    (failure,) = comparer.test([function], BACKWARDS)
    assert (failure.signature, detail in failure.detail) == (signature, True)


def test_a_failure_shrinks_to_a_program_that_runs_alone():
    source = """
for i in scf(0, N, 1):
    y[i] = y[i] * alpha
    for j in scf(0, N, 1):
        A[i, j] += x[j]
    z[i + 1] = 0.5 * z[i] + y[i]
"""
    configuration, *edit = FAULTS["a dependence is missed"]
    comparer = FaultyOptimiser(*edit)
    (failure,) = comparer.test([Function(written_program(source, {"N": 9}))], configuration)
    failure = shrink(failure, lambda batch: comparer.test(batch, configuration), float("inf"))
    assert failure.function.program.source == "for i in affine(0, N, 1):\n    z[1] = z[i]"
    assert failure.function.program.calls[0].values == {"N": 3}

    def output(text):
        libraries = ",".join(map(str, toolchain.RUNTIME))
        runner = [toolchain.LLVM / "bin/mlir-runner", f"--shared-libs={libraries}"]
        lowered, _ = comparer.tool([toolchain.LOWER], text)
        printed, _ = toolchain.run([*runner, "--entry-point-result=void"], lowered)
        return re.findall(r"-?\d+", printed)

    test = reproducer(failure, configuration)
    expected, actual = output(test), output(comparer.optimise(test, configuration)[0])
    assert len(expected) == len(actual)
    assert expected != actual
