"""Small edits that turn a kernel into a near miss, on which a shortcut would be wrong."""

import ast

from .program import (
    TABLES,
    blocks_of,
    expression,
    names_in,
    nodes_of,
    subscripts_of,
    substitute,
)
from .random_nests import RandomNests


def elements_of(tree):
    return [n for n in nodes_of(tree, ast.Subscript) if n.value.id not in TABLES]


def places(block, counters=()):
    """Each (block, position, counters in scope) of a statement."""
    for position, node in enumerate(block):
        if isinstance(node, ast.Return):
            continue
        yield block, position, list(counters)
        inner = (*counters, node.target.id) if isinstance(node, ast.For) else counters
        yield from places(getattr(node, "body", []), inner)


def edit_subscript(tree, rng, edit):
    element = rng.choice(elements_of(tree))
    subscripts = [ast.unparse(node) for node in subscripts_of(element)]
    if subscripts:
        edit(subscripts, rng.randrange(len(subscripts)))
        element.slice = expression(", ".join(subscripts))


def move_subscript(tree, rng):
    def edit(subscripts, dimension):
        form = rng.choice(
            ["{} + 1", "{} - 1", "{} + 1", "{} + 8", "{} + P", "2 * {}", "N - {}", "0"]
        )
        subscripts[dimension] = form.format(f"({subscripts[dimension]})")

    edit_subscript(tree, rng, edit)


def make_periodic(tree, rng):
    """Wraps a subscript around the bound of one of its counters."""
    bounds = {loop.target.id: ast.unparse(loop.iter.args[1]) for loop in nodes_of(tree, ast.For)}

    def edit(subscripts, dimension):
        old = subscripts[dimension]
        period = rng.choice(
            [bounds[n] for n in sorted(names_in(expression(old))) if n in bounds] or "N"
        )
        moved = rng.choice(["{0} + 1", "{0} - 1", "{0} + ({1}) - 1", "{0} + P", "2 * ({0})"])
        form = rng.choice(["({}) % ({})", "rems({}, {})", "remu({}, {})"])
        subscripts[dimension] = form.format(moved.format(old, period), period)

    edit_subscript(tree, rng, edit)


def transpose_access(tree, rng):
    edit_subscript(tree, rng, lambda subscripts, _: subscripts.reverse())


def use_another_array(tree, rng):
    element = rng.choice(elements_of(tree))
    rank = len(subscripts_of(element))
    element.value.id = rng.choice(
        [n.value.id for n in elements_of(tree) if len(subscripts_of(n)) == rank]
    )


def change_bounds(tree, rng):
    loops = [(b[p], c) for b, p, c in places(tree.body) if isinstance(b[p], ast.For)]
    loop, counters = rng.choice(loops)
    position = rng.randrange(3)
    old = ast.unparse(loop.iter.args[position])
    choices = [f"{old} + 1", f"{old} - 1", f"{old} + P", "L", *counters]
    loop.iter.args[position] = expression(rng.choice("23S" if position == 2 else choices))


def reverse(loop):
    lower, upper, _ = map(ast.unparse, loop.iter.args)
    last = f"{upper} - 1" if lower == "0" else f"{upper} - 1 + ({lower})"
    substitute(ast.Module(loop.body, []), {loop.target.id: f"{last} - {loop.target.id}"})


def reverse_loop(tree, rng):
    reverse(rng.choice(nodes_of(tree, ast.For)))


def interchange_loops(tree, rng):
    outer = rng.choice(nodes_of(tree, ast.For))
    if len(outer.body) == 1 and isinstance(inner := outer.body[0], ast.For):
        outer.target, inner.target = inner.target, outer.target
        outer.iter, inner.iter = inner.iter, outer.iter


def swap_statements(tree, rng):
    block = rng.choice(blocks_of(tree))
    position = rng.randrange(len(block))
    block[position - 1], block[position] = block[position], block[position - 1]


def change_operator(tree, rng):
    updates = nodes_of(tree, ast.AugAssign)
    if updates:
        rng.choice(updates).op = rng.choice([ast.Sub, ast.Mult, ast.BitXor, ast.BitOr])()


def add_condition(tree, rng):
    block, position, counters = rng.choice(list(places(tree.body)))
    condition = RandomNests(rng, 0.05).condition(counters, [])
    block[position] = ast.If(expression(condition), [block[position]], [])


def add_statement(tree, rng):
    block, position, counters = rng.choice(list(places(tree.body)))
    nests = RandomNests(rng, rng.choice([0, 0.3]))
    nests.arrays = [(n.value.id, len(subscripts_of(n))) for n in elements_of(tree)]
    earlier = [n.targets[0] for n in block[: position + 1] if isinstance(n, ast.Assign)]
    scalars = [target.id for target in earlier if isinstance(target, ast.Name)]
    block.insert(position + 1, ast.parse(nests.assignment(counters, scalars)).body[0])


MUTATIONS = (
    move_subscript,
    move_subscript,
    make_periodic,
    transpose_access,
    use_another_array,
    use_another_array,
    change_bounds,
    change_bounds,
    reverse_loop,
    interchange_loops,
    swap_statements,
    change_operator,
    add_condition,
    add_statement,
    add_statement,
)
