"""`polymlir.compile`: the functions of an MLIR module as Python callables."""

from __future__ import annotations

import builtins
import functools
import os
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

import numpy as np

from polymlir import _calling, _native
from polymlir._compiler import Compiled, FloatMode, Options, Program, compile_module
from polymlir._errors import CompileError
from polymlir._ir import read_source
from polymlir._schedule import Schedule, ScheduleSource, read_schedule

_DTYPES = {
    "i1": "bool",
    "index": "int64",
    "complex<f32>": "complex64",
    "complex<f64>": "complex128",
    # NumPy knows this name once the package ml_dtypes is imported.
    "bf16": "bfloat16",
    **{f"f{width}": f"float{width}" for width in (16, 32, 64)},
    **{
        f"{prefix}i{w}": f"{'u' * (prefix == 'u')}int{w}"
        for prefix in ("", "s", "u")
        for w in (8, 16, 32, 64)
    },
}


def _parameter(operand: _native.Operand) -> _calling.Parameter:
    try:
        dtype = np.dtype(_DTYPES[operand["element"]])
    except (KeyError, TypeError):
        raise TypeError(f"the type {operand['type']} has no counterpart in NumPy") from None
    return _calling.Parameter(
        dtype,
        is_array=operand["is_array"],
        is_signless=dtype.kind == "i" and not operand["element"].startswith("s"),
        layout=_native.Layout.ROW_MAJOR if operand["is_contiguous"] else None,
        sizes=tuple(operand["sizes"]),
        strides=tuple(operand["strides"]),
        offset=operand["offset"] or 0,
        is_written=operand["is_written"],
        is_exclusive=operand["is_noalias"],
    )


def _describe_argument(function: str, operands: Sequence[_native.Operand], position: int) -> str:
    name = f" ({operands[position]['name']})" if operands[position]["name"] else ""
    return f"argument {position + 1}{name} of {function}"


def _raise_failure(
    compiled: Compiled, function: str, code: int, first: int, second: int
) -> NoReturn:
    """Raises the exception that the arguments of `polymlir_fail` stand for. See Traps.h."""
    borrowed_pointer, trap_code = divmod(code, 1 << _native.POINTER_SHIFT)
    index = trap_code - _native.FIRST_TRAP_CODE
    if not 0 <= index < len(compiled.traps):
        raise RuntimeError(f"{function} called polymlir_fail({code}, {first}, {second})")
    exception, message = compiled.traps[index]
    if exception != "AssertionError":
        buffer = f"a buffer in {function}"
        if borrowed_pointer:
            operands, _ = compiled.signatures[function]
            buffer = _describe_argument(function, operands, borrowed_pointer // 2)
        for field, value in (("first", first), ("second", second), ("buffer", buffer)):
            message = message.replace(f"{{{field}}}", str(value), 1)
    raise getattr(builtins, exception)(message)


class Function(_native.Dispatcher):
    """One function of a compiled module."""

    def __init__(self, module: Module, compiled: Compiled, name: str) -> None:
        super().__init__()
        self.__name__ = name
        self._module = module
        self._operands, results = compiled.signatures[name]
        convention = _calling.Convention(
            list(map(_parameter, self._operands)),
            list(map(_parameter, results)),
            functools.partial(_raise_failure, compiled, name),
            frees_on_failure=not compiled.may_retain_buffers,
        )
        try:
            self._kernels = (_native.Kernel(compiled.library, name, convention),)
        except RuntimeError as error:
            raise CompileError(f"cannot link {name}: {error}") from None

    def __repr__(self) -> str:
        return (
            f"<polymlir function {self.__name__}({', '.join(o['type'] for o in self._operands)})>"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Module.__getitem__, (self._module, self.__name__)

    def create_schedule(self, *args: object) -> Schedule:
        """An empty schedule for this function. Its types are fixed, so `args` are not needed."""
        source, options, *_ = self._module._recipe
        return Schedule(Program(*source), options, self.__name__)

    def _resolve(self, *args: object, **kwargs: object) -> Any:
        if kwargs or len(args) != len(self._operands):
            count = len(self._operands)
            raise TypeError(
                f"{self.__name__}() takes {count} arguments by position, not {len(args)}"
            )
        result = self._kernels[0].attempt(tuple(map(_calling.as_array, args)))
        if not isinstance(result, _native.Mismatch):
            return result
        operand = self._operands[result.position]
        argument = _describe_argument(self.__name__, self._operands, result.position)
        value = _calling.as_array(args[result.position])
        raise _calling.complain(result.problem, argument, value, operand["type"])


class Module:
    """The public functions of a compiled module, as attributes and by subscript."""

    def __init__(
        self, source: tuple[bytes, str], options: Options, cache: bool, libraries: Sequence[str]
    ) -> None:
        self._recipe = (source, options, cache, libraries)
        self._compiled = compile_module(*source, options, cache, libraries, add_checks=True)
        self._functions: dict[str, Function] = {}
        for remark in self._compiled.remarks:
            print(remark, file=sys.stderr)

    def __reduce__(self) -> tuple[Any, ...]:
        return Module, self._recipe

    def __iter__(self) -> Iterator[str]:
        return iter(self._compiled.signatures)

    def __dir__(self) -> list[str]:
        return list(self)

    def __repr__(self) -> str:
        return f"<polymlir module with {', '.join(self)}>"

    def __getitem__(self, name: str) -> Function:
        if name not in self._functions:
            self._functions[name] = Function(self, self._compiled, name)
        return self._functions[name]

    def __getattr__(self, name: str) -> Function:
        if name not in self._compiled.signatures:
            raise AttributeError(f"the module has no public function {name}; it has {list(self)}")
        setattr(self, name, self[name])
        return self[name]


def compile(
    source: object,
    *,
    fp: FloatMode = "strict",
    parallel: bool = True,
    cpu: str = "native",
    force: bool = False,
    report: bool = False,
    cache: bool = True,
    libraries: Sequence[str | os.PathLike[str]] = (),
    schedule: ScheduleSource = None,
) -> Module:
    """Optimises and compiles MLIR: text, bytecode, a path, or any object whose `str()` is MLIR.

    `libraries` are shared libraries that define the module's external functions. The other
    options, but for `cache`, are those of `--polymlir-optimize`.
    """
    if isinstance(libraries, str | os.PathLike):
        raise TypeError("libraries must be a list of paths, not one path")
    options = Options(fp, parallel, cpu, force, report, read_schedule(schedule))
    return Module(read_source(source), options, cache, [os.fspath(path) for path in libraries])
