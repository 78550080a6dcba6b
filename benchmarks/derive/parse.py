"""Reads a kernel's Python text into a typed tree, with NumPy 2's promotion rules.

The subset is what the kernels need. Three things differ from Python, so kernels must
not rely on them: both sides of `and`, `or` and a conditional expression may be
evaluated, `//` and `%` truncate, and a negative subscript does not wrap.
"""

import ast
import inspect
import textwrap
from collections import Counter
from functools import reduce

import numpy as np

from benchmarks.derive.tree import (
    Assign,
    Block,
    Branch,
    Constant,
    Element,
    Expression,
    Loop,
    Operation,
    Parameter,
    Program,
    Statement,
    Type,
    Variable,
    index,
)
from benchmarks.kernel import ArraySpec, Kernel

_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "pow",
    ast.RShift: ">>",
    ast.BitAnd: "&",
    ast.BitXor: "^",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.And: "and",
    ast.Or: "or",
}
_MATH_FUNCTIONS = {"np.sqrt": "sqrt", "np.exp": "exp", "np.tanh": "tanh"}
_CASTS = {f"np.{t.value}": t for t in Type if t.value[-1].isdigit()}


class UnsupportedKernelError(Exception):
    """The kernel uses Python that has no C and MLIR form here."""


def promote(left: Type, right: Type) -> Type:
    if left is right or right is Type.INDEX:
        return left
    if left is Type.INDEX:
        return right
    if Type.WEAK_FLOAT in (left, right):
        other = right if left is Type.WEAK_FLOAT else left
        return other if other.is_float else Type.F64
    return Type(np.result_type(left.value, right.value).name)


def cast(value: Expression, target: Type) -> Expression:
    if value.type is target:
        return value
    if isinstance(value, Constant):
        return Constant(target, np.dtype(target.value).type(value.value).item())
    return Operation(target, "cast", (value,))


def _promoted(*operands: Expression, at_least: Type = Type.INDEX) -> tuple[Expression, ...]:
    common = promote(reduce(promote, (operand.type for operand in operands)), at_least)
    return tuple(cast(operand, common) for operand in operands)


def _arithmetic(name: str, *operands: Expression) -> Expression:
    is_real = name in ("/", "pow", *_MATH_FUNCTIONS.values())
    operands = _promoted(*operands, at_least=Type.WEAK_FLOAT if is_real else Type.INDEX)
    return Operation(operands[0].type, name, operands)


def _logical(name: str, operands: list[Expression]) -> Expression:
    return reduce(lambda a, b: Operation(Type.BOOL, name, (a, b)), operands)


