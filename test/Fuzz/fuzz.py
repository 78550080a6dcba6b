"""Compares generated programs before and after optimisation. See docs/testing.md."""

import argparse
import random
import sys
from pathlib import Path

from loopfuzz.configurations import CONFIGURATIONS
from loopfuzz.differential import Comparer, summary
from loopfuzz.generate import generate
from loopfuzz.reproducer import reproducer
from loopfuzz.shrink import shrink


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--seed", type=int, default=0, help="of the first program")
    add("--count", type=int, default=1000, help="programs, of consecutive seeds")
    add("--batch", type=int, default=48, help="programs in one module")
    add(
        "--only",
        nargs="+",
        choices=CONFIGURATIONS,
        default=list(CONFIGURATIONS),
        metavar="NAME",
        help="the configurations to draw from",
    )
    add("--each", type=int, default=2, help="configurations for each batch")
    add("--level", type=int, default=0, help="LLVM's optimisation level")
    add("--shrink-seconds", type=float, default=60, help="for each failure")
    add("--output", type=Path, default=Path("build/fuzz"), help="where failures are written")
    add("--show", action="store_true", help="print the programs and stop")
    return parser.parse_args()


def save(failure, name, path, arguments):
    comparer, configuration = Comparer(arguments.level), CONFIGURATIONS[name]
    failure = shrink(failure, lambda f: comparer.test(f, configuration), arguments.shrink_seconds)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(reproducer(failure, configuration))


def main():
    arguments = parse_arguments()
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    if arguments.show:
        print("\n".join(generate(seed).named(f"seed{seed}") for seed in seeds))
        return 0
    comparer = Comparer(arguments.level)
    for start in range(0, len(seeds), arguments.batch):
        batch = {generate(seed): seed for seed in seeds[start : start + arguments.batch]}
        comparer.counts["programs"] += len(batch)
        count = min(arguments.each, len(arguments.only))
        for name in random.Random(seeds[start]).sample(arguments.only, count):
            for failure in comparer.test(list(batch), CONFIGURATIONS[name]):
                path = arguments.output / f"{batch[failure.function]}-{name}.mlir"
                print(f"{path}: {failure.signature}", flush=True)
                comparer.counts["failures"] += 1
                save(failure, name, path, arguments)
    print(summary(comparer.counts))
    return int(comparer.counts["failures"] > 0)


if __name__ == "__main__":
    sys.exit(main())
