"""Translates a function for one set of argument types."""

from __future__ import annotations

import inspect
import re
import types
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from polymlir import _native
from polymlir._calling import NOT_ONE, Convention, Parameter
from polymlir._errors import UnsupportedError
from polymlir._frontend import (
    arrays,
    checks,
    control,
    forms,
    integers,
    library,
    results,
    summation,
    ufuncs,
    views,
)
from polymlir._frontend.affine import Linear
from polymlir._frontend.bindings import Bindings
from polymlir._frontend.builder import Builder, Location, Value, listed, quote_string, typed
from polymlir._frontend.callees import is_from_numpy, unsupported_form
from polymlir._frontend.checks import UnreachableError
from polymlir._frontend.forms import ArrayForm, Fixed, ScalarForm
from polymlir._frontend.source import Source, source_of
from polymlir._frontend.statements import Frame
from polymlir._frontend.structure import Body
from polymlir._frontend.values import (
    BOOL,
    INT,
    NONE,
    WEAK_TYPES,
    AmbiguousTypeError,
    Array,
    Constant,
    Item,
    RejectedError,
    Scalar,
    ScalarType,
    is_supported,
    mlir_type,
    tuple_of,
    type_of_number,
)

#: The name of the function in the module.
KERNEL = "kernel"


class TupleArgument(NamedTuple):
    kind: type
    parts: tuple[Argument, ...]


class BufferArgument(NamedTuple):
    """A buffer object of the class `container`, whose elements are Python's numbers."""

    container: type
    parameter: Parameter


#: An argument: a parameter of the compiled code, something that it is specialised on, or a tuple.
Argument = Parameter | BufferArgument | Constant | TupleArgument

#: The longest last axis that may be compiled in, as for the channels of a pixel.
_CHANNEL_LIMIT = 9
_SMALL_INT = np.dtype(np.int32)
_DECLARATIONS = {
    "polymlir_fail": "func.func private @polymlir_fail(i64, i64, i64)",
    "polymlir_mark": "func.func private @polymlir_mark() -> i64",
    "polymlir_keep": "func.func private @polymlir_keep(index)",
    "polymlir_sweep": "func.func private @polymlir_sweep(i64)",
    **{name: f"llvm.func @{name}{type_}" for name, type_ in ufuncs.LIBM_DECLARATIONS.items()},
}


def parameter_for(value: object) -> Parameter | None:
    """How a number or an array is passed. None for anything else."""
    if type(value) is np.ndarray:
        if not is_supported(value.dtype):
            return None
        layout = _native.layout_of(value)
        unknown = (None,) * value.ndim
        shape = value.shape[::-1] if layout is _native.Layout.COLUMN_MAJOR else value.shape
        sizes = tuple(1 if n == 1 else NOT_ONE for n in shape) if value.ndim > 1 else unknown
        return Parameter(value.dtype, is_array=True, layout=layout, sizes=sizes, strides=unknown)
    type_ = type_of_number(value)
    if type_ is None:
        return None
    # Knowing that an integer is small spares the checks for overflow in what is made of it.
    is_small = type(value) is int and -(2**31) <= value < 2**31
    return Parameter(_SMALL_INT if is_small else type_.dtype, scalar_type=type(value))


def _name_elements(tuple_name: str, count: int) -> list[str]:
    return [f"{tuple_name}[{index}]" for index in range(count)]


@dataclass(frozen=True)
class Translation:
    text: str
    convention: Convention
    sources: list[Source]
    notes: list[tuple[Location, str]]

    def with_file_lines(self) -> str:
        """`text` counts lines from each `def`, so that moving a function keeps its cached code."""

        def shift(place: re.Match[str]) -> str:
            first_line = self.sources[int(place[2])].first_line
            return f"{place[1]}{first_line + int(place[3]) - 1}"

        return re.sub(r'(\("(?:checked )?(\d+)":)(\d+)', shift, self.text)


