"""A typed tree of loops, from which the C and the MLIR are printed."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum


class Type(Enum):
    """Values are NumPy's names. INDEX and WEAK_FLOAT are Python's int and float."""

    BOOL = "bool"
    INDEX = "int"
    WEAK_FLOAT = "float"
    I8 = "int8"
    U8 = "uint8"
    I16 = "int16"
    I32 = "int32"
    I64 = "int64"
    F32 = "float32"
    F64 = "float64"

    @property
    def is_float(self) -> bool:
        return self in (Type.WEAK_FLOAT, Type.F32, Type.F64)

    @property
    def bits(self) -> int:
        widths = {Type.BOOL: 1, Type.I8: 8, Type.U8: 8, Type.I16: 16, Type.I32: 32}
        return 32 if self is Type.F32 else widths.get(self, 64)


@dataclass(frozen=True)
class Constant:
    type: Type
    value: int | float


@dataclass(frozen=True)
class Variable:
    type: Type
    name: str


@dataclass(frozen=True)
class Element:
    type: Type
    name: str
    operands: tuple["Expression", ...]


@dataclass(frozen=True)
class Operation:
    """An operator as Python spells it, a function's name, `neg`, `cast` or `select`."""

    type: Type
    name: str
    operands: tuple["Expression", ...]


Expression = Constant | Variable | Element | Operation
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


@dataclass(frozen=True)
class Assign:
    target: Variable | Element
    value: Expression


@dataclass(frozen=True)
class Loop:
    """`for counter in range(start, stop, step)`."""

    counter: str
    start: Expression
    stop: Expression
    step: int
    body: "Block"


@dataclass(frozen=True)
class Branch:
    condition: Expression
    then: "Block"
    otherwise: "Block"


Statement = Assign | Loop | Branch
Block = tuple[Statement, ...]


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type
    #: None for a size or a scalar.
    shape: tuple[Expression, ...] | None = None

    @property
    def is_size(self) -> bool:
        return self.type is Type.INDEX


@dataclass(frozen=True)
class Program:
    parameters: tuple[Parameter, ...]
    body: Block


def index(value: int) -> Constant:
    return Constant(Type.INDEX, value)


def index_operation(name: str, *operands: Expression) -> Expression:
    return Operation(Type.INDEX, name, operands)


def subexpressions(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, Element | Operation):
        for operand in expression.operands:
            yield from subexpressions(operand)


def variables(expression: Expression) -> set[str]:
    return {e.name for e in subexpressions(expression) if isinstance(e, Variable)}


def depends_on_data(expression: Expression) -> bool:
    return any(
        isinstance(e, Element | Variable) and e.type is not Type.INDEX
        for e in subexpressions(expression)
    )


def statements(block: Block) -> Iterator[Statement]:
    for statement in block:
        yield statement
        if isinstance(statement, Loop):
            yield from statements(statement.body)
        elif isinstance(statement, Branch):
            yield from statements(statement.then + statement.otherwise)


def assigned_scalars(block: Block) -> dict[str, Type]:
    targets = (s.target for s in statements(block) if isinstance(s, Assign))
    return {t.name: t.type for t in targets if isinstance(t, Variable)}


def written_arrays(block: Block) -> set[str]:
    targets = (s.target for s in statements(block) if isinstance(s, Assign))
    return {t.name for t in targets if isinstance(t, Element)}


def substitute(expression: Expression, values: Mapping[str, Expression]) -> Expression:
    if isinstance(expression, Variable):
        return values.get(expression.name, expression)
    if isinstance(expression, Constant):
        return expression
    operands = tuple(substitute(operand, values) for operand in expression.operands)
    return replace(expression, operands=operands)


def map_expressions(block: Block, change: Callable[[Expression], Expression]) -> Block:
    """Applies `change` to each whole expression in `block`."""

    def visit(statement: Statement) -> Statement:
        if isinstance(statement, Assign):
            target = change(statement.target)
            assert isinstance(target, Variable | Element)
            return Assign(target, change(statement.value))
        if isinstance(statement, Loop):
            return replace(
                statement,
                start=change(statement.start),
                stop=change(statement.stop),
                body=map_expressions(statement.body, change),
            )
        return Branch(
            change(statement.condition),
            map_expressions(statement.then, change),
            map_expressions(statement.otherwise, change),
        )

    return tuple(map(visit, block))
