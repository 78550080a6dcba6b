"""Builds every contender, races them kernel by kernel, and writes the reports."""

import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from benchmarks import contenders, report
from benchmarks.build import Build, build, cached_build, run_commands
from benchmarks.cache import Cache, cpu_description
from benchmarks.limits import Machine
from benchmarks.openblas import time_product
from benchmarks.options import parse_options
from benchmarks.race import Peers, Rules, race
from benchmarks.results import Result, Run
from benchmarks.setting import Problem, Setting
from benchmarks.trial import Track


def _emit(problems: list[Problem], directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    for problem in problems:
        for suffix, text in problem.sources.items():
            (directory / f"{problem.kernel.name}{suffix}").write_text(text)


def _build_all(
    problem: Problem, setting: Setting, options: Namespace, cache: Cache, scratch: Path
) -> list[Build]:
    builds = [cached_build(c, problem.sources[c.suffix], cache) for c in contenders.peers(setting)]
    if options.peers_only:
        return builds
    directory = (options.keep or scratch).resolve() / problem.kernel.name
    optimise = contenders.optimise_command(setting, options.tool, options.options)
    ours = build(contenders.ours(setting, optimise), problem.sources[".mlir"], directory)
    if options.keep:
        run_commands(((*optimise, "-o", "optimised.mlir"),), directory)
    return [*builds, ours]


def _report_builds(problem: Problem, builds: list[Build]) -> None:
    costs = (f"{b.contender.name} {b.cost.error or f'{b.cost.seconds:.2f} s'}" for b in builds)
    print(f"{problem.kernel.name}: {', '.join(costs)}", flush=True)


def _measure(
    entrants: list[tuple[Problem, list[Build]]],
    setting: Setting,
    options: Namespace,
    cache: Cache,
) -> Run:
    exact = setting.fp == "strict"
    rules = Rules(options.peers, options.rounds, options.budget, not options.no_cut_off, exact)
    machine = Machine(setting, cache, reuse=rules.peers is not Peers.MEASURE)
    processor = cpu_description().get("model name", "This CPU")
    notes = [f"{processor}, measured peak {machine.peak_gflops:.0f} GFLOP/s in f64."]
    notes.append(rules.peers.value)
    if not contenders.has_pluto():
        notes.append("Pluto, the strongest peer, is missing: polycc is not on the PATH.")
    print(setting, *notes, report.text_heading(), sep="\n", flush=True)

    results = []
    for problem, builds in entrants:
        kernel = problem.kernel
        entries = race(Track(problem, cache), builds, rules)
        blas = time_product(problem, setting.threads) if kernel.traits.matrix_product else None
        limit = machine.limit(problem)
        results.append(Result(kernel.name, kernel.suite, problem.sizes, entries, limit, blas))
        print(report.text_row(results[-1]), flush=True)
    return Run(setting, notes, results)


def _write_reports(run: Run, options: Namespace) -> None:
    options.output.mkdir(parents=True, exist_ok=True)
    stem = options.output / "-".join(map(str, vars(run.setting).values()))
    Path(f"{stem}.json").write_text(report.to_json(run))
    Path(f"{stem}.md").write_text(report.markdown(run))
    if not options.peers_only and not options.no_chart:
        # Importing Matplotlib takes longer than timing a small kernel.
        from benchmarks.chart import draw

        draw(run, Path(f"{stem}.svg"))
    print(*report.summary_lines(run), f"Reports: {stem}.*", sep="\n")


def main(arguments: list[str] | None = None) -> int:
    """Returns 1 if polymlir failed to build a kernel or to give its right result."""
    options = parse_options(arguments)
    setting = Setting(options.fp, options.threads, options.form, options.size, options.cpu)
    is_static = setting.form == "static"
    problems = [
        Problem(k, k.sizes(setting.size), is_static and not k.traits.always_dynamic)
        for k in options.kernels
    ]
    if options.emit:
        _emit(problems, options.emit)
        return 0

    cache = Cache(options.cache)
    with tempfile.TemporaryDirectory() as scratch:
        # A child's peak memory starts from ours, so build before any array exists.
        entrants = []
        for problem in problems:
            entrants.append((problem, _build_all(problem, setting, options, cache, Path(scratch))))
            if options.build_only:
                _report_builds(*entrants[-1])
        if options.build_only:
            return int(not options.peers_only and any(b[-1].cost.error for _, b in entrants))
        run = _measure(entrants, setting, options, cache)
    _write_reports(run, options)
    return int(any(result.has_failed for result in run.results))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, RuntimeError) as error:
        sys.exit(f"error: {error}")
