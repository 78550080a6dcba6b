"""Decides who runs when: interleaving, repeats, cut-offs and reuse of times."""

from dataclasses import asdict, dataclass
from enum import Enum

from benchmarks.build import Build
from benchmarks.contenders import OURS
from benchmarks.trial import CUT_OFF, Outcome, Track

#: A peer is stopped at this multiple of the best peer's time, plus the slack.
CUT_OFF_FACTOR = 1.3
CUT_OFF_SLACK = 0.1


class Peers(Enum):
    MEASURE = "All peers were timed in this run."
    REUSE = "Peers' times come from an earlier run on this machine, where there was one."
    BEST_ONLY = (
        "The best peer of an earlier run on this machine was timed again in this run; "
        "the other peers' times are the earlier ones."
    )


@dataclass(frozen=True)
class Rules:
    peers: Peers = Peers.MEASURE
    rounds: int = 5
    #: A contender gets no further round once its rounds add up to this many seconds.
    budget: float = 1.0
    cut_off: bool = True
    #: Our results must have the bits of the unoptimised program.
    exact: bool = False


@dataclass(frozen=True)
class Entry:
    """How one contender did."""

    name: str
    outcome: Outcome
    compile_seconds: float
    compile_mebibytes: float
    is_reused: bool


class _Race:
    def __init__(self, track: Track, builds: list[Build], rules: Rules) -> None:
        self.track, self.rules = track, rules
        # Peers with the same code share a key, and so are timed once.
        self.keys = {
            b.contender.name: OURS if b.contender.name == OURS else track.time_key(b)
            for b in builds
            if not b.cost.error
        }
        self.builds = {
            self.keys[b.contender.name]: b for b in builds if b.contender.name in self.keys
        }
        self.peers = [key for key in self.builds if key != OURS]
        self.outcomes = {key: track.fresh[key] for key in self.peers if key in track.fresh}
        self.reused: set[str] = set()

    def best(self) -> str | None:
        valid = [key for key in self.peers if key in self.outcomes and self.outcomes[key].is_valid]
        return min(valid, key=lambda key: self.outcomes[key].seconds, default=None)

    def best_seconds(self) -> float:
        best = self.best()
        return self.outcomes[best].seconds if best else float("inf")

    def limit(self, key: str) -> float:
        if not self.best():
            return 0
        if key == OURS:
            return 20 * self.best_seconds() + 5
        return (CUT_OFF_FACTOR * self.best_seconds() + CUT_OFF_SLACK) * self.rules.cut_off

    def recall(self) -> None:
        for key in self.peers:
            if key not in self.outcomes and (saved := self.track.cache.recall("time", key)):
                self.outcomes[key] = Outcome(**saved)
                self.reused.add(key)
        for key in list(self.reused):
            # Being cut off proves nothing unless a peer in this race beats that time.
            outcome = self.outcomes[key]
            if outcome.status == CUT_OFF and (
                outcome.seconds < self.best_seconds() or not self.rules.cut_off
            ):
                self.reused.remove(key)

    def trial(self, key: str) -> Outcome:
        exact = self.rules.exact and key == OURS
        return self.track.run(self.builds[key], self.limit(key), exact)

    def deserves_round(self, key: str, done: int) -> bool:
        outcome = self.outcomes[key]
        is_in_reach = key == OURS or outcome.seconds < 1.5 * self.best_seconds()
        return outcome.is_valid and is_in_reach and done * outcome.seconds < self.rules.budget

    def run(self) -> None:
        if self.rules.peers is not Peers.MEASURE:
            self.recall()
        if self.rules.peers is Peers.BEST_ONLY:
            self.reused -= {self.best()}
        running = [key for key in self.builds if key not in self.reused]
        for key in running:
            if key not in self.track.fresh:
                self.outcomes[key] = self.trial(key)
        for done in range(1, self.rules.rounds):
            for key in running:
                if self.deserves_round(key, done):
                    self.outcomes[key] = self.outcomes[key].merged(self.trial(key))
        for key in set(running) - {OURS}:
            self.save(key)

    def save(self, key: str) -> None:
        """Keeps the least time ever seen, so that noise does not weaken a peer."""
        outcome = self.outcomes[key]
        saved = self.track.cache.recall("time", key)
        if saved and Outcome(**saved).is_valid:
            outcome = Outcome(**saved).merged(outcome)
        self.track.cache.remember("time", key, asdict(outcome))


def race(track: Track, builds: list[Build], rules: Rules) -> list[Entry]:
    """Times `builds` in their order, with ours last if it is among them."""
    state = _Race(track, builds, rules)
    state.run()
    entries = []
    for build in builds:
        name, cost = build.contender.name, build.cost
        key = state.keys.get(name)
        outcome = state.outcomes[key] if key else Outcome(f"build failed: {cost.error}")
        entries.append(Entry(name, outcome, cost.seconds, cost.mebibytes, key in state.reused))
    return entries