class _Translator:
    def __init__(self, builder: Builder, shapes: Sequence[tuple[int, ...]]) -> None:
        self.builder = builder
        self._shapes = shapes
        self.bindings = builder.bindings
        self.sources: list[Source] = []
        self._bodies: dict[types.FunctionType, tuple[int | None, Body]] = {}
        self._stack: list[types.FunctionType] = []
        self._parameters: list[tuple[Parameter, Value]] = []
        self._parameter_names: list[str] = []
        self._captured: dict[int, tuple[object, Item]] = {}

    def _declare(self, parameter: Parameter, name: str) -> Item:
        b = self.builder
        position, rank = len(self._parameters), len(parameter.sizes)
        if parameter.is_array:
            strides = {_native.Layout.UNIT_STRIDE: "1", _native.Layout.STRIDED: "?"}
            last_stride = strides.get(parameter.layout) if parameter.layout else None
            value = b.value(views.memref_type(parameter.dtype, rank, last_stride), b.entry)
        else:
            value = b.value(mlir_type(parameter.dtype), b.entry)
        self._parameters.append((parameter, value))
        self._parameter_names.append(name)
        if parameter.is_array:
            array = views.wrap(b, value, parameter.dtype, rank, frozenset({position}))
            axes = zip(array.shape, parameter.sizes, strict=True)
            b.argument_axes |= {size: known == 1 for size, known in axes if known}
            if last_stride or rank > 1:
                self._require_sizes_in_range(array)
            if last_stride:
                b.strided_arguments[position] = array.buffer
            is_transposed = parameter.layout is _native.Layout.COLUMN_MAJOR
            return views.transpose(array) if is_transposed else array
        type_ = WEAK_TYPES.get(parameter.scalar_type, ScalarType(parameter.dtype))
        if type_ != INT:
            return Scalar(type_, value)
        limits = np.iinfo(parameter.dtype)
        form: Linear = integers.atom(
            b.cast("arith.index_cast", value, "index"), limits.min, limits.max
        )
        return Scalar(INT, form)

    def _require_sizes_in_range(self, array: Array) -> None:
        """An array that is empty or has a zero stride can have more indices than memory has."""
        b = self.builder
        with b.inside(b.entry):
            # The checks of `checks.require` would rely on the very range that is tested.
            largest = reduce(partial(b.op, "arith.maxsi"), map(b.index, array.shape))
            fits = b.compare("sle", largest, b.constant(integers.MAX_SIZE, "index"))
            checks.check(b, fits, OverflowError, "an array has an axis of over 2**47 elements")

    def _receive(self, argument: Argument, name: str) -> Item:
        if isinstance(argument, Parameter):
            return self._declare(argument, name)
        if isinstance(argument, BufferArgument):
            array = self._declare(argument.parameter, name)
            assert isinstance(array, Array)
            return replace(array, container=argument.container)
        if isinstance(argument, Constant):
            return argument
        names = _name_elements(name, len(argument.parts))
        return tuple_of(argument.kind, map(self._receive, argument.parts, names))

    def admit(self, value: object, name: str) -> Item:
        if isinstance(value, tuple):
            return tuple_of(type(value), map(self.admit, value, _name_elements(name, len(value))))
        if isinstance(value, np.ndarray):
            # Passed like an argument, so that changes to its elements are seen.
            if id(value) not in self._captured:
                parameter = parameter_for(value)
                if parameter is None:
                    raise RejectedError(
                        f"a {type(value).__name__} of {value.dtype} is not supported"
                    )
                self._captured[id(value)] = (value, self._declare(parameter, name))
            return self._captured[id(value)][1]
        if isinstance(value, list | dict | set | bytearray):
            kind = type(value).__name__
            raise RejectedError(f"a {kind} may change unnoticed; use a tuple or an array")
        return Constant(value)

    def inline(self, callee: object, items: Sequence[Item], named: dict[str, Item]) -> Item:
        function = getattr(callee, "py_func", callee)
        module = getattr(function, "__module__", None) or ""
        if not isinstance(function, types.FunctionType) or is_from_numpy(function):
            name = str(getattr(callee, "__name__", type(callee).__name__))
            prefix = "" if module in ("", "builtins") else f"{module}."
            raise RejectedError(f"calling {prefix}{name} is not supported")
        signature = inspect.signature(function, follow_wrapped=False)
        settle = partial(arrays.materialise, self.builder)
        try:
            bound = signature.bind(*map(settle, items), **{k: settle(v) for k, v in named.items()})
        except TypeError as error:
            if module in library.MODULE_NAMES:
                raise unsupported_form(error) from None
            raise RejectedError(f"{function.__name__}(): {error}") from None
        if function in summation.SPECIALISED_FUNCTIONS:
            return control.dispatch(
                self.builder,
                bound.args,
                lambda *parts: self._run(function, signature.bind(*parts).arguments),
            )
        return self._run(function, bound.arguments)

    def _defaults(self, function: types.FunctionType, given: dict[str, Item]) -> dict[str, Item]:
        parameters = inspect.signature(function, follow_wrapped=False).parameters
        left_out = [parameter for name, parameter in parameters.items() if name not in given]
        for name in ("__defaults__", "__kwdefaults__") if left_out else ():
            self.bindings.attribute(function, name)
        for parameter in left_out:
            if parameter.kind is parameter.KEYWORD_ONLY and function.__kwdefaults__:
                self.bindings.read_entry(function.__kwdefaults__, parameter.name)
        return {
            p.name: () if p.kind is p.VAR_POSITIONAL else self.admit(p.default, p.name)
            for p in left_out
        }

    def _run(self, function: types.FunctionType, arguments: dict[str, Item]) -> Item:
        arguments = {**self._defaults(function, arguments), **arguments}
        if function.__module__ in library.MODULE_NAMES:
            if function not in self._bodies:
                self._bodies[function] = (None, Body(source_of(function).parse()))
            return Frame(self, function, *self._bodies[function]).run(arguments)
        if function in self._stack:
            raise RejectedError("recursion is not supported")
        if function not in self._bodies:
            self.bindings.attribute(function, "__code__")
            try:
                source = source_of(function)
                self._bodies[function] = (len(self.sources), Body(source.parse()))
            except UnsupportedError as error:
                raise (RejectedError(str(error)) if self._stack else error) from None
            self.sources.append(source)
        if function.__code__.co_flags & inspect.CO_VARKEYWORDS:
            raise RejectedError(f"{function.__name__} takes **, which is not supported")
        site = self.builder.location
        self._stack.append(function)
        try:
            result = Frame(self, function, *self._bodies[function]).run(arguments)
        except RejectedError as error:
            error.trace.append(self.builder.location)
            raise
        finally:
            self._stack.pop()
            self.builder.location = site
        return result

    def translate(
        self, function: types.FunctionType, arguments: dict[str, Argument]
    ) -> Translation:
        b = self.builder
        items = {name: self._receive(argument, name) for name, argument in arguments.items()}
        try:
            [result] = control.versioned(b, lambda: [self._run(function, items)])
        except UnreachableError:
            result = NONE
        form = forms.remove_shadows(forms.generalise(Fixed(result)))
        results.require_plain_types(form)
        values = control.close(b, [result], [form])
        values += map(b.read_flag, b.warning_flags.values())
        b.effect(f"return {typed(values)}")

        parameters = list(map(self._require, range(len(self._parameters))))
        returned = [results.parameter_for(leaf) for leaf in forms.leaves(form)]
        returned += [results.parameter_for(ScalarForm(BOOL))] * len(b.warning_flags)
        warnings = [results.compile_warning(site, self.sources) for site in b.warning_flags]
        is_array = isinstance(form, ArrayForm) and not form.container
        is_plain = form == Fixed(NONE) or isinstance(form, ScalarForm) or is_array
        finish_call = partial(results.finish_call, form, warnings, function.__globals__)
        convention = Convention(
            parameters,
            returned,
            fail=partial(results.raise_failure, list(b.failures), self.sources),
            assemble=None if is_plain and not warnings else finish_call,
            bindings=self.bindings.all(),
            captured=[array for array, _ in self._captured.values()],
            frees_leftovers=True,
        )
        return Translation(self._render(values), convention, self.sources, list(b.notes))

    def _channels_of(self, position: int) -> int | None:
        """The size of an argument's last axis, if it is short and the code spells it out."""
        parameter, value = self._parameters[position]
        shape = self._shapes[position] if position < len(self._shapes) else ()
        size = self.builder.last_columns.get(value, 0) + 1
        is_dense = parameter.layout is _native.Layout.ROW_MAJOR
        is_spelt_out = len(shape) > 1 and 1 < size == shape[-1] <= _CHANNEL_LIMIT
        return size if is_dense and is_spelt_out else None

    def _require(self, position: int) -> Parameter:
        """What the translation has turned out to need of an argument."""
        b, (parameter, value) = self.builder, self._parameters[position]
        axes = zip(views.sizes_of(b, value, len(parameter.sizes)), parameter.sizes, strict=True)
        sizes = [known if size in b.broadcast_axes else None for size, known in axes]
        if channels := self._channels_of(position):
            sizes[-1] = channels
        return parameter._replace(
            sizes=tuple(sizes),
            is_written=position in b.written,
            is_exclusive=b.arguments_are_disjoint,
        )

    def _render(self, returned: Sequence[Value]) -> str:
        attribute = " {llvm.noalias}" if self.builder.arguments_are_disjoint else ""
        arguments, casts = [], []
        for position, (parameter, value) in enumerate(self._parameters):
            name, type_ = str(value), value.type
            if channels := self._channels_of(position):
                name, type_ = f"%fixed{position}", str(channels).join(type_.rsplit("?", 1))
                casts.append(f"{value} = memref.cast {name} : {type_} to {value.type}")
            suffix = f"{attribute} loc({quote_string(self._parameter_names[position])})"
            arguments.append(f"{name}: {type_}{suffix if parameter.is_array else ''}")
        head = f"func.func @{KERNEL}({listed(arguments)}) -> ({listed([v.type for v in returned])})"
        body = "\n".join([*casts, *self.builder.render()])
        used = [text for name, text in _DECLARATIONS.items() if f"@{name}(" in body]
        return "\n".join([*used, head + " {", body, "}"])


