"""The command line."""

import argparse
import os
import shutil
from collections.abc import Callable, Collection
from pathlib import Path

from benchmarks.kernel import SIZE_CLASSES
from benchmarks.kernels import KERNELS, SUITES
from benchmarks.race import Peers, Rules
from benchmarks.setting import Setting

_BUILD = Path(__file__).resolve().parent.parent / "build"


def _names_from(known: Collection[str]) -> Callable[[str], list[str]]:
    def names(text: str) -> list[str]:
        chosen = list(dict.fromkeys(text.split(",")))
        for name in chosen:
            if name not in known:
                raise argparse.ArgumentTypeError(f"'{name}' is not one of: {', '.join(known)}")
        return chosen

    return names


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive integer")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Times polymlir beside clang, gcc, Polly and Pluto.",
    )
    add = parser.add_argument_group("what to run").add_argument
    add("--kernels", type=_names_from(KERNELS), metavar="A,B", help="default: all")
    add("--suite", type=_names_from(SUITES), metavar="A,B", help=", ".join(SUITES))
    add("--fp", choices=("strict", "contract", "fast"), default=Setting.fp)
    add("--threads", type=_count, default=Setting.threads)
    add("--form", choices=("static", "dynamic"), default=Setting.form)
    add("--size", choices=SIZE_CLASSES, default=Setting.size)
    add("--cpu", default=Setting.cpu, help="an LLVM CPU name that this machine can run")
    add(
        "--tool",
        default=str(_BUILD / "bin/polymlir-opt"),
        help="the path of polymlir-opt",
    )
    add("--options", default="", help="more options for --polymlir-optimize")

    add = parser.add_argument_group("time spent").add_argument
    add(
        "--rounds",
        type=_count,
        default=Rules.rounds,
        help="the most rounds for a contender",
    )
    add(
        "--budget",
        type=float,
        default=Rules.budget,
        help="seconds after which rounds end",
    )
    add("--no-cut-off", action="store_true", help="let slow peers finish")
    add("--peers-only", action="store_true", help="leave polymlir out")
    add("--build-only", action="store_true", help="build, and run nothing")
    add = parser.add_mutually_exclusive_group().add_argument
    for flag, peers, text in (
        ("--reuse-peers", Peers.REUSE, "take peers' times from earlier runs"),
        (
            "--best-peer-only",
            Peers.BEST_ONLY,
            "of the peers, time only the best one again",
        ),
    ):
        add(flag, dest="peers", action="store_const", const=peers, help=text)
    parser.set_defaults(peers=Peers.MEASURE)

    add = parser.add_argument_group("files").add_argument
    cache = os.environ.get("POLYMLIR_BENCHMARK_CACHE", _BUILD / "benchmarks/cache")
    add(
        "--cache",
        type=Path,
        default=cache,
        metavar="DIR",
        help="or POLYMLIR_BENCHMARK_CACHE",
    )
    add(
        "--output",
        type=Path,
        default=_BUILD / "benchmarks",
        metavar="DIR",
        help="for reports",
    )
    add("--no-chart", action="store_true", help="write only the JSON and the Markdown")
    add(
        "--emit",
        type=Path,
        metavar="DIR",
        help="write the MLIR and the C, and run nothing",
    )
    add("--keep", type=Path, metavar="DIR", help="keep our optimised MLIR and library")
    return parser


def parse_options(arguments: list[str] | None) -> argparse.Namespace:
    """Resolves `kernels` to Kernel objects and `tool` to an absolute path."""
    parser = _parser()
    options = parser.parse_args(arguments)
    kernels = [KERNELS[name] for name in options.kernels or KERNELS]
    options.kernels = [k for k in kernels if k.suite in (options.suite or SUITES)]
    if not options.kernels:
        parser.error("none of those kernels is in those suites")
    if not options.peers_only and not options.emit:
        tool = shutil.which(options.tool)
        if not tool:
            parser.error(f"no tool at {options.tool}: build it, or pass --tool or --peers-only")
        options.tool = Path(tool).absolute()
    return options
