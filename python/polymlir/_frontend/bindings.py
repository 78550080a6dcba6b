"""What a function reads from outside at compile time, which every call validates again."""

import builtins
import enum
import types
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from polymlir._frontend.values import Constant, RejectedError, type_of_number

#: `(owner, name, value)`, or `(owner, name)` for a name that a dictionary lacks.
Binding = tuple[object, ...]

_IMMUTABLE_CLASSES = (str, bytes, range, Fraction, types.NoneType, types.EllipsisType)


def _is_immutable(value: object) -> bool:
    """Whether the truth value, the length and the operators of `value` cannot change."""
    if type_of_number(value) or type(value) in _IMMUTABLE_CLASSES or isinstance(value, np.dtype):
        return True
    if type(value) is type:
        # `np.dtype` reads the attribute `dtype` of any other class.
        return issubclass(value, np.generic) or value.__module__ == "builtins"
    return type(value) in (types.FunctionType, types.BuiltinFunctionType, np.ufunc)


def _call(function: Callable[..., object], arguments: Sequence[object]) -> object:
    with np.errstate(all="ignore"):
        return function(*arguments)


def _describe_value(value: object) -> object:
    """A key that is equal for results that compile to the same code."""
    if type(value) is tuple:
        return tuple(map(_describe_value, value))
    has_equality = _is_immutable(value) or isinstance(value, enum.Enum | np.finfo | np.iinfo)
    return (type(value), repr(value)) if has_equality else Constant(value)


class _Evaluation:
    """A call on objects that may change. As a binding, it repeats the call to validate it."""

    def __init__(self, function: Callable[..., object], arguments: Sequence[object]) -> None:
        self._function, self._arguments = function, arguments
        self._outcome = self._compute_outcome()

    def _compute_outcome(self) -> object:
        try:
            return _describe_value(_call(self._function, self._arguments))
        except Exception as error:
            return type(error)

    @property
    def is_unchanged(self) -> bool:
        return self._compute_outcome() == self._outcome


class Bindings:
    """What was read at compile time. Compiled code is used only while all of it still holds."""

    def __init__(self) -> None:
        self._read: dict[object, Binding] = {}

    def all(self) -> list[Binding]:
        return list(self._read.values())

    def evaluate(self, function: Callable[..., object], *arguments: object) -> Any:
        """Calls `function`. If one of `arguments` is mutable, each call validates the result."""
        if not all(map(_is_immutable, arguments)):
            evaluation = _Evaluation(function, arguments)
            if not evaluation.is_unchanged:
                kinds = " and ".join(type(argument).__name__ for argument in arguments)
                raise RejectedError(
                    f"this operation on {kinds} has a new result each time; pass its value"
                )
            key = (function, *map(Constant, arguments))
            self._read[key] = (evaluation, "is_unchanged", True)
        return _call(function, arguments)

    def read_entry(self, dictionary: dict[str, Any], name: str) -> object:
        self._read[id(dictionary), name] = (dictionary, name, dictionary[name])
        return dictionary[name]

    def attribute(self, owner: object, name: str) -> object:
        try:
            value = getattr(owner, name)
        except (AttributeError, ValueError) as error:
            raise RejectedError(str(error)) from None
        if getattr(owner, name) is not value:
            raise RejectedError(f"the attribute {name} is computed anew each time; pass its value")
        is_module = isinstance(owner, types.ModuleType) and name in vars(owner)
        self._read[id(owner), name] = (vars(owner) if is_module else owner, name, value)
        return value

    def name(self, function: types.FunctionType, name: str) -> object:
        """A variable of an enclosing function, a global or a builtin."""
        free = function.__code__.co_freevars
        if function.__closure__ and name in free:
            return self.attribute(function.__closure__[free.index(name)], "cell_contents")
        scope = function.__globals__
        if name in scope:
            return self.read_entry(scope, name)
        if not hasattr(builtins, name):
            raise RejectedError(f"the name {name} is not defined")
        self._read[id(scope), name] = (scope, name)
        return self.read_entry(vars(builtins), name)
