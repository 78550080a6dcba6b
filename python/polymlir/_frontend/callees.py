"""Finds how a call of one of Python's or NumPy's functions is translated."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from polymlir._frontend import (
    builtin_functions,
    creation,
    library,
    numpy_functions,
    operations,
)
from polymlir._frontend.builder import Builder
from polymlir._frontend.values import (
    Item,
    RejectedError,
    is_supported,
    scalar_type,
)

T = TypeVar("T")

_FUNCTIONS = {**builtin_functions.FUNCTIONS, **numpy_functions.FUNCTIONS}


def unsupported_form(error: TypeError) -> RejectedError:
    return RejectedError(f"this form of the call is not supported: {error}")


def _look_up(table: Mapping[object, T], callee: object) -> T | None:
    """By identity, since the user's objects may compare in any way."""
    return next((entry for known, entry in table.items() if known is callee), None)


def find_built_in(callee: object) -> Callable[..., Item] | None:
    if isinstance(callee, type) and issubclass(callee, np.generic):
        dtype = np.dtype(callee)
        return partial(creation.convert_to, dtype) if is_supported(dtype) else None
    if isinstance(callee, np.ufunc) and callee is not np.matmul:
        return partial(numpy_functions.apply_ufunc, callee)
    return _look_up(_FUNCTIONS, callee)


def find_in_library(callee: object, items: Sequence[Item]) -> Callable[..., object] | None:
    table = library.FUNCTIONS
    if len(items) == 1 and operations.is_array(items[0]):
        table = table | library.OF_ONE_ARRAY
    if any(type_ and type_.dtype.kind == "f" for type_ in map(scalar_type, items)):
        table = table | library.OF_FLOATS
    return _look_up(table, callee)


def invoke(
    b: Builder, function: Callable[..., T], items: Sequence[object], named: dict[str, Item]
) -> T:
    try:
        inspect.signature(function).bind(b, *items, **named)
    except TypeError as error:
        raise unsupported_form(error) from None
    return function(b, *items, **named)


def is_from_numpy(callee: object) -> bool:
    module = getattr(callee, "__module__", None) or ""
    return isinstance(callee, np.ufunc) or module.split(".")[0] == "numpy"


def is_known(callee: object) -> bool:
    return bool(find_built_in(callee) or _look_up(library.FUNCTIONS, callee))
