"""The kernels through Python, beside the same kernels through polymlir-opt and clang.

All have run-time sizes and `fp=strict`. `polymlir.compile` gets the command line's MLIR, and
`polymlir.jit` the Python function that it is derived from.
"""

import functools
import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

import polymlir
from benchmarks import contenders
from benchmarks.build import cached_build
from benchmarks.cache import Cache
from benchmarks.call import bind, stopwatch_library
from benchmarks.check import CLOSE, EXACT, check
from benchmarks.kernel import Kernel
from benchmarks.setting import Problem, Setting
from benchmarks.versus_numba.timing import Timing, Version, calling, race

_WAYS = ("compile", "jit")
_ROUNDS = 3
_TOLERANCE = 1.05


def _race(kernel: Kernel, setting: Setting, tool: Path, cache: Cache) -> list[Timing]:
    problem = Problem(kernel, kernel.sizes(setting.size), is_static=False)
    source, parallel = problem.sources[".mlir"], setting.threads > 1
    contender = contenders.ours(setting, contenders.optimise_command(setting, tool.absolute(), ""))
    build = cached_build(contender, source, cache)
    if build.cost.error:
        raise RuntimeError(f"{kernel.name}: {build.cost.error}")
    versions: list[Version] = [
        functools.partial(bind, problem, build, stopwatch_library(problem, cache)),
        calling(polymlir.compile(source, parallel=parallel, cache=False).kernel),
        calling(polymlir.jit(parallel=parallel, cache=False)(kernel.function)),
    ]
    return race(kernel, problem.sizes, versions, setting.threads, _ROUNDS)


def report(kernels: Sequence[Kernel], size_class: str, threads: int, tool: Path) -> list[str]:
    """Prints a table, and returns the kernels whose results differ."""
    setting = Setting(fp="strict", threads=threads, form="dynamic", size=size_class)
    print(f"{'':22}{'command line, ms':>18}{'compile, ratio':>16}{'jit, ratio':>12}")
    ratios: dict[str, list[float]] = {}
    wrong = []
    with tempfile.TemporaryDirectory() as directory:
        for kernel in kernels:
            tools, *others = _race(kernel, setting, tool, Cache(Path(directory)))
            row = ratios[kernel.name] = [timing.seconds / tools.seconds for timing in others]
            verdicts = (check(kernel, timing.arrays, tools.arrays, False) for timing in others)
            if set(verdicts) - {EXACT, CLOSE}:
                wrong.append(kernel.name)
            print(
                f"{kernel.name:22}{1e3 * tools.seconds:18.3f}{row[0]:16.2f}{row[1]:12.2f}",
                flush=True,
            )
    for way, column in zip(_WAYS, zip(*ratios.values(), strict=True), strict=True):
        slower = [name for name, ratio in zip(ratios, column, strict=True) if ratio > _TOLERANCE]
        print(
            f"{way}: {statistics.geometric_mean(column):.2f} of the time, at worst "
            f"{max(column):.2f}; over 5% slower: {', '.join(slower) or 'none'}"
        )
    return wrong
