"""A quick slice of the differential fuzzer."""

import pytest

from loopfuzz.configurations import CONFIGURATIONS
from loopfuzz.differential import EVIDENCE, summary
from loopfuzz.generate import generate
from loopfuzz.reproducer import reproducer

BATCH = 6


def check(comparer, seeds, name):
    configuration = CONFIGURATIONS[name]
    failures = comparer.test([generate(seed) for seed in seeds], configuration)
    assert not failures, failures[0].detail + "\n" + reproducer(failures[0], configuration)[:5000]
    assert comparer.counts["comparisons"] == len(seeds)


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_results_keep_their_bits(comparer, name):
    first = 1000 + BATCH * list(CONFIGURATIONS).index(name)
    check(comparer, range(first, first + BATCH), name)
    # A low quota may well leave every nest as it was.
    assert comparer.counts["original branch" if name == "low-quota" else "optimised branch"] > 0


def test_programs_reach_the_transformations(comparer):
    check(comparer, range(40), "forced-threads")
    counts = comparer.counts
    assert counts["raised_nests"] >= 0.9 * counts["nests"] > 0, summary(counts)
    assert counts["optimised branch"] > 4 * counts["original branch"], summary(counts)
    assert counts["original branch with overlap"] > 0, summary(counts)
    assert all(counts[name] > 0 for name in EVIDENCE), summary(counts)