def translate(
    function: types.FunctionType,
    arguments: dict[str, Argument],
    *,
    may_reorder_sums: bool,
    arguments_are_disjoint: bool,
    shapes: Sequence[tuple[int, ...]],
) -> Translation:
    """`shapes`, one for each parameter or none at all, may have their last sizes compiled in."""
    tagged: set[object] = set()
    resolved: set[object] = set()
    written: set[int] = set()
    may_vary_power_types = True
    while True:
        builder = Builder(
            tagged,
            may_reorder_sums,
            arguments_are_disjoint,
            Bindings(),
            resolved_joins=resolved,
            may_vary_power_types=may_vary_power_types,
            written=set(written),
        )
        translator = _Translator(builder, shapes)
        try:
            translation = translator.translate(function, arguments)
            if not builder.read_early & builder.written:
                return translation
            written |= builder.written
            continue
        except AmbiguousTypeError as error:
            if joins := (error.joins & builder.resolvable_joins.keys()) - resolved:
                resolved.update(*(builder.resolvable_joins[join] for join in joins))
                continue
            if error.joins - tagged:
                tagged |= error.joins
                continue
            message, trace = "the type of a variable cannot be settled", [builder.location]
        except RejectedError as error:
            message, trace = str(error), error.trace or [builder.location]
        except RecursionError:
            message, trace = "the code is nested too deeply", [builder.location]
        if builder.has_varying_power:
            # The code may need the usual type of the power. Then the other sign raises ValueError.
            may_vary_power_types = False
            continue
        quotes = [translator.sources[at.source].quote(at.line, at.column) for at in trace[::-1]]
        raise UnsupportedError("\n".join([message, *quotes]))
