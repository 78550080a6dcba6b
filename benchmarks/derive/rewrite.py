"""Rewrites that keep a program's meaning and fit it to what a consumer accepts."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import count

from benchmarks.derive.linear import linear_form, simplify
from benchmarks.derive.tree import (
    Assign,
    Block,
    Branch,
    Constant,
    Element,
    Expression,
    Loop,
    Operation,
    Program,
    Statement,
    Type,
    Variable,
    depends_on_data,
    index,
    index_operation,
    map_expressions,
    subexpressions,
    substitute,
)


def _rewrite(block: Block, rule: Callable[[Statement], Block]) -> Block:
    """Replaces each statement by what `rule` makes of it, innermost first."""
    result: Block = ()
    for statement in block:
        if isinstance(statement, Loop):
            result += rule(replace(statement, body=_rewrite(statement.body, rule)))
        elif isinstance(statement, Branch):
            arms = _rewrite(statement.then, rule), _rewrite(statement.otherwise, rule)
            result += rule(Branch(statement.condition, *arms))
        else:
            result += rule(statement)
    return result


def _fold(expression: Expression) -> Expression:
    if isinstance(expression, Constant | Variable):
        return expression
    operands = tuple(map(_fold, expression.operands))
    return simplify(replace(expression, operands=operands))


def fix_sizes(program: Program, sizes: Mapping[str, int]) -> Program:
    """Replaces the size parameters by constants."""
    values = {name: index(value) for name, value in sizes.items()}

    def fix(expression: Expression) -> Expression:
        return _fold(substitute(expression, values))

    parameters = tuple(
        replace(p, shape=p.shape and tuple(map(fix, p.shape)))
        for p in program.parameters
        if not p.is_size
    )
    return Program(parameters, map_expressions(program.body, fix))


def fix_factors(block: Block, sizes: Mapping[str, int]) -> Block:
    """Replaces sizes by constants only in products, which makes `i * n + j` affine."""
    values = {name: index(value) for name, value in sizes.items()}

    def fix(expression: Expression) -> Expression:
        if isinstance(expression, Constant | Variable):
            return expression
        is_product = expression.type is Type.INDEX and expression.name in ("*", "//")
        if is_product and linear_form(expression) is None:
            return _fold(substitute(expression, values))
        return replace(expression, operands=tuple(map(fix, expression.operands)))

    return map_expressions(block, fix)


def count_up(block: Block) -> Block:
    """Turns each descending loop into one that counts from zero, in the same order."""

    def rule(loop: Statement) -> Block:
        if not isinstance(loop, Loop) or loop.step > 0:
            return (loop,)
        counter = Variable(Type.INDEX, loop.counter)
        mirror = {loop.counter: index_operation("-", loop.start, counter)}
        body = map_expressions(loop.body, lambda e: _fold(substitute(e, mirror)))
        trips = simplify(index_operation("-", loop.start, loop.stop))
        return (Loop(loop.counter, index(0), trips, 1, body),)

    return _rewrite(block, rule)


def _is_convex(condition: Expression) -> bool:
    names = {e.name for e in subexpressions(condition) if isinstance(e, Operation)}
    return not depends_on_data(condition) and not names & {"!=", "or"}


def predicate(block: Block) -> Block:
    """Turns `if c: x = v` into `x = v if c else x`, unless `c` is a polyhedron."""
    flags = (Variable(Type.BOOL, f"taken{number}") for number in count())

    def rule(branch: Statement) -> Block:
        if not isinstance(branch, Branch) or _is_convex(branch.condition):
            return (branch,)
        then = [s for s in branch.then if isinstance(s, Assign)]
        otherwise = [s for s in branch.otherwise if isinstance(s, Assign)]
        if len(then + otherwise) < len(branch.then + branch.otherwise):
            return (branch,)
        choices: list[tuple[Variable | Element, Expression, Expression]]
        choices = [(a.target, a.value, a.target) for a in then]
        if len(then) == len(otherwise) == 1 and then[0].target == otherwise[0].target:
            choices = [(then[0].target, then[0].value, otherwise.pop().value)]
        # One assignment may change what the condition of the next reads.
        flag = next(flags) if len(choices) + len(otherwise) > 1 else None

        def choose(target: Variable | Element, *arms: Expression) -> Assign:
            return Assign(
                target,
                Operation(target.type, "select", (flag or branch.condition, *arms)),
            )

        return (
            *([Assign(flag, branch.condition)] if flag else []),
            *(choose(*choice) for choice in choices),
            *(choose(a.target, a.target, a.value) for a in otherwise),
        )

    return _rewrite(block, rule)
