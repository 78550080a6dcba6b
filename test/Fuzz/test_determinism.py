"""The output depends on the input and the options alone."""

import pytest

from loopfuzz.generate import generate
from loopfuzz.toolchain import polymlir_opt


@pytest.mark.parametrize("options", ["fp=contract", "force=true parallel=true"])
def test_threading_changes_neither_the_code_nor_the_remarks(options):
    text = "".join(generate(seed).named(f"p{seed}") for seed in range(500, 512))
    flag = f"--polymlir-optimize={options} report=true"
    code, remarks = polymlir_opt([flag, "--mlir-disable-threading"], text)
    assert "vector." in code
    assert "remark:" in remarks
    assert polymlir_opt([flag], text) == (code, remarks)
