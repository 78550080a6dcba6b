"""Turns what compiled code gives back into a Python value or exception."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import Any, NoReturn

from polymlir._calling import Parameter
from polymlir._frontend import buffers, forms, overflow
from polymlir._frontend.builder import WarningSite
from polymlir._frontend.checks import Failure
from polymlir._frontend.forms import ArrayForm, Fixed, Form, MixedForm, ScalarForm, TupleForm
from polymlir._frontend.source import Source
from polymlir._frontend.values import (
    AmbiguousTypeError,
    Constant,
    tuple_of,
)


def require_plain_types(form: Form) -> None:
    """The caller sees the type of each result, so none may have an alternative one."""
    for leaf in forms.leaves(form):
        if isinstance(leaf, ScalarForm) and leaf.guises:
            raise AmbiguousTypeError(leaf.guises)


def parameter_for(leaf: ScalarForm | ArrayForm) -> Parameter:
    if isinstance(leaf, ScalarForm):
        return Parameter(leaf.type.dtype, scalar_type=leaf.type.python_type)
    unknown = (None,) * leaf.rank
    return Parameter(leaf.dtype, is_array=True, sizes=unknown, strides=unknown)


def assemble(form: Form, parts: Iterator[Any]) -> object:
    if isinstance(form, Fixed):
        assert isinstance(form.item, Constant)
        return form.item.value
    if isinstance(form, TupleForm):
        return tuple_of(form.kind, (assemble(item, parts) for item in form.items))
    part = next(parts)
    if isinstance(form, MixedForm):
        return [assemble(alternative, parts) for alternative in form.alternatives][part]
    if isinstance(form, ArrayForm) and form.container:
        return buffers.restore_container(part, form.container)
    return part


def compile_warning(site: WarningSite, sources: Sequence[Source]) -> CodeType:
    """Code that makes NumPy give the warning of `site`, at its line and under `np.errstate`."""
    source = sources[site.location.source]
    line = source.first_line + site.location.line - 1
    tree = ast.increment_lineno(ast.parse(site.expression, mode="eval"), line - 1)
    return compile(tree, source.filename, "eval")


def finish_call(
    form: Form, warnings: Sequence[CodeType], scope: dict[str, Any], parts: list[Any]
) -> object:
    """Gives the `warnings` whose flags end `parts`, in the module `scope`. Returns the result."""
    remaining = iter(parts)
    result = assemble(form, remaining)
    for code in itertools.compress(warnings, remaining):
        eval(code, scope, overflow.EXPRESSION_OPERANDS)
    return result


def raise_failure(
    failures: list[Failure], sources: list[Source], code: int, *shown: int
) -> NoReturn:
    kind, message, (source, line, column) = failures[code]
    error = kind() if message is None else kind(message.format(*shown))
    error.add_note(sources[source].quote(line, column))
    raise error
