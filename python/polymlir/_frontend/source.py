"""The text of a function, verified against its code object, since its file may have been edited."""

import __future__

import ast
import contextlib
import functools
import inspect
import linecache
import sys
import textwrap
import types
import warnings
import weakref
from collections.abc import Iterator
from dataclasses import dataclass

from polymlir._errors import UnsupportedError

_FUTURE_FLAGS = __future__.annotations.compiler_flag
_FLAGS_OF_SIGNATURE = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS


@dataclass(frozen=True)
class Source:
    name: str
    filename: str
    first_line: int
    lines: tuple[str, ...]

    def parse(self) -> ast.FunctionDef:
        """A new syntax tree, in which the first line is line 1."""
        is_indented = self.lines[0][0].isspace()
        # Unlike dedenting, this keeps the columns, and the lines inside strings.
        tree = ast.parse("if True:\n" * is_indented + "".join(self.lines)).body[0]
        if isinstance(tree, ast.If):
            tree = ast.increment_lineno(tree.body[0], -1)
        if not isinstance(tree, ast.FunctionDef):
            raise UnsupportedError(f"{self.name} must be defined with `def`")
        return tree

    def quote(self, line: int, column: int) -> str:
        """One line, in the manner of a traceback. `column` counts bytes, as `ast` does."""
        text = self.lines[line - 1].rstrip()
        before = text.encode()[:column].decode(errors="ignore").lstrip()
        place = f'File "{self.filename}", line {self.first_line + line - 1}, in {self.name}'
        return textwrap.indent(f"{place}\n  {text.lstrip()}\n  {' ' * len(before)}^", "  ")


_sources: weakref.WeakKeyDictionary[types.FunctionType, tuple[types.CodeType, Source]]
_sources = weakref.WeakKeyDictionary()


def remember(function: types.FunctionType, source: Source) -> Source:
    _sources[function] = (function.__code__, source)
    return source


#: The lines of each function's file, as they were when a jitted function first referred to it.
_saved_files: weakref.WeakKeyDictionary[types.FunctionType, list[str]] = weakref.WeakKeyDictionary()


def save_files(function: types.FunctionType) -> None:
    """Keeps the files of `function` and of the functions that it names, in case they are edited."""
    if function in _saved_files:
        return
    code, scope = function.__code__, function.__globals__
    linecache.checkcache(code.co_filename)
    _saved_files[function] = linecache.getlines(code.co_filename, scope)
    named = [scope.get(name) for name in code.co_names]
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):
            named.append(cell.cell_contents)
    modules = [vars(value) for value in named if type(value) is types.ModuleType]
    for value in [*named, *(module.get(name) for module in modules for name in code.co_names)]:
        if type(value) is types.FunctionType and not str(value.__module__).startswith("numpy"):
            save_files(value)


def _compute_fingerprint(value: object) -> object:
    """What decides the behaviour of a code object or a constant. It omits source positions."""
    if isinstance(value, tuple):
        return tuple(map(_compute_fingerprint, value))
    if isinstance(value, frozenset):
        return frozenset(map(_compute_fingerprint, value))
    if not isinstance(value, types.CodeType):
        return type(value), value if isinstance(value, int) else repr(value)
    names = (value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars)
    counts = (value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount)
    flags = value.co_flags & _FLAGS_OF_SIGNATURE
    return value.co_code, names, counts, flags, _compute_fingerprint(value.co_consts)


def _walk_code(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _walk_code(constant)


@functools.lru_cache(maxsize=16)
def _compile_file(
    text: str, flags: int, is_by_statement: bool, pytest_config: object, has_pytest_asserts: bool
) -> list[types.CodeType]:
    """Every code object of a module. IPython compiles each statement alone, to other bytecode."""
    flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    modules = []
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(SyntaxError, ValueError):
        tree = ast.parse(text)
        if has_pytest_asserts and (rewriter := sys.modules.get("_pytest.assertion.rewrite")):
            rewriter.rewrite_asserts(tree, text.encode(), None, pytest_config)
        for statements in [[node] for node in tree.body] if is_by_statement else [tree.body]:
            module = ast.Module(statements, [])
            modules.append(compile(module, "<source>", "exec", flags, dont_inherit=True))
    return [code for module in modules for code in _walk_code(module)]


def _find_first_line(function: types.FunctionType, lines: list[str]) -> int | None:
    """The line of the definition in `lines` that compiles to the code of `function`."""
    code = function.__code__
    has_pytest_asserts = "@pytest_ar" in code.co_names
    loader = function.__globals__.get("__loader__") if has_pytest_asserts else None
    flags, config = code.co_flags & _FUTURE_FLAGS, getattr(loader, "config", None)
    fingerprint = _compute_fingerprint(code)
    for is_by_statement in (False, True):
        others = _compile_file("".join(lines), flags, is_by_statement, config, has_pytest_asserts)
        first_lines = [
            other.co_firstlineno
            for other in others
            if other.co_name == code.co_name and _compute_fingerprint(other) == fingerprint
        ]
        if first_lines:
            return min(first_lines, key=lambda line: abs(line - code.co_firstlineno))
    return None


def _read_file_versions(function: types.FunctionType) -> Iterator[list[str]]:
    """The versions of the file of `function` that are available."""
    yield _saved_files.get(function, [])
    filename = function.__code__.co_filename
    saved = list(_saved_files.items())
    yield from {id(x): x for other, x in saved if other.__code__.co_filename == filename}.values()
    yield linecache.getlines(filename, function.__globals__)
    with contextlib.suppress(OSError, IndexError):
        yield inspect.findsource(function.__code__)[0]


def source_of(function: types.FunctionType) -> Source:
    """The text that `function` was compiled from. Raises `UnsupportedError` if it is lost."""
    code = function.__code__
    if (known := _sources.get(function)) and known[0] is code:
        return known[1]
    if code.co_name == "<lambda>":
        raise UnsupportedError("a lambda cannot be compiled; use `def`")
    has_file = False
    for lines in filter(None, _read_file_versions(function)):
        has_file = True
        if first_line := _find_first_line(function, lines):
            block = tuple(inspect.getblock(lines[first_line - 1 :]))
            return remember(function, Source(code.co_name, code.co_filename, first_line, block))
    if has_file:
        raise UnsupportedError(
            f"the source of {code.co_name} in {code.co_filename} does not match the function that "
            "was loaded; if the file has been edited, reload its module"
        )
    raise UnsupportedError(
        f"the source of {code.co_name} cannot be found; define it in a file, a notebook or IPython"
    )
