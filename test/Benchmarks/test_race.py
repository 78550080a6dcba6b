"""The order of trials, cut-offs and reuse, on a track whose times are made up."""

from pathlib import Path

import pytest

from benchmarks.build import Build, Cost
from benchmarks.cache import Cache
from benchmarks.check import EXACT
from benchmarks.contenders import OURS, Contender
from benchmarks.limits import Limit
from benchmarks.race import Peers, Rules, race
from benchmarks.results import Result
from benchmarks.trial import CUT_OFF, Outcome

TIMES = {"good": 0.25, "best": 0.2, "slow": 9.0, OURS: 0.1}


class ScriptedTrack:
    def __init__(self, cache, times):
        self.cache, self.times, self.fresh, self.trials = cache, times, {}, []

    def time_key(self, build):
        return build.contender.name.removesuffix("-twin")

    def run(self, build, limit, exact):
        name = self.time_key(build)
        self.trials.append(name)
        if name == "cheat":
            return Outcome("wrong: everything", self.times[name], 1)
        if 0 < limit < self.times[name]:
            return Outcome(CUT_OFF, limit)
        return Outcome(EXACT, self.times[name], 1)


@pytest.fixture
def run(tmp_path):
    def run(times, **rules):
        track = ScriptedTrack(Cache(tmp_path), times)
        builds = [Build(Contender(name, ".c", ()), Path(), Cost(1, 1, None)) for name in times]
        entries = race(track, builds, Rules(rounds=2, **rules))
        return Result("k", "s", {}, entries, Limit("memory", 0)), track.trials

    return run


def test_contenders_are_interleaved_and_the_slow_one_is_cut_off(run):
    result, trials = run(TIMES)
    assert trials == ["good", "best", "slow", OURS, "good", "best", OURS]
    assert result.entry("slow").outcome.status == CUT_OFF
    assert (result.best_peer.name, result.ratio) == ("best", 2)


def test_a_wrong_peer_neither_wins_nor_cuts_others_off(run):
    result, _ = run({"cheat": 0.001} | TIMES)
    assert result.best_peer.name == "best"


def test_equal_code_is_timed_once(run):
    result, trials = run({"best": 2.0, "best-twin": 2.0})
    assert trials == ["best"]
    assert result.entry("best-twin").outcome.seconds == 2


def test_reuse_times_only_ours_and_new_peers(run):
    run(TIMES)
    result, trials = run({"new": 0.15} | TIMES, peers=Peers.REUSE)
    assert set(trials) == {"new", OURS}
    assert result.entry("best").is_reused
    assert result.best_peer.name == "new"


def test_a_cut_off_is_not_reused_without_the_peer_that_caused_it(run):
    run(TIMES)
    result, _ = run({"slow": 9.0, OURS: 0.1}, peers=Peers.REUSE)
    assert result.best_peer.outcome.seconds == 9


def test_best_peer_only_reports_the_new_time_and_keeps_the_least(run):
    run(TIMES)
    result, trials = run(TIMES | {"best": 0.22}, peers=Peers.BEST_ONLY)
    assert trials == ["best", OURS, "best", OURS]
    assert result.best_peer.outcome.seconds == 0.22
    assert run(TIMES, peers=Peers.REUSE)[0].best_peer.outcome.seconds == 0.2
