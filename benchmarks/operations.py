"""Counts the arithmetic that a kernel cannot avoid.

A multiplication that feeds an addition counts with it as one operation, as does a
comparison with its selection. Subscripts, conversions and whatever could be hoisted
out of a loop are free, and so is all work under a condition on data.
"""

import ctypes
from dataclasses import replace

from benchmarks.build import support_library
from benchmarks.cache import Cache
from benchmarks.derive.c import block_lines, declaration_lines
from benchmarks.derive.tree import (
    Assign,
    Block,
    Branch,
    Constant,
    Element,
    Expression,
    Loop,
    Operation,
    Type,
    Variable,
    assigned_scalars,
    depends_on_data,
    subexpressions,
    variables,
    written_arrays,
)
from benchmarks.setting import Problem

_TOTAL = Variable(Type.I64, "total_bytes")


def _lane_bytes(expression: Expression, counters: set[str], changing: set[str]) -> int:
    """The bytes of vector lanes that one evaluation fills."""

    def varies(e: Expression) -> bool:
        read = {x.name for x in subexpressions(e) if isinstance(x, Element | Variable)}
        return depends_on_data(e) and bool(read & changing or counters <= variables(e))

    operations = {e for e in subexpressions(expression) if isinstance(e, Operation) and varies(e)}
    total = 0
    for operation in operations:
        if operation.name in ("cast", "neg", "select") or operation.type is Type.INDEX:
            continue
        products = [e for e in operations if e.name == "*" and e in operation.operands]
        if not (operation.name in ("+", "-") and products):
            total += operation.operands[0].type.bits // 8
    return total


def _counting(block: Block, counters: set[str], changing: set[str]) -> Block:
    """`block` with each statement replaced by an addition to the total."""
    result: Block = ()
    for statement in block:
        if isinstance(statement, Loop):
            body = _counting(statement.body, counters | {statement.counter}, changing)
            result += (replace(statement, body=body),)
        elif isinstance(statement, Branch) and not depends_on_data(statement.condition):
            arms = (_counting(b, counters, changing) for b in (statement.then, statement.otherwise))
            result += (Branch(statement.condition, *arms),)
        else:
            value = statement.value if isinstance(statement, Assign) else statement.condition
            amount = Constant(Type.I64, _lane_bytes(value, counters, changing))
            result += (Assign(_TOTAL, Operation(Type.I64, "+", (_TOTAL, amount))),)
    return result


def arithmetic_bytes(problem: Problem, cache: Cache) -> int:
    """The number of operations, each weighted by the width of its operands."""
    body = problem.program.body
    changing = written_arrays(body) | assigned_scalars(body).keys()
    counting = (
        Assign(_TOTAL, Constant(Type.I64, 0)),
        *_counting(body, set(), changing),
    )
    lines = [*declaration_lines(counting, problem.sizes), *block_lines(counting)]
    source = "\n".join(["long count(void) {", *lines, f"  return {_TOTAL.name};", "}"])
    count = ctypes.CDLL(str(support_library(source, cache))).count
    count.restype = ctypes.c_long
    return int(count())
