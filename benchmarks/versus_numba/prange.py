"""Puts `prange` where a careful user of Numba would: on the outermost loops that are parallel.

A loop counts as parallel if it carries no variable and, in a small run that records every access,
no two of its iterations touch an element that one of them writes.
"""

import ast
import inspect
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from benchmarks.kernel import Array, Function, Kernel
from polymlir._frontend.structure import Body


class _Recorder:
    def __init__(self) -> None:
        self.sequential: set[int] = set()
        #: For each running loop: its line, its counter, and who read and wrote each element.
        self._running: list[list[Any]] = []

    def loop(self, line: int, counters: Iterable[int]) -> Iterator[int]:
        state: list[Any] = [line, None, {}, {}]
        self._running.append(state)
        for state[1] in counters:
            yield state[1]
        self._running.pop()

    def touch(self, element: object, is_write: bool) -> None:
        for line, counter, readers, writers in self._running:
            others = [writers, readers] if is_write else [writers]
            if any(first.get(element, counter) != counter for first in others):
                self.sequential.add(line)
            (writers if is_write else readers).setdefault(element, counter)


class _Watched:
    def __init__(self, array: Array, recorder: _Recorder) -> None:
        self._array, self._recorder = array, recorder

    def __getitem__(self, index: Any) -> Any:
        self._recorder.touch((id(self), index), is_write=False)
        return self._array[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        self._recorder.touch((id(self), index), is_write=True)
        self._array[index] = value


def _rewrite(
    function: Function, edit: Callable[[ast.FunctionDef], None], **names: object
) -> Function:
    tree = _parse(function)
    edit(tree)
    scope = {**function.__globals__, **names}
    exec(compile(ast.fix_missing_locations(ast.Module([tree], [])), "<prange>", "exec"), scope)
    rewritten: Function = scope[tree.name]
    return rewritten


def _parse(function: Function) -> ast.FunctionDef:
    tree = ast.parse(inspect.getsource(function)).body[0]
    assert isinstance(tree, ast.FunctionDef)
    tree.decorator_list = []
    return tree


def _find_sequential(kernel: Kernel) -> set[int]:
    def watch(tree: ast.FunctionDef) -> None:
        for node in ast.walk(tree):
            if isinstance(node, ast.For):
                arguments = [ast.Constant(node.lineno), node.iter]
                node.iter = ast.Call(ast.Name("watched", ast.Load()), arguments, [])

    # Small, and in the same order as the real sizes.
    real = kernel.sizes("cache")
    ranks = sorted(set(real.values()))
    inputs = kernel.inputs({name: min(n, 6 + 2 * ranks.index(n)) for name, n in real.items()})
    recorder = _Recorder()
    arrays = {name: _Watched(inputs[name], recorder) for name in kernel.arrays}  # type: ignore[arg-type]
    _rewrite(kernel.function, watch, watched=recorder.loop)(**{**inputs, **arrays})
    carried = Body(_parse(kernel.function)).carried
    lines = {node.lineno for node, names in carried.items() if names and isinstance(node, ast.For)}
    return recorder.sequential | lines


def with_prange(kernel: Kernel, prange: object) -> Function | None:
    """None if no loop is parallel."""
    sequential = _find_sequential(kernel)
    marked = []

    def mark(node: ast.AST) -> None:
        if isinstance(node, ast.For) and node.lineno not in sequential:
            call = node.iter
            # Numba takes no step but 1.
            if isinstance(call, ast.Call) and len(call.args) < 3:
                call.func = ast.Name("prange", ast.Load())
                marked.append(node)
                return
        for child in ast.iter_child_nodes(node):
            mark(child)

    function = _rewrite(kernel.function, mark, prange=prange)
    return function if marked else None
