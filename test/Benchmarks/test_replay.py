"""The schedule that the search chooses, saved and replayed, gives the same code."""

import subprocess
from pathlib import Path

import pytest

from benchmarks.kernels import KERNELS
from benchmarks.setting import Problem

TOOL = Path(__file__).parents[2] / "build/bin/polymlir-opt"


@pytest.mark.parametrize("name", KERNELS)
def test_replayed_schedule_gives_identical_code(name, tmp_path):
    kernel, schedule = KERNELS[name], tmp_path / "schedule.mlir"
    is_static = list(KERNELS).index(name) % 2 == 0
    source = Problem(kernel, kernel.sizes("large"), is_static).sources[".mlir"]

    def optimize(options):
        command = [TOOL, f"--polymlir-optimize=fp=contract report=true {options}"]
        process = subprocess.run(command, input=source, capture_output=True, text=True)
        assert process.returncode == 0, process.stderr[:2000]
        return process.stdout

    expected = optimize(f"parallel={int(is_static)} save-schedule={schedule}")
    # With these options the search would choose otherwise, so the code must come from the file.
    assert optimize(f"parallel={int(not is_static)} schedule={schedule}") == expected
