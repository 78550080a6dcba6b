"""Each pass runs in a process of its own, on the printed output of the one before."""

import re
import subprocess
from pathlib import Path

import pytest

from benchmarks.kernels import KERNELS
from benchmarks.setting import Problem

TOOL = Path(__file__).parents[2] / "build/bin/polymlir-opt"


def run_passes(passes, text):
    # Each piece of a split file gets a new context, which holds only the dialects that it uses.
    command = [TOOL, "--split-input-file", "--mlir-print-debuginfo", *passes]
    process = subprocess.run(command, input=text, capture_output=True, text=True)
    assert process.returncode == 0, f"{passes}: {process.stderr[-2000:]}"
    return process.stdout


def list_passes():
    """The passes of both pipelines, in order, with their default options."""
    command = [TOOL, "--polymlir-optimize", "--polymlir-lower-to-llvm", "--dump-pass-pipeline"]
    pipeline = subprocess.run(command, input="", capture_output=True, text=True, check=True).stderr
    return [f"--{name}" for name in re.findall(r"\b(?:poly|convert-)[a-z]*-[a-z-]+", pipeline)]


@pytest.mark.parametrize("is_static", [True, False], ids=["static", "dynamic"])
def test_separate_processes_give_the_output_of_one(is_static):
    passes = list_passes()
    assert {"--convert-loops-to-poly", "--poly-schedule", "--convert-poly-to-scf"} < set(passes)
    text = "// -----\n".join(
        Problem(kernel, kernel.sizes("large"), is_static).sources[".mlir"]
        for kernel in KERNELS.values()
    )
    strip = "--strip-debuginfo"
    expected = run_passes([*passes, strip], text)
    for name in [*passes, strip]:
        text = run_passes([name], text)
    assert text.splitlines() == expected.splitlines()
