"""Prints a program as C: as written, or in the subset that Pluto parses."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import takewhile

from benchmarks.derive.linear import simplify
from benchmarks.derive.rewrite import count_up, fix_factors, fix_sizes, predicate
from benchmarks.derive.tree import (
    Assign,
    Block,
    Constant,
    Element,
    Expression,
    Loop,
    Operation,
    Parameter,
    Program,
    Type,
    Variable,
    assigned_scalars,
    statements,
)

C_TYPES = {
    Type.BOOL: "int",
    Type.INDEX: "int",
    Type.WEAK_FLOAT: "double",
    Type.I8: "signed char",
    Type.U8: "unsigned char",
    Type.I16: "short",
    Type.I32: "int",
    Type.I64: "long",
    Type.F32: "float",
    Type.F64: "double",
}
_SPELLINGS = {"//": "/", "and": "&&", "or": "||"}
_PRELUDE = """\
#include <math.h>
#include <stdlib.h>
#define smaller(a, b) ((b) < (a) ? (b) : (a))
#define larger(a, b) ((b) > (a) ? (b) : (a))
"""


def _operand(expression: Expression) -> str:
    text = expression_text(expression)
    is_atom = not isinstance(expression, Operation) and not text.startswith("-")
    return text if is_atom else f"({text})"


def _operation_text(operation: Operation) -> str:
    operands = [_operand(operand) for operand in operation.operands]
    arguments = ", ".join(map(expression_text, operation.operands))
    suffix = "f" * (operation.type is Type.F32)
    match operation.name:
        case "cast":
            source, target = (
                C_TYPES[operation.operands[0].type],
                C_TYPES[operation.type],
            )
            return arguments if source == target else f"({target}){operands[0]}"
        case "neg":
            return f"-{operands[0]}"
        case "select":
            return "{} ? {} : {}".format(*operands)
        case "min" | "max":
            return f"{'smaller' if operation.name == 'min' else 'larger'}({arguments})"
        case "abs" if operation.type.is_float:
            return f"fabs{suffix}({arguments})"
        case "abs":
            return f"{'l' * (operation.type is Type.I64)}abs({arguments})"
        case "sqrt" | "exp" | "tanh" | "pow":
            return f"{operation.name}{suffix}({arguments})"
    return f" {_SPELLINGS.get(operation.name, operation.name)} ".join(operands)


def expression_text(expression: Expression) -> str:
    if isinstance(expression, Constant):
        return repr(expression.value) + {Type.F32: "f", Type.I64: "L"}.get(expression.type, "")
    if isinstance(expression, Variable):
        return expression.name
    if isinstance(expression, Element):
        return expression.name + _brackets(expression.operands)
    text = _operation_text(expression)
    # C widens narrow operands, and NumPy wraps.
    if expression.type.bits in (8, 16) and expression.name != "cast":
        return f"({C_TYPES[expression.type]})({text})"
    return text


def _brackets(subscripts: tuple[Expression, ...]) -> str:
    return "".join(f"[{expression_text(simplify(s))}]" for s in subscripts)


def block_lines(block: Block, depth: int = 1) -> Iterator[str]:
    indent = "  " * depth
    for statement in block:
        if isinstance(statement, Assign):
            target, value = map(expression_text, (statement.target, statement.value))
            yield f"{indent}{target} = {value};"
            continue
        if isinstance(statement, Loop):
            i, step = statement.counter, statement.step
            start = expression_text(simplify(statement.start))
            test = f"{i} {'<' if step > 0 else '>'} {_operand(simplify(statement.stop))}"
            advance = {1: "++", -1: "--"}.get(step, f" += {step}")
            yield f"{indent}for ({i} = {start}; {test}; {i}{advance}) {{"
            yield from block_lines(statement.body, depth + 1)
        else:
            yield f"{indent}if ({expression_text(statement.condition)}) {{"
            yield from block_lines(statement.then, depth + 1)
            if statement.otherwise:
                yield f"{indent}}} else {{"
                yield from block_lines(statement.otherwise, depth + 1)
        yield f"{indent}}}"


def declaration_lines(block: Block, sizes: Mapping[str, int]) -> Iterator[str]:
    for name, value in sizes.items():
        yield f"  const int {name} = {value};"
    counters = {s.counter: Type.INDEX for s in statements(block) if isinstance(s, Loop)}
    for name, scalar in (counters | assigned_scalars(block)).items():
        yield f"  {C_TYPES[scalar]} {name};"


def _parameter_text(parameter: Parameter, restrict: bool) -> str:
    extents = _brackets(parameter.shape or ())
    if restrict:
        extents = extents.replace("[", "[restrict ", 1)
    return f"{C_TYPES[parameter.type]} {parameter.name}{extents}"


def _function(program: Program, sizes: Mapping[str, int] | None, body: list[str]) -> str:
    parameters = (fix_sizes(program, sizes) if sizes else program).parameters
    signature = ",\n    ".join(_parameter_text(p, bool(sizes)) for p in parameters)
    declarations = declaration_lines(program.body, sizes or {})
    return "\n".join([_PRELUDE, f"void kernel({signature}) {{", *declarations, *body, "}\n"])


def to_c(program: Program, sizes: Mapping[str, int] | None) -> str:
    """With `sizes`: constant sizes and `restrict`. Without: neither."""
    return _function(program, sizes, list(block_lines(program.body)))


def to_pluto_c(program: Program, sizes: Mapping[str, int] | None) -> str:
    """As `to_c`, with ascending loops and no branch on data, between `scop` pragmas."""
    body = fix_factors(predicate(count_up(program.body)), sizes or {})
    # Coefficients that are computed up front would only tie the scheduler's hands.
    setup = tuple(takewhile(lambda statement: isinstance(statement, Assign), body))
    scop = ["#pragma scop", *block_lines(body[len(setup) :]), "#pragma endscop"]
    return _function(replace(program, body=body), sizes, [*block_lines(setup), *scop])
