"""`polymlir.jit`: Python functions, compiled for the types that they are called with."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import pickle
import sys
import types
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, ParamSpec, TypeVar, overload

from polymlir import _calling, _native, _pickling
from polymlir._arguments import Call
from polymlir._compiler import FloatMode, Options, Program, compile_module
from polymlir._errors import UnsupportedError
from polymlir._explain import Explanation
from polymlir._frontend.source import save_files
from polymlir._frontend.translate import (
    KERNEL,
    Translation,
    translate,
)
from polymlir._ir import IR
from polymlir._native import Mismatch, Problem
from polymlir._schedule import Schedule, ScheduleSource, read_schedule

P = ParamSpec("P")
R = TypeVar("R")

_SOURCE_NAME = "<python>"
#: How often one call compiles the function again because a global has changed.
_MAX_INVALIDATIONS = 8


class _Hopes(NamedTuple):
    """What a version assumes of its arguments, until a call shows otherwise."""

    are_disjoint: bool = True
    #: Short last axes keep the sizes that they had at the first call.
    keep_channels: bool = True


_ALL_HOPES = _Hopes()


class JitFunction(_native.Dispatcher, Generic[P, R]):
    """A function that is compiled on its first call with each combination of argument types."""

    __name__: str
    __qualname__: str

    if TYPE_CHECKING:

        def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R: ...

    def __init__(self, function: Callable[P, R], options: Options, cache: bool) -> None:
        super().__init__()
        function = getattr(function, "py_func", function)
        if not isinstance(function, types.FunctionType):
            given = _calling.describe_value(function)
            raise TypeError(f"jit needs a function, not {given}; it finds the types at each call")
        functools.update_wrapper(self, function)
        #: The function as it was written.
        self.py_func: types.FunctionType = function
        self._options, self._cache = options, cache
        self._compiled: dict[object, _native.Kernel] = {}
        #: The kernels whose parameters are the function's, in the order to try them.
        self._kernels: tuple[_native.Kernel, ...] = ()
        save_files(function)

    def __repr__(self) -> str:
        return f"<polymlir.jit function {self.__qualname__}>"

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else types.MethodType(self, instance)

    def __reduce__(self) -> str | tuple[Any, ...]:
        if _pickling.is_importable(self):
            return self.__qualname__
        return _restore, (_pickling.dumps(self.py_func), self._options, self._cache)

    def _sort_out(self, args: tuple[object, ...], kwargs: dict[str, object]) -> Call:
        bound = inspect.signature(self.py_func, follow_wrapped=False).bind(*args, **kwargs)
        given = set(bound.arguments) | set(self.py_func.__kwdefaults__ or ())
        bound.apply_defaults()
        # A number that is left out is compiled in, unless it is in a dict that may be edited.
        passed = {
            name: value
            for name, value in bound.arguments.items()
            if name in given or not isinstance(value, int | float | complex)
        }
        return Call(passed)

    def _translate(self, call: Call, hopes: _Hopes = _ALL_HOPES) -> Translation:
        shapes = [getattr(value, "shape", ()) for _, value in call.values]
        return translate(
            self.py_func,
            call.arguments,
            may_reorder_sums=self._options.fp != "strict",
            arguments_are_disjoint=hopes.are_disjoint,
            shapes=shapes if hopes.keep_channels else (),
        )

    def _kernel_for(self, call: Call, hopes: _Hopes) -> _native.Kernel:
        key = (*call.arguments.items(), hopes)
        if kernel := self._compiled.get(key):
            return kernel
        translation = self._translate(call, hopes)
        if self._options.report:
            print(self._explain(call, translation), file=sys.stderr)
        options = dataclasses.replace(self._options, report=False)
        compiled = compile_module(translation.text.encode(), _SOURCE_NAME, options, self._cache)
        kernel = _native.Kernel(compiled.library, KERNEL, translation.convention)
        self._compiled[key] = kernel
        is_flat = all(isinstance(part, _calling.Parameter) for part in call.arguments.values())
        code = self.py_func.__code__
        positional = code.co_varnames[: min(code.co_argcount, len(call.arguments))]
        if is_flat and tuple(call.arguments) == positional:
            self._kernels = (kernel, *self._kernels) if all(hopes) else (*self._kernels, kernel)
        return kernel

    def _resolve(self, *args: object, **kwargs: object) -> Any:
        call = self._sort_out(args, kwargs)
        try:
            return call.restore_result(self._run(call))
        finally:
            call.copy_back()

    def _run(self, call: Call) -> Any:
        values = tuple(value for _, value in call.values)
        hopes, invalidation_count = _ALL_HOPES, 0
        while isinstance(result := self._kernel_for(call, hopes).attempt(values), Mismatch):
            is_global = result.position >= len(values)
            if result.problem is Problem.OVERLAP:
                hopes = hopes._replace(are_disjoint=False)
            elif result.problem is Problem.SHAPE and hopes.keep_channels and not is_global:
                hopes = hopes._replace(keep_channels=False)
            elif result.problem is Problem.STALE or (is_global and not invalidation_count):
                self._compiled, self._kernels = {}, ()
                invalidation_count += 1
                if invalidation_count > _MAX_INVALIDATIONS:
                    raise UnsupportedError(
                        f"a global of {self.__name__} changes each time that it is read; "
                        "pass its value as an argument"
                    )
            elif is_global:
                raise ValueError(f"a global array of {self.__name__} is read-only or misaligned")
            else:
                name, value = call.values[result.position]
                wanted = "64 bits" if result.problem is Problem.RANGE else "an ordinary array"
                argument = f"argument {name} of {self.__name__}"
                raise _calling.complain(result.problem, argument, value, wanted)
        return result

    def _explain(self, call: Call, translation: Translation) -> Explanation:
        program = Program(translation.with_file_lines().encode(), _SOURCE_NAME)
        program.run(dataclasses.replace(self._options, report=True).pipeline)
        return Explanation(translation, program.diagnostics, [name for name, _ in call.values])

    def explain(self, *args: P.args, **kwargs: P.kwargs) -> Explanation:
        """The source, with what was done to each loop for such arguments. Runs nothing."""
        call = self._sort_out(args, kwargs)
        return self._explain(call, self._translate(call))

    def create_schedule(self, *args: P.args, **kwargs: P.kwargs) -> Schedule:
        """An empty schedule for the loops that such arguments run. Runs nothing."""
        translation = self._translate(self._sort_out(args, kwargs))
        return Schedule(Program(translation.text.encode(), _SOURCE_NAME), self._options)

    def ir(self, *args: P.args, **kwargs: P.kwargs) -> IR:
        """The MLIR for such arguments, before it is optimised."""
        translation = self._translate(self._sort_out(args, kwargs))
        return IR(Program(translation.with_file_lines().encode(), _SOURCE_NAME))


@functools.lru_cache(maxsize=64)
def _restore(payload: bytes, options: Options, cache: bool) -> JitFunction[..., Any]:
    """A worker gets the same function with each task, and should compile it once."""
    return JitFunction(pickle.loads(payload), options, cache)


@overload
def jit(
    function: Callable[P, R],
    /,
    *,
    fp: FloatMode = ...,
    parallel: bool = ...,
    cpu: str = ...,
    force: bool = ...,
    report: bool = ...,
    cache: bool = ...,
    schedule: ScheduleSource = ...,
) -> JitFunction[P, R]: ...


@overload
def jit(
    *,
    fp: FloatMode = ...,
    parallel: bool = ...,
    cpu: str = ...,
    force: bool = ...,
    report: bool = ...,
    cache: bool = ...,
    schedule: ScheduleSource = ...,
) -> Callable[[Callable[P, R]], JitFunction[P, R]]: ...


def jit(function: Any = None, /, *, cache: bool = True, **options: Any) -> Any:
    """Compiles a function of loops over NumPy arrays. Use as `@jit` or `@jit(fp="fast")`.

    The options, but for `cache`, are those of `--polymlir-optimize`.
    """
    known = [field.name for field in dataclasses.fields(Options)]
    if unknown := [name for name in options if name not in known]:
        raise TypeError(f"jit has no option {unknown[0]}; it has {', '.join(known)} and cache")
    options["schedule"] = read_schedule(options.get("schedule"))
    decorate = functools.partial(JitFunction, options=Options(**options), cache=cache)
    return decorate if function is None else decorate(function)
