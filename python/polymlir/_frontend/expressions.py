"""Evaluates the expressions of one call of a function."""

import ast
import inspect
import types
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

import numpy as np

from polymlir._frontend import (
    arrays,
    buffers,
    callees,
    checks,
    control,
    conversions,
    iteration,
    library,
    numpy_functions,
    operations,
    reductions,
    scalars,
    selection,
)
from polymlir._frontend.bindings import Bindings
from polymlir._frontend.builder import Builder, Location, Value
from polymlir._frontend.iteration import Iteration
from polymlir._frontend.structure import Body
from polymlir._frontend.values import (
    NONE,
    UNBOUND,
    Array,
    Constant,
    Elementwise,
    Item,
    Mixed,
    RejectedError,
    Slice,
    describe,
    type_of_number,
)

_CONSTRUCTS = {
    "List": "a list that is kept (use a tuple or an array)",
    "Dict": "a dictionary",
    "ListComp": "a comprehension",
    "SetComp": "a comprehension",
    "DictComp": "a comprehension",
    "GeneratorExp": "a generator expression",
    "JoinedStr": "an f-string",
    "FormattedValue": "a format or conversion in an f-string",
    "NamedExpr": "`:=`",
    "FunctionDef": "a nested function",
    "ClassDef": "a class",
    "ImportFrom": "`import`",
    "Delete": "`del`",
}


class Program(Protocol):
    """What the calls of one translation share."""

    builder: Builder
    bindings: Bindings

    def admit(self, value: object, name: str) -> Item:
        """The item for an object from outside the function, which the source calls `name`."""

    def inline(self, callee: object, items: Sequence[Item], named: dict[str, Item]) -> Item:
        """Translates a call of one of the user's functions in place."""


def reject(node: ast.AST) -> RejectedError:
    kind = type(node).__name__
    return RejectedError(f"{_CONSTRUCTS.get(kind, f'`{kind.lower()}`')} is not supported")


def _as_tuple(node: ast.expr) -> ast.expr:
    """A list that is used at once, as a shape often is, is as good as a tuple."""
    if not isinstance(node, ast.List):
        return node
    return ast.copy_location(ast.Tuple(list(map(_as_tuple, node.elts))), node)


