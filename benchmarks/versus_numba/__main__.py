"""python -m benchmarks.versus_numba, with the package polymlir importable."""

import argparse
import os
import sys
from pathlib import Path

from benchmarks.kernel import SIZE_CLASSES
from benchmarks.kernels import KERNELS, SUITES
from benchmarks.versus_numba import command_line, overheads, speed


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.versus_numba")
    parser.add_argument("kernels", nargs="*", metavar="KERNEL", help="default: the whole suite")
    parser.add_argument(
        "--measure",
        choices=("speed", "overheads", "command-line"),
        default="speed",
        help="the kernels and their first calls beside Numba (default); a tiny call and a cached "
        "start beside Numba; or the kernels beside polymlir-opt and clang",
    )
    parser.add_argument("--suite", choices=SUITES, action="append", help="default: all")
    parser.add_argument("--size", choices=SIZE_CLASSES, default="large")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument(
        "--tool", type=Path, default=Path(__file__).parents[2] / "build/bin/polymlir-opt"
    )
    options = parser.parse_args()
    if unknown := set(options.kernels) - set(KERNELS):
        parser.error(f"no such kernel: {', '.join(sorted(unknown))}")
    named = (KERNELS[name] for name in options.kernels or KERNELS)
    kernels = [kernel for kernel in named if kernel.suite in (options.suite or SUITES)]
    if not kernels:
        parser.error("none of these kernels is in that suite")
    os.environ["OMP_NUM_THREADS"] = str(options.threads)

    if options.measure == "overheads":
        overheads.report()
        return 0
    if options.measure == "speed":
        wrong = speed.report(kernels, options.size, options.threads)
    elif options.tool.exists():
        wrong = command_line.report(kernels, options.size, options.threads, options.tool)
    else:
        parser.error(f"no tool at {options.tool}: build it, or pass --tool")
    if wrong:
        print(f"results differ: {', '.join(wrong)}")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
