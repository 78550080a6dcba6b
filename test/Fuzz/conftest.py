import pytest

from loopfuzz.differential import Comparer


@pytest.fixture
def comparer():
    return Comparer()
