"""A quick slice of the fuzzer for printed `poly` IR."""

from loopfuzz.malformed import fuzz


def test_damaged_ir_neither_crashes_nor_hangs():
    accepted, failures = fuzz(seed=0, count=400)
    assert not failures, failures[0]
    # Some mutants must get past the verifier, or the passes are not tested.
    assert 0 < accepted < 200
