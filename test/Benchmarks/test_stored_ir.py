"""`poly` IR that released versions printed still parses, passes the checker and runs.

`stored_ir/version-1` holds what commit e69082b printed for benchmark kernels, after raising and
after scheduling. Those files are never regenerated.
"""

import copy
import subprocess
from pathlib import Path

import pytest

from benchmarks import contenders
from benchmarks.build import build
from benchmarks.call import bind, stopwatch_library
from benchmarks.check import EXACT, check
from benchmarks.kernels import KERNELS
from benchmarks.setting import Problem, Setting

TOOL = Path(__file__).parents[2] / "build/bin/polymlir-opt"
STORED_FILES = sorted(Path(__file__).with_name("stored_ir").glob("*/*.mlir"))
SIZES = (43, 37, 29, 31, 23)


@pytest.mark.parametrize("path", STORED_FILES, ids=lambda path: path.stem)
def test_stored_ir_checks_and_computes_the_original_result(path, cache, tmp_path):
    process = subprocess.run([TOOL, path, "--poly-check"], capture_output=True, text=True)
    assert (process.returncode, process.stderr) == (0, "")
    assert "poly.scop" in process.stdout

    kernel = KERNELS[path.name.partition(".")[0]]
    problem = Problem(kernel, dict(zip(kernel.size_names, SIZES, strict=False)), False)
    inputs = kernel.inputs(problem.sizes)

    def run_contender(contender, source):
        built = build(contender, source, tmp_path / contender.name)
        assert built.cost.error is None
        arguments = copy.deepcopy(inputs)
        bind(problem, built, stopwatch_library(problem, cache), arguments)()
        return arguments

    # A region that is declined would run its original loops, and prove nothing.
    lower = (str(TOOL), "kernel.mlir", "--poly-schedule", "--convert-poly-to-scf=report=true")
    remarks = subprocess.run([TOOL, path, *lower[2:]], capture_output=True, text=True).stderr
    assert "checked at run time" in remarks
    actual = run_contender(contenders.ours(Setting(), lower), path.read_text())
    expected = run_contender(contenders.stock("native"), problem.sources[".mlir"])
    assert check(kernel, actual, expected, exact=True) == EXACT


def test_version_1_has_a_dozen_kernels_at_both_stages():
    stages = [path.suffixes[0] for path in STORED_FILES if path.parent.name == "version-1"]
    assert stages.count(".raised") == stages.count(".scheduled") == 12
