"""The kernels, by suite.

The `polybench` suite has the sizes, types and loop orders of PolyBench/C 4.2.1 by
Louis-Noël Pouchet and Tomofumi Yuki.
"""

from dataclasses import replace

from benchmarks.kernel import Kernel
from benchmarks.kernels import (
    dynamic_programming,
    fields,
    learning,
    linear_algebra,
    medley,
    set_aside,
    signals,
    simulation,
    solvers,
    stencils,
    textbook,
    variants,
)

SUITES = {
    "polybench": (linear_algebra, solvers, medley, stencils),
    "new": (learning, signals, simulation, dynamic_programming),
    "set-aside": (set_aside,),
    "fields": (fields,),
    "textbook": (textbook,),
    "variants": (variants,),
}

KERNELS = {
    value.name: replace(value, suite=suite)
    for suite, modules in SUITES.items()
    for module in modules
    for value in vars(module).values()
    if isinstance(value, Kernel)
}
