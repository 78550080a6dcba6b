"""A polyhedral optimiser for MLIR, and for Python functions of loops over NumPy arrays."""

from polymlir._compiler import Diagnostic, OptimizationWarning
from polymlir._errors import CompileError, ScheduleError, UnsupportedError
from polymlir._explain import Explanation
from polymlir._ir import IR, Stage, parse
from polymlir._jit import JitFunction, jit
from polymlir._module import Function, Module, compile
from polymlir._schedule import Schedule

__version__ = "0.1.0"

__all__ = [
    "IR",
    "CompileError",
    "Diagnostic",
    "Explanation",
    "Function",
    "JitFunction",
    "Module",
    "OptimizationWarning",
    "Schedule",
    "ScheduleError",
    "Stage",
    "UnsupportedError",
    "compile",
    "jit",
    "parse",
]