class _Parser:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        lines, first_line = inspect.getsourcelines(kernel.function)
        module = ast.parse(textwrap.dedent("".join(lines)))
        function = ast.increment_lineno(module, first_line - 1).body[0]
        assert isinstance(function, ast.FunctionDef)
        self.body = function.body[ast.get_docstring(function) is not None :]
        self.assignments = Counter(
            node.id
            for node in ast.walk(function)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        )
        self.types = dict.fromkeys(kernel.size_names, Type.INDEX)
        self.types |= {k: Type(v.dtype.name) for k, v in kernel.operands.items()}
        #: Named index expressions are inlined, so that subscripts stay affine.
        self.inlined: dict[str, Expression] = {}

    def program(self) -> Program:
        # A variable's type is the promotion of all that is assigned to it.
        while True:
            known = dict(self.types)
            body = self.block(self.body)
            if known == self.types:
                return Program(tuple(map(self.parameter, self.kernel.parameters)), body)

    def parameter(self, name: str) -> Parameter:
        operand = self.kernel.operands.get(name)
        if not isinstance(operand, ArraySpec):
            return Parameter(name, self.types[name])
        shape = ast.parse(operand.shape, mode="eval").body
        return Parameter(name, self.types[name], self.subscripts(shape))

    def unsupported(self, node: ast.expr | ast.stmt) -> UnsupportedKernelError:
        path = self.kernel.function.__code__.co_filename
        text = ast.unparse(node).splitlines()[0]
        return UnsupportedKernelError(f"{path}:{node.lineno}: unsupported: {text}")

    def block(self, nodes: list[ast.stmt]) -> Block:
        return tuple(s for node in nodes if (s := self.statement(node)))

    def statement(self, node: ast.stmt) -> Statement | None:
        match node:
            case ast.Assign([target], value):
                return self.assign(target, self.expression(value))
            case ast.AugAssign(target, op, value) if type(op) in _OPERATORS:
                operands = self.expression(target), self.expression(value)
                return self.assign(target, _arithmetic(_OPERATORS[type(op)], *operands))
            case ast.If(test, then, otherwise):
                condition = self.expression(test)
                return Branch(condition, self.block(then), self.block(otherwise))
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), args), body, []):
                bounds = [cast(self.expression(arg), Type.INDEX) for arg in args]
                start, stop = bounds[:2] if len(bounds) > 1 else (index(0), bounds[0])
                step = bounds[2] if len(bounds) > 2 else index(1)
                if isinstance(step, Constant) and (step.value > 0 or step.value == -1):
                    self.types[name] = Type.INDEX
                    return Loop(name, start, stop, int(step.value), self.block(body))
        raise self.unsupported(node)

    def assign(self, node: ast.expr, value: Expression) -> Assign | None:
        if isinstance(node, ast.Name):
            if value.type is Type.INDEX and self.assignments[node.id] == 1:
                self.inlined[node.id] = value
                return None
            self.types[node.id] = promote(self.types.get(node.id, value.type), value.type)
        target = self.expression(node)
        if not isinstance(target, Variable | Element):
            raise self.unsupported(node)
        return Assign(target, cast(value, target.type))

    def subscripts(self, node: ast.expr) -> tuple[Expression, ...]:
        nodes = node.elts if isinstance(node, ast.Tuple) else [node]
        return tuple(cast(self.expression(n), Type.INDEX) for n in nodes)

    def expression(self, node: ast.expr) -> Expression:
        match node:
            case ast.Constant(int(whole)):
                return index(whole)
            case ast.Constant(float(real)):
                return Constant(Type.WEAK_FLOAT, real)
            case ast.Name(name) if name in self.inlined:
                return self.inlined[name]
            case ast.Name(name) if name in self.types and name not in self.kernel.arrays:
                return Variable(self.types[name], name)
            case ast.Subscript(ast.Name(name), where) if name in self.kernel.arrays:
                return Element(self.types[name], name, self.subscripts(where))
            case ast.UnaryOp(ast.USub(), operand):
                value = self.expression(operand)
                if isinstance(value, Constant):
                    return Constant(value.type, -value.value)
                return _arithmetic("neg", value)
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                pair = self.expression(left), self.expression(right)
                return _arithmetic(_OPERATORS[type(op)], *pair)
            case ast.BoolOp(connective, values):
                conditions = [self.expression(value) for value in values]
                return _logical(_OPERATORS[type(connective)], conditions)
            case ast.Compare(left, ops, rest) if {*map(type, ops)} <= _OPERATORS.keys():
                sides = [self.expression(side) for side in (left, *rest)]
                links: list[Expression] = [
                    Operation(Type.BOOL, _OPERATORS[type(op)], _promoted(a, b))
                    for op, a, b in zip(ops, sides, sides[1:], strict=False)
                ]
                return _logical("and", links)
            case ast.IfExp(test, then, otherwise):
                arms = _promoted(self.expression(then), self.expression(otherwise))
                return Operation(arms[0].type, "select", (self.expression(test), *arms))
            case ast.Call(_, [_, *_], []):
                return self.call(node)
        raise self.unsupported(node)

    def call(self, node: ast.Call) -> Expression:
        name = ast.unparse(node.func)
        operands = [self.expression(argument) for argument in node.args]
        if name in ("min", "max"):
            return reduce(lambda a, b: _arithmetic(name, a, b), operands)
        if name in _CASTS:
            return cast(operands[0], _CASTS[name])
        if name in _MATH_FUNCTIONS or name == "abs":
            return _arithmetic(_MATH_FUNCTIONS.get(name, name), operands[0])
        raise self.unsupported(node)


def parse(kernel: Kernel) -> Program:
    return _Parser(kernel).program()
