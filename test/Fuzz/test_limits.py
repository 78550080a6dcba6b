"""Very large programs compile and stay right. limits.py reports time and memory."""

import pytest

from loopfuzz.configurations import CONFIGURATIONS
from loopfuzz.emit import Function
from loopfuzz.large import LARGE_PROGRAMS


@pytest.mark.parametrize(("build", "size"), LARGE_PROGRAMS.items())
def test_large_program(comparer, build, size):
    failures = comparer.test([Function(build(size))], CONFIGURATIONS["default"])
    assert [failure.detail for failure in failures] == []
    assert comparer.counts["nests"] > 0
