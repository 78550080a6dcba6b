"""Sends a function to another process as source text, with the values that it reads.

A worker has neither the notebook that defined the function nor, perhaps, the same CPU.
"""

import ast
import importlib
import io
import pickle
import sys
import types
from typing import Any

from polymlir._frontend.source import Source, remember, source_of


def is_importable(function: Any) -> bool:
    module = sys.modules.get(function.__module__)
    return (
        function.__module__ != "__main__"
        and getattr(module, function.__qualname__, None) is function
    )


def _define(
    source: Source, scope: dict[str, object], defaults: tuple[Any, Any]
) -> types.FunctionType:
    tree = source.parse()
    # These were evaluated where the function was first defined.
    tree.decorator_list, tree.returns, tree.args.defaults = [], None, []
    tree.args.kw_defaults = [None] * len(tree.args.kwonlyargs)
    for node in ast.walk(tree.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    module = ast.increment_lineno(ast.Module([tree], []), source.first_line - 1)
    defined: dict[str, types.FunctionType] = {}
    exec(compile(module, source.filename, "exec"), scope, defined)
    function = defined[source.name]
    function.__defaults__, function.__kwdefaults__ = defaults
    remember(function, source)
    return function


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, types.ModuleType):
            return importlib.import_module, (value.__name__,)
        if not isinstance(value, types.FunctionType) or is_importable(value):
            return NotImplemented
        code = value.__code__
        names = [name for name in code.co_names if name in value.__globals__]
        source = source_of(value)
        used = {node.id for node in ast.walk(source.parse()) if isinstance(node, ast.Name)}
        scope = {name: value.__globals__[name] for name in names if name in used}
        cells = zip(code.co_freevars, value.__closure__ or (), strict=True)
        scope |= {name: cell.cell_contents for name, cell in cells}
        return _define, (source, scope, (value.__defaults__, value.__kwdefaults__))


def dumps(function: types.FunctionType) -> bytes:
    stream = io.BytesIO()
    _Pickler(stream).dump(function)
    return stream.getvalue()