class Evaluator:
    def __init__(
        self, program: Program, function: types.FunctionType, number: int | None, body: Body
    ) -> None:
        self.body = body
        self.program = program
        self.b = program.builder
        self.function = function
        #: The function's position among the user's. One of the library has the place of its call.
        self.number = number
        self.variables: dict[str, Item] = {}

    def move_to(self, node: ast.expr | ast.stmt) -> None:
        if self.number is not None:
            self.b.location = Location(self.number, node.lineno, node.col_offset)

    def evaluate(self, node: ast.expr) -> Item:
        """May give an array expression, which must be used before anything is written."""
        outer = self.b.location
        self.move_to(node)
        result = self._evaluate(node)
        self.b.location = outer
        return result

    def settle(self, node: ast.expr) -> Item:
        return arrays.materialise(self.b, self.evaluate(node))

    def evaluate_all(self, nodes: Sequence[ast.expr]) -> list[Item]:
        items: list[Item] = []
        for node in nodes:
            if self.may_write(node):
                items = [arrays.materialise(self.b, item) for item in items]
            if not isinstance(node, ast.Starred):
                items.append(self.evaluate(node))
            elif isinstance(spread := self.evaluate(node.value), tuple):
                items += spread
            else:
                raise RejectedError("only a tuple can be unpacked with *")
        return items

    def may_write(self, node: ast.expr) -> bool:
        """Whether `node` has a call that is not known to leave arrays alone."""
        calls = (call for call in ast.walk(node) if isinstance(call, ast.Call))
        return not all(map(self._only_reads, calls))

    def _only_reads(self, call: ast.Call) -> bool:
        found = self._named(call.func)
        if isinstance(found, np.ufunc):
            is_spread = any(isinstance(node, ast.Starred) for node in call.args)
            return len(call.args) == found.nin and not is_spread and not call.keywords
        return callees.is_known(found)

    def _named(self, node: ast.expr) -> object:
        """The object of a dotted name from outside the function. None for anything else."""
        if isinstance(node, ast.Attribute):
            owner = self._named(node.value)
            is_known = isinstance(owner, types.ModuleType) and hasattr(owner, node.attr)
            return self.program.bindings.attribute(owner, node.attr) if is_known else None
        if not isinstance(node, ast.Name):
            return None
        if not self._is_local(node.id):
            return self.program.bindings.name(self.function, node.id)
        item = self.variables.get(node.id)
        return item.value if isinstance(item, Constant) else None

    def _is_local(self, name: str) -> bool:
        code = self.function.__code__
        return name in code.co_varnames or name in code.co_cellvars or name.startswith("$")

    def _evaluate(self, node: ast.expr) -> Item:
        match node:
            case ast.Constant():
                return Constant(node.value)
            case ast.Name():
                return self._read(node.id)
            case ast.Tuple():
                return tuple(arrays.materialise(self.b, i) for i in self.evaluate_all(node.elts))
            case ast.Slice():
                ends = (node.lower, node.upper, node.step)
                return Slice(*(self.evaluate(end) if end else NONE for end in ends))
            case ast.UnaryOp(op=ast.Not()):
                return operations.negate(self.b, self.evaluate(node.operand))
            case ast.UnaryOp():
                operation = operations.OPERATORS[type(node.op)]
                return operations.apply(self.b, operation, self.evaluate(node.operand))
            case ast.BinOp():
                return self.combine(node.op, *self.evaluate_all([node.left, node.right]))
            case ast.BoolOp():
                return self._short_circuit(isinstance(node.op, ast.And), node.values)
            case ast.Compare():
                return self._compare(node)
            case ast.IfExp():
                then, otherwise = (partial(self.settle, arm) for arm in (node.body, node.orelse))
                return control.choose(self.b, self.test(node.test), then, otherwise)
            case ast.Subscript():
                operands = self.evaluate_all([node.value, node.slice])
                read = partial(self.subscript, is_index=node in self.body.indices)
                return operations.dispatch(self.b, operands, read)
            case ast.Attribute():
                return self._attribute(self.evaluate(node.value), node.attr)
            case ast.Call():
                return self._call(node)
        raise reject(node)

    def test(self, node: ast.expr) -> Value | bool:
        """The truth of `node`. Unlike its value, that has one type however `and` and `or` go."""
        if not isinstance(node, ast.BoolOp):
            return operations.truth(self.b, self.evaluate(node))

        def truth(operand: ast.expr) -> Item:
            return conversions.from_condition(self.test(operand))

        is_and = isinstance(node.op, ast.And)
        result = truth(node.values[0])
        for operand in node.values[1:]:
            arms: list[Callable[[], Item]] = [
                partial(truth, operand),
                partial(Constant, not is_and),
            ]
            condition = conversions.to_condition(self.b, result)
            result = control.choose(self.b, condition, *(arms if is_and else arms[::-1]))
        return conversions.to_condition(self.b, result)

    def _read(self, name: str) -> Item:
        if not self._is_local(name):
            return self.program.admit(self.program.bindings.name(self.function, name), name)

        def require_bound(item: Item) -> Item:
            if item is UNBOUND:
                message = (
                    f"cannot access local variable '{name}' where it is not associated with a value"
                )
                checks.fail(self.b, UnboundLocalError, message)
            return item

        item = self.variables.get(name, UNBOUND)
        if isinstance(item, Mixed) and UNBOUND in item.alternatives:
            return control.dispatch(self.b, [item], require_bound)
        return require_bound(item)

    def combine(self, kind: ast.operator, *items: Item, has_output: bool = False) -> Item:
        if isinstance(kind, ast.MatMult):
            return reductions.dot(self.b, *items)
        operation = operations.OPERATORS[type(kind)]._replace(has_output=has_output)
        return operations.apply(self.b, operation, *items)

    def _short_circuit(self, is_and: bool, nodes: Sequence[ast.expr]) -> Item:
        first = self.settle(nodes[0])
        if len(nodes) == 1:
            return first
        arms = [lambda: self._short_circuit(is_and, nodes[1:]), lambda: first]
        return control.choose(
            self.b, operations.truth(self.b, first), *(arms if is_and else arms[::-1])
        )

    def _compare(self, node: ast.Compare) -> Item:
        def chain(left: Item, right: Item, at: int) -> Item:
            result = self._relate(node.ops[at], left, right)
            if at + 1 == len(node.ops):
                return result
            type_ = operations.element_type(result)
            return control.choose(
                self.b,
                operations.truth(self.b, result),
                lambda: arrays.materialise(
                    self.b, chain(right, self.evaluate(node.comparators[at + 1]), at + 1)
                ),
                lambda: Constant(type_.python_type(False)),
            )

        other = node.comparators[0]
        is_search = isinstance(node.ops[0], ast.In | ast.NotIn)
        left, right = self.evaluate_all([node.left, _as_tuple(other) if is_search else other])
        return chain(left, right, 0)

    def _relate(self, kind: ast.cmpop, left: Item, right: Item) -> Item:
        if isinstance(kind, ast.Is | ast.IsNot):
            if right != NONE:
                raise RejectedError("`is` is supported only as `x is None` and `x is not None`")
            wanted = isinstance(kind, ast.Is)
            return control.dispatch(self.b, [left], lambda item: Constant((item == NONE) == wanted))
        if not isinstance(kind, ast.In | ast.NotIn):
            return operations.apply(self.b, operations.OPERATORS[type(kind)], left, right)
        if not isinstance(right, tuple):
            raise RejectedError("`in` is supported only with a tuple on its right")
        found: Item = Constant(False)
        for item in right:
            is_equal = operations.truth(self.b, self._relate(ast.Eq(), left, item))
            found = control.choose(self.b, is_equal, lambda: Constant(True), lambda f=found: f)  # type: ignore[misc]
        return found if isinstance(kind, ast.In) else operations.negate(self.b, found)

    def subscript(self, container: Item, index: Item, is_index: bool = False) -> Item:
        if isinstance(container, tuple):
            return operations.pick(self.b, container, index)
        if not isinstance(container, Array | Elementwise):
            raise RejectedError(f"{describe(container)} cannot be subscripted")
        array = arrays.in_memory(self.b, container)

        def read(*parts: Item) -> Item:
            if selected := selection.split(self.b, array, parts):
                return self.program.inline(
                    library.select, list(map(buffers.convert_to_numpy, selected)), {}
                )
            return operations.read(self.b, array, parts, is_index)

        return control.dispatch(self.b, index if isinstance(index, tuple) else [index], read)

    def _attribute(self, owner: Item, name: str) -> Item:
        if isinstance(owner, Constant):
            # What NumPy derives from a type or a number cannot change.
            is_fixed = isinstance(owner.value, np.dtype | np.finfo | np.iinfo) or type_of_number(
                owner.value
            )
            if is_fixed and hasattr(owner.value, name):
                return self.program.admit(getattr(owner.value, name), name)
            return self.program.admit(self.program.bindings.attribute(owner.value, name), name)
        if isinstance(owner, tuple) and name in (fields := getattr(owner, "_fields", ())):
            item: Item = owner[fields.index(name)]
            return item
        if name not in numpy_functions.ATTRIBUTES or isinstance(owner, tuple):
            raise RejectedError(f"the attribute {name} of {describe(owner)} is not supported")
        return operations.dispatch(
            self.b, [owner], partial(numpy_functions.ATTRIBUTES[name], self.b)
        )

    def _arguments(self, node: ast.Call) -> tuple[list[Item], dict[str, Item]]:
        names = [keyword.arg for keyword in node.keywords if keyword.arg]
        if len(names) < len(node.keywords):
            raise RejectedError("** in a call is not supported")
        nodes = [*node.args, *(keyword.value for keyword in node.keywords)]
        items = self.evaluate_all(list(map(_as_tuple, nodes)))
        split = len(items) - len(names)
        return items[:split], dict(zip(names, items[split:], strict=True))

    def _call_built_in(
        self, function: Callable[..., Item], items: list[Item], named: dict[str, Item]
    ) -> Item:
        def action(*settled: Item) -> Item:
            keywords = dict(zip(named, settled[len(items) :], strict=True))
            return callees.invoke(self.b, function, settled[: len(items)], keywords)

        return operations.dispatch(self.b, [*items, *named.values()], action)

    def _call(self, node: ast.Call) -> Item:
        if isinstance(node.func, ast.Attribute):
            owner, name = self.evaluate(node.func.value), node.func.attr
            if (
                isinstance(owner, Constant)
                and isinstance(owner.value, np.ufunc)
                and name == "outer"
            ):
                outer = partial(numpy_functions.apply_outer, owner.value)
                return self._call_built_in(outer, *self._arguments(node))
            if not isinstance(owner, Constant) or type_of_number(owner.value):
                return self._call_method(node, owner, name)
            if inspect.isroutine(getattr(type(owner.value), name, None)):
                raise RejectedError(f"the method {name} of {describe(owner)} is not supported")
            callee = self._attribute(owner, name)
        else:
            callee = self.evaluate(node.func)
        if not isinstance(callee, Constant):
            raise RejectedError(f"{describe(callee)} cannot be called")

        function = callees.find_built_in(callee.value)
        is_constant = any(callee.value is known for known in numpy_functions.CONSTANT_FUNCTIONS)
        items, named = self._arguments(node)
        if isinstance(callee.value, type) and hasattr(callee.value, "_fields"):
            return self._make_named_tuple(callee.value, items, named)
        if callees.is_from_numpy(callee.value):
            items = list(map(buffers.convert_to_numpy, items))
            named = {name: buffers.convert_to_numpy(item) for name, item in named.items()}
        if written := callees.find_in_library(callee.value, items):
            return self.program.inline(written, items, named)
        constants = [item.value for item in items if isinstance(item, Constant)]
        is_scalar = function and callee.value not in numpy_functions.FUNCTIONS
        if (is_constant or is_scalar) and len(constants) == len(items) and not named:
            return scalars.fold(self.b, callee.value, *constants)
        if function:
            return self._call_built_in(function, items, named)
        return self.program.inline(callee.value, items, named)

    def _make_named_tuple(self, kind: Any, items: list[Item], named: dict[str, Item]) -> Item:
        if kind.__new__.__module__ != f"namedtuple_{kind.__name__}":
            raise RejectedError(f"{kind.__name__} is not a plain named tuple")
        values: Any = self.program.bindings.attribute(kind.__new__, "__defaults__") or ()
        pairs = zip(kind._fields[::-1], values[::-1], strict=False)
        defaults = {name: self.program.admit(value, name) for name, value in pairs}
        missing = {n: x for n, x in defaults.items() if n not in kind._fields[: len(items)]}
        try:
            return arrays.materialise(self.b, kind(*items, **missing | named))
        except TypeError as error:
            raise RejectedError(str(error)) from None

    def _call_method(self, node: ast.Call, owner: Item, name: str) -> Item:
        if name not in numpy_functions.METHODS and name not in library.METHODS:
            raise RejectedError(f"the method {name} of {describe(owner)} is not supported")
        if any(map(self.may_write, node.args)):
            owner = arrays.materialise(self.b, owner)
        items, named = self._arguments(node)
        owner, *items = map(buffers.convert_to_numpy, (owner, *items))
        if name in library.METHODS:
            return self.program.inline(library.METHODS[name], [owner, *items], named)
        return self._call_built_in(numpy_functions.METHODS[name], [owner, *items], named)

    def iterate(self, node: ast.expr) -> Iteration:
        """Evaluates the head of a `for` loop."""
        if isinstance(node, ast.Call) and (function := iteration.find(self._named(node.func))):
            nested = node.args[: iteration.count_iterables(function)]
            operands = [
                *map(self.iterate, nested),
                *self.evaluate_all(node.args[len(nested) :]),
            ]
            named = {keyword.arg or "**": self.settle(keyword.value) for keyword in node.keywords}
            self.move_to(node)
            return callees.invoke(self.b, function, operands, named)
        return iteration.over(self.b, self.settle(_as_tuple(node)))
