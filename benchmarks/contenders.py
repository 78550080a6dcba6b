"""Who is timed, and the commands that build each one."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from benchmarks.setting import Setting

LLVM = Path(os.environ.get("POLYMLIR_LLVM", "/usr/lib/llvm-22"))
CLANG = str(LLVM / "bin/clang")
OURS = "polymlir"
STOCK = "stock"
LIBRARY = "kernel.so"

Command = tuple[str, ...]

_FP_FLAGS = {"strict": ("-ffp-contract=off",), "contract": (), "fast": ("-ffast-math",)}
_SHARED = ("-shared", "-fPIC", "-lm", f"-Wl,-rpath,{LLVM / 'lib'}", "-o", LIBRARY)
_STOCK_LOWERING = (
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
)
_POLLY_TUNING = (
    "-polly-vectorizer=stripmine",
    "-polly-invariant-load-hoisting",
    "-polly-target-throughput-vector-fma=2",
)


@dataclass(frozen=True)
class Contender:
    """`commands` turn the file `kernel<suffix>` into LIBRARY, in one directory."""

    name: str
    suffix: str
    commands: tuple[Command, ...]
    threads: int = 1


def _back_end(cpu: str) -> tuple[Command, ...]:
    return (
        (
            str(LLVM / "bin/mlir-translate"),
            "--mlir-to-llvmir",
            "llvm.mlir",
            "-o",
            "kernel.ll",
        ),
        (CLANG, "-O3", f"-march={cpu}", "kernel.ll", "-fopenmp", "-w", *_SHARED),
    )


def optimise_command(setting: Setting, tool: Path, options: str) -> Command:
    parallel = "true" if setting.threads > 1 else "false"
    options = f"fp={setting.fp} parallel={parallel} cpu={setting.cpu} {options}"
    return (str(tool), "kernel.mlir", f"--polymlir-optimize={options.strip()}")


def ours(setting: Setting, optimise: Command) -> Contender:
    lower = (*optimise, "--polymlir-lower-to-llvm", "-o", "llvm.mlir")
    return Contender(OURS, ".mlir", (lower, *_back_end(setting.cpu)), setting.threads)


def stock(cpu: str) -> Contender:
    lower = (
        str(LLVM / "bin/mlir-opt"),
        "kernel.mlir",
        *_STOCK_LOWERING,
        "-o",
        "llvm.mlir",
    )
    return Contender(STOCK, ".mlir", (lower, *_back_end(cpu)))


def has_pluto() -> bool:
    return shutil.which("polycc") is not None


def peers(setting: Setting) -> list[Contender]:
    """The likeliest winners come first, so that the others can be cut off early."""
    common = ("-O3", f"-march={setting.cpu}", "-fno-math-errno", *_FP_FLAGS[setting.fp])
    wide = (*common, "-mprefer-vector-width=512")
    compilers = {"gcc": "gcc", "clang": CLANG}

    def pluto(threads: int) -> list[Contender]:
        mode, openmp = ("--parallel", ("-fopenmp",)) if threads > 1 else ("--noparallel", ())
        transform = ("polycc", "kernel.scop.c", "--tile", mode, "-o", "tiled.c")
        return [
            Contender(
                f"pluto-{name}" + "-omp" * (threads > 1),
                ".scop.c",
                (transform, (compiler, *wide, *openmp, "tiled.c", *_SHARED)),
                threads,
            )
            for name, compiler in compilers.items()
            if has_pluto()
        ]

    def polly(threads: int) -> list[Contender]:
        contenders = []
        for name, tuning in (("polly-tuned", _POLLY_TUNING), ("polly", ())):
            options = ("-polly", *tuning, *["-polly-parallel"] * (threads > 1))
            flags = [flag for option in options for flag in ("-mllvm", option)]
            runtime = ["-lgomp"] * (threads > 1)
            command = (CLANG, *common, *flags, "kernel.c", *runtime, *_SHARED)
            label = name + "-omp" * (threads > 1)
            contenders.append(Contender(label, ".c", (command,), threads))
        return contenders

    plain = [
        Contender(name, ".c", ((compiler, *wide, "kernel.c", *_SHARED),))
        for name, compiler in compilers.items()
    ]
    threaded = pluto(setting.threads) + polly(setting.threads) if setting.threads > 1 else []
    return [*threaded, *pluto(1), *plain, *polly(1), stock(setting.cpu)]
