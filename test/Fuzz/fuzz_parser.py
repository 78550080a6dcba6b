"""Feeds damaged `poly` IR to the tool. See docs/testing.md."""

import argparse
import sys
from pathlib import Path

from loopfuzz.malformed import fuzz

BATCH = 400


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first batch")
    parser.add_argument("--batches", type=int, default=10, help=f"of {BATCH} mutants each")
    parser.add_argument("--output", type=Path, default=Path("build/fuzz"), help="for failures")
    arguments = parser.parse_args()
    accepted = failures = 0
    for seed in range(arguments.seed, arguments.seed + arguments.batches):
        survivors, tests = fuzz(seed, BATCH)
        accepted, failures = accepted + survivors, failures + len(tests)
        for number, test in enumerate(tests):
            path = arguments.output / f"malformed-{seed}-{number}.mlir"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(test)
            print(path, flush=True)
    print(f"{BATCH * arguments.batches} mutants, {accepted} accepted, {failures} failures")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
