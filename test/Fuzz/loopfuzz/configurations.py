"""The ways in which programs are optimised, and what each is compared with."""

from dataclasses import dataclass

PASSES = {
    "none": (),
    "forward": ("--poly-forward-operands",),
    "map": ("--poly-map-scalars",),
    "map-over": ("--poly-map-scalars=overapproximate-writes=true",),
    "pivots": ("--poly-save-pivots",),
    "hoist": ("--poly-hoist-loads",),
    "collapse": ("--poly-collapse-loops=force=true",),
    "select": ("--poly-select-writes",),
    "shorten": ("--poly-shorten-recurrences",),
    "windows": ("--poly-unroll-windows",),
    "compress": ("--poly-compress-strides",),
    "gather": ("--poly-gather-updates",),
    "narrow": ("--poly-narrow-integers",),
    "schedule": ("--poly-schedule=force=true parallel=true",),
}
RAISE = "--convert-loops-to-poly"
GENERATE = "--convert-poly-to-scf=trace=true"
# What a compiler in front of us may have done: this pulls scalars out of loops.
CLEAN_UP = ("--cse", "--loop-invariant-code-motion")


@dataclass(frozen=True)
class Configuration:
    """`stages` holds the flags of each run of the tool; text passes between them.

    Where `rounds_differently`, only the results of integer programs are compared.
    `upstream` holds the passes of MLIR's own that run first.
    """

    stages: tuple
    reference: tuple = ()
    rounds_differently: bool = False
    upstream: tuple = ()


def pipeline(options, before=(), reference=None):
    flag = f"--polymlir-optimize={options} trace=true report=true".replace("= ", "=")
    baseline = (*before, f"--polymlir-optimize={reference}") if reference else ()
    return Configuration(((*before, flag),), baseline, "fp=fast" in options, before)


def alone(*names):
    """Prints and parses the `poly` IR on the way."""
    return Configuration(((RAISE, *(flag for n in names for flag in PASSES[n])), (GENERATE,)))


def apply_random_trace(options):
    """Random legal steps, and the scheduler for what they leave open."""
    passes = ("--polymlir-raise=report=true", f"--poly-schedule={options}")
    return Configuration(((*passes, f"{GENERATE} report=true force=true reverse-parallel=true"),))


CONFIGURATIONS = {
    "default": pipeline(""),
    "forced": pipeline("force=true"),
    "threads": pipeline("parallel=true", CLEAN_UP),
    "forced-threads": pipeline("force=true parallel=true"),
    "forced-backwards": pipeline("force=true parallel=true reverse-parallel=true"),
    "forced-checked": pipeline("force=true check=true", CLEAN_UP),
    "haswell": pipeline("cpu=haswell"),
    "forced-haswell": pipeline("force=true cpu=haswell"),
    "forced-lowered": pipeline("force=true", ("--lower-affine", *CLEAN_UP)),
    "contract": pipeline("fp=contract force=true parallel=true", reference="fp=contract"),
    "fast": pipeline("fp=fast force=true parallel=true"),
    "low-quota": pipeline("force=true max-operations=20000"),
    "random-trace": apply_random_trace("random-seed=1"),
    "random-trace-forced": apply_random_trace("random-seed=2 force=true parallel=true"),
    **{name: alone(name) for name in PASSES},
    "reordered": alone("collapse", "hoist", "map-over", "forward", "map", "schedule"),
}
