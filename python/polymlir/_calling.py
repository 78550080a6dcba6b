"""How Python objects are passed to compiled code, and what to say when they cannot be."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np

from polymlir._native import Layout, Problem

#: In `Parameter.sizes`, any size but 1.
NOT_ONE = -1


class Parameter(NamedTuple):
    """What one argument must be, or what one result is."""

    dtype: np.dtype[Any]
    #: The exact class of a scalar. None takes any number that converts.
    scalar_type: type | None = None
    is_array: bool = False
    #: Unsigned integers of the same width will do.
    is_signless: bool = False
    #: If None, any layout that agrees with `strides` will do.
    layout: Layout | None = None
    #: In elements. None stands for any.
    sizes: tuple[int | None, ...] = ()
    strides: tuple[int | None, ...] = ()
    offset: int = 0
    is_written: bool = False
    #: It must not overlap another array, if either is written.
    is_exclusive: bool = False


class Convention(NamedTuple):
    """All that `_native.Kernel` needs besides the code. Kernel.h explains the fields."""

    parameters: Sequence[Parameter]
    results: Sequence[Parameter]
    fail: Callable[[int, int, int], NoReturn]
    assemble: Callable[[list[Any]], object] | None = None
    bindings: Sequence[tuple[object, ...]] = ()
    captured: Sequence[object] = ()
    frees_leftovers: bool = False
    frees_on_failure: bool = False


def as_array(value: object) -> object:
    """An array that shares the memory of a buffer or DLPack object. Anything else as it is."""
    if isinstance(value, np.memmap):
        return np.asarray(value)
    if isinstance(value, np.ndarray | np.generic | type):
        return value
    if hasattr(value, "__dlpack__"):
        return np.from_dlpack(value)
    try:
        return np.asarray(memoryview(value))  # type: ignore[arg-type]
    except TypeError:
        return value


def describe_value(value: object) -> str:
    if type(value) is np.ndarray:
        return f"an array of {value.dtype} with shape {value.shape} and strides {value.strides}"
    return f"a value of type {type(value).__name__}"


_COMPLAINTS: dict[Problem, tuple[type[Exception], str]] = {
    Problem.TYPE: (TypeError, "has the wrong type"),
    Problem.RANGE: (OverflowError, "is out of range"),
    Problem.RANK: (TypeError, "has the wrong number of dimensions"),
    Problem.SHAPE: (ValueError, "has the wrong shape"),
    Problem.STRIDES: (ValueError, "has the wrong strides"),
    Problem.ALIGNMENT: (ValueError, "is not aligned in memory"),
    Problem.READ_ONLY: (ValueError, "is read-only, but may be written"),
    Problem.OVERLAP: (ValueError, "is marked llvm.noalias, but overlaps another argument"),
}


def complain(problem: Problem, argument: str, value: object, expected: str) -> Exception:
    kind, complaint = _COMPLAINTS[problem]
    return kind(f"{argument} {complaint}: expected {expected}, got {describe_value(value)}")
