"""What a run found, and the ratios that follow from it."""

from dataclasses import dataclass
from statistics import geometric_mean

from benchmarks.contenders import OURS
from benchmarks.limits import Limit
from benchmarks.openblas import OpenBlas
from benchmarks.race import Entry
from benchmarks.setting import Setting


@dataclass(frozen=True)
class Result:
    kernel: str
    suite: str
    sizes: dict[str, int]
    entries: list[Entry]
    limit: Limit
    openblas: OpenBlas | None = None

    def entry(self, name: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.name == name), None)

    @property
    def our_seconds(self) -> float | None:
        ours = self.entry(OURS)
        return ours.outcome.seconds if ours and ours.outcome.is_valid else None

    @property
    def has_failed(self) -> bool:
        """We were entered and did not give a right result."""
        return self.entry(OURS) is not None and self.our_seconds is None

    @property
    def best_peer(self) -> Entry | None:
        peers = (e for e in self.entries if e.name != OURS and e.outcome.is_valid)
        return min(peers, key=lambda entry: entry.outcome.seconds, default=None)

    @property
    def ratio(self) -> float | None:
        best, ours = self.best_peer, self.our_seconds
        return best.outcome.seconds / ours if best and ours else None


@dataclass(frozen=True)
class Summary:
    geometric_mean: float
    kernels: int
    worst_kernel: str
    worst_ratio: float


@dataclass(frozen=True)
class Run:
    setting: Setting
    #: The machine, and how far the figures can be trusted.
    notes: list[str]
    results: list[Result]

    def summaries(self) -> dict[str, Summary]:
        """For each suite, over the kernels that have a ratio."""
        groups: dict[str, dict[str, float]] = {}
        for result in self.results:
            if result.ratio:
                groups.setdefault(result.suite, {})[result.kernel] = result.ratio
        if {"new", "set-aside"} <= groups.keys():
            groups["new and set-aside"] = groups["new"] | groups["set-aside"]
        return {
            suite: Summary(
                geometric_mean(ratios.values()),
                len(ratios),
                min(ratios, key=ratios.__getitem__),
                min(ratios.values()),
            )
            for suite, ratios in groups.items()
        }
