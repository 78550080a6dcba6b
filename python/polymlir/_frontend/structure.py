"""Rewrites `break`, `continue` and `return` as assignments to flags, and finds live variables.

The names of the flags start with `$`, so that they cannot clash with the user's.
"""

import ast
from collections.abc import Iterable, Sequence
from typing import NamedTuple

RESULT = "$result"
_RETURNED = "$returned"


class ForUntil(ast.For):
    """A `for` loop that also ends before an iteration if the flag `until` is set."""

    _fields = (*ast.For._fields, "until")
    until: ast.Name


class _Rewritten(NamedTuple):
    statements: list[ast.stmt]
    #: The flags that may be set at the end.
    flags: frozenset[str] = frozenset()
    #: Control never reaches what follows.
    always_jumps: bool = False


def _at(place: ast.stmt, node: ast.stmt) -> ast.stmt:
    return ast.fix_missing_locations(ast.copy_location(node, place))


def _assign(place: ast.stmt, name: str, value: ast.expr) -> ast.stmt:
    return _at(place, ast.Assign([ast.Name(name, ast.Store())], value))


def _set(place: ast.stmt, flags: Iterable[str], value: bool) -> list[ast.stmt]:
    return [_assign(place, flag, ast.Constant(value)) for flag in flags]


def _unless(place: ast.stmt, flags: frozenset[str], body: list[ast.stmt]) -> list[ast.stmt]:
    if not flags or not body:
        return body
    names: list[ast.expr] = [ast.Name(flag, ast.Load()) for flag in sorted(flags)]
    test = ast.BoolOp(ast.Or(), names) if len(names) > 1 else names[0]
    return [_at(place, ast.If(test, [], body))]


def _jump(node: ast.Break | ast.Continue | ast.Return, depth: int) -> _Rewritten:
    if isinstance(node, ast.Return):
        flags = [_RETURNED, *(f"$stop{outer + 1}" for outer in range(depth))]
        result = _assign(node, RESULT, node.value or ast.Constant(None))
        return _Rewritten([result, *_set(node, flags, True)], frozenset({_RETURNED}), True)
    flag = f"$stop{depth}" if isinstance(node, ast.Break) else f"$skip{depth}"
    return _Rewritten(_set(node, [flag], True), frozenset({flag}), True)


def _loop(node: ast.For | ast.While, depth: int) -> _Rewritten:
    stop, skip = f"$stop{depth + 1}", f"$skip{depth + 1}"
    body = _rewrite(node.body, depth + 1)
    statements = _set(node, body.flags & {skip}, False) + body.statements
    may_stop = bool(body.flags & {stop, _RETURNED})
    until = ast.Name(stop, ast.Load())
    loop: ast.stmt
    if isinstance(node, ast.While):
        guarded = ast.BoolOp(ast.And(), [ast.UnaryOp(ast.Not(), until), node.test])
        loop = ast.While(guarded if may_stop else node.test, statements, [])
    elif may_stop:
        loop = ForUntil(node.target, node.iter, statements, [])
        loop.until = until
    else:
        loop = ast.For(node.target, node.iter, statements, [])
    stops = frozenset({stop} if may_stop else ())
    otherwise = _rewrite(node.orelse, depth)
    is_endless = (
        isinstance(node, ast.While) and isinstance(node.test, ast.Constant) and node.test.value
    )
    return _Rewritten(
        [*_set(node, stops, False), _at(node, loop), *_unless(node, stops, otherwise.statements)],
        (body.flags & {_RETURNED}) | otherwise.flags,
        stop not in body.flags and bool(is_endless or otherwise.always_jumps),
    )


def _follow(place: ast.stmt, first: _Rewritten, rest: _Rewritten) -> _Rewritten:
    if first.always_jumps:
        return first
    statements = first.statements + _unless(place, first.flags, rest.statements)
    return _Rewritten(statements, first.flags | rest.flags, rest.always_jumps)


def _rewrite(statements: Sequence[ast.stmt], depth: int) -> _Rewritten:
    rest = _Rewritten([])
    for node in reversed(statements):
        if isinstance(node, ast.If):
            then, otherwise = _rewrite(node.body, depth), _rewrite(node.orelse, depth)
            # What follows a branch that jumps joins the other, and so keeps its condition.
            if then.always_jumps:
                otherwise, rest = _follow(node, otherwise, rest), _Rewritten([])
            elif otherwise.always_jumps:
                then, rest = _follow(node, then, rest), _Rewritten([])
            first = _Rewritten(
                [_at(node, ast.If(node.test, then.statements, otherwise.statements))],
                then.flags | otherwise.flags,
                then.always_jumps and otherwise.always_jumps,
            )
        elif isinstance(node, ast.For | ast.While):
            first = _loop(node, depth)
        elif isinstance(node, ast.Break | ast.Continue | ast.Return):
            first = _jump(node, depth)
        else:
            first = _Rewritten([node], always_jumps=isinstance(node, ast.Raise))
        rest = _follow(node, first, rest)
    return rest


def _names(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def _find_indices(function: ast.FunctionDef) -> set[ast.AST]:
    def subscripts(root: ast.AST) -> list[ast.Subscript]:
        return [node for node in ast.walk(root) if isinstance(node, ast.Subscript)]

    everywhere = subscripts(function)
    texts = {ast.dump(inner) for node in everywhere for inner in subscripts(node.slice)}
    return {node for node in everywhere if texts and ast.dump(node) in texts}


class Body:
    """A function's statements with no jumps. They leave the return value in `RESULT`."""

    def __init__(self, function: ast.FunctionDef) -> None:
        ending = _at(function, ast.Return(None))
        self.statements = _set(function, [_RETURNED], False)
        self.statements += _rewrite([*function.body, ending], 0).statements
        #: For a branch or loop, the variables that it assigns and that are read later.
        self.carried: dict[ast.stmt, list[str]] = {}
        self._find_live(self.statements, {RESULT})
        #: The subscripts that also stand, with the same text, in the index of another.
        self.indices = _find_indices(function)

    def _find_live(self, statements: Sequence[ast.stmt], live: set[str]) -> set[str]:
        for node in reversed(statements):
            assigned = _names(node, ast.Store)
            if isinstance(node, ast.If):
                self.carried[node] = sorted(assigned & live)
                arms = self._find_live(node.body, live) | self._find_live(node.orelse, live)
                live = arms | _names(node.test, ast.Load)
            elif isinstance(node, ast.For | ast.While):
                live = self._find_live_in_loop(node, live)
            elif isinstance(node, ast.AugAssign):
                live = live | assigned | _names(node, ast.Load)
            elif not (isinstance(node, ast.AnnAssign) and node.value is None):
                live = (live - assigned) | _names(node, ast.Load)
        return live

    def _find_live_in_loop(self, node: ast.For | ast.While, after: set[str]) -> set[str]:
        test = node.test if isinstance(node, ast.While) else getattr(node, "until", ast.Pass())
        target = node.target if isinstance(node, ast.For) else ast.Pass()
        exposed = self._find_live(node.body, set()) - _names(target, ast.Store)
        head = after | exposed | _names(test, ast.Load) | _names(target, ast.Load)
        self._find_live(node.body, head)
        self.carried[node] = sorted(_names(node, ast.Store) & head)
        return head | _names(node.iter, ast.Load) if isinstance(node, ast.For) else head
