"""A run as text, as Markdown and as JSON."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from statistics import median

from benchmarks.contenders import OURS
from benchmarks.race import Entry
from benchmarks.results import Result, Run
from benchmarks.trial import CUT_OFF

#: Each column's heading, and its format in a terminal.
_COLUMNS = {
    "Kernel": "<22",
    "Ours, ms": ">9",
    "Best peer": "<15",
    "Its ms": ">9",
    "Ratio": ">6",
    "Of roofline": ">15",
    "Build, s": ">8",
    "Check": "",
}


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:.0f}" if seconds >= 0.1 else f"{seconds * 1e3:.3g}"


def _cells(result: Result) -> list[str]:
    ours, best, seconds = result.entry(OURS), result.best_peer, result.our_seconds
    return [
        result.kernel,
        _milliseconds(seconds) if seconds else "-",
        best.name if best else "-",
        _milliseconds(best.outcome.seconds) if best else "-",
        f"{result.ratio:.2f}" if result.ratio else "-",
        f"{result.limit.seconds / seconds:.0%} {result.limit.kind:<10}" if seconds else "-",
        f"{ours.compile_seconds:.2f}" if ours else "-",
        ours.outcome.status if ours else "-",
    ]


def _aligned(cells: list[str]) -> str:
    return "  ".join(map(format, cells, _COLUMNS.values()))


def text_heading() -> str:
    return _aligned(list(_COLUMNS))


def text_row(result: Result) -> str:
    return _aligned(_cells(result))


def _compile_summary(results: list[Result]) -> Iterator[str]:
    built = [(e, r) for r in results if (e := r.entry(OURS)) and not r.has_failed]
    factors = [
        ours.compile_seconds / polly.compile_seconds
        for ours, result in built
        if (polly := result.entry("polly"))
    ]
    if factors:
        slowest, result = max(built, key=lambda pair: pair[0].compile_seconds)
        yield (
            f"Build: {median(factors):.1f}x Polly's time at the median, at most "
            f"{slowest.compile_seconds:.1f} s ({result.kernel}) and "
            f"{max(ours.compile_mebibytes for ours, _ in built):.0f} MiB."
        )


def summary_lines(run: Run) -> Iterator[str]:
    for suite, summary in run.summaries().items():
        yield (
            f"{suite}: geometric mean {summary.geometric_mean:.2f} over "
            f"{summary.kernels}, worst {summary.worst_ratio:.2f} "
            f"({summary.worst_kernel})."
        )
    if failed := [result.kernel for result in run.results if result.has_failed]:
        yield f"FAILED, and left out of the means: {', '.join(failed)}."
    for result in run.results:
        if blas := result.openblas:
            ours = result.our_seconds
            share = f"; we reach {blas.seconds / ours:.0%} of its speed" if ours else ""
            took = _milliseconds(blas.seconds)
            yield f"{result.kernel}: OpenBLAS ({blas.core}) takes {took} ms{share}."
    yield from _compile_summary(run.results)


def _time_cell(entry: Entry) -> str:
    outcome = entry.outcome
    if outcome.is_valid:
        return _milliseconds(outcome.seconds)
    if outcome.status == CUT_OFF:
        return f"> {_milliseconds(outcome.seconds)}"
    return outcome.status.partition(":")[0]


def _table(heading: list[str], rows: list[list[str]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    escaped = ([cell.strip().replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in escaped)


def markdown(run: Run) -> str:
    names = [entry.name for entry in run.results[0].entries]
    times = [[r.kernel, *map(_time_cell, r.entries)] for r in run.results]
    sections = [
        f"## {run.setting}",
        " ".join(run.notes),
        "\n".join(f"- {line}" for line in summary_lines(run)),
        _table(list(_COLUMNS), [_cells(result) for result in run.results]),
        "Every contender, in ms. `>` marks a run that was stopped at that time.",
        _table(["Kernel", *names], times),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def to_json(run: Run) -> str:
    document = asdict(run)
    for fields, result in zip(document["results"], run.results, strict=True):
        fields["best_peer"] = result.best_peer and result.best_peer.name
        fields["ratio"] = result.ratio
    document["summaries"] = {suite: asdict(s) for suite, s in run.summaries().items()}
    return json.dumps(document, indent=1) + "\n"
