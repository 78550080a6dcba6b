"""Makes a failing program smaller, one step at a time, while it fails in the same way."""

import ast
import itertools
import time
from dataclasses import replace

from .emit import Function
from .program import (
    TABLES,
    Array,
    InvalidProgram,
    Scalar,
    assigned_scalars,
    blocks_of,
    callee,
    names_in,
    nodes_of,
    substitute,
)


def edited(program, sites, edits):
    """For each site in the source and each edit that `edits` offers, the edited program."""
    for position, site in enumerate(sites(program.tree)):
        for choice in range(len(edits(site))):
            tree = ast.parse(program.source)
            edits(sites(tree)[position])[choice]()
            yield replace(program, source=ast.unparse(tree))


def statement_sites(tree):
    return [(block, position) for block in blocks_of(tree) for position in range(len(block))]


def statement_edits(site):
    block, position = site
    node = block[position]

    def put(statements):
        block[position : position + 1] = statements

    edits = [lambda: put([])] * (len(block) > 1)
    if isinstance(node, ast.For):
        first = {node.target.id: ast.unparse(node.iter.args[0])}
        edits.append(lambda: put(substitute(ast.Module(node.body, []), first).body))
    if isinstance(node, ast.If):
        edits.append(lambda: put(node.body))
        edits += [lambda: put(node.orelse), lambda: node.orelse.clear()] * bool(node.orelse)
    if isinstance(node, ast.AugAssign):
        edits.append(lambda: put([ast.Assign([node.target], node.value, lineno=0)]))
    return edits


def expression_sites(tree):
    """(list, position) or (attributes, name) of each expression that may be replaced."""
    sites = []
    for node in ast.walk(tree):
        match node:
            case ast.Assign() | ast.AugAssign() | ast.Return():
                sites.append((vars(node), "value"))
            case ast.BinOp():
                sites += [(vars(node), "left"), (vars(node), "right")]
            case ast.Compare():
                sites += [(vars(node), "left"), (node.comparators, 0)]
            case ast.If():
                sites.append((vars(node), "test"))
            case ast.Subscript(slice=ast.Tuple(elts=operands)):
                sites += [(operands, position) for position in range(len(operands))]
            case ast.Subscript():
                sites.append((vars(node), "slice"))
            case ast.Call(args=operands) if callee(node) not in ("copy", "poke", "private"):
                sites += [(operands, position) for position in range(len(operands))]
    return sites


def expression_edits(site):
    owner, key = site
    match node := owner[key]:
        case ast.BinOp():
            simpler = [node.left, node.right]
        case ast.IfExp():
            simpler = [node.body, node.orelse]
        case ast.UnaryOp():
            simpler = [node.operand]
        case ast.BoolOp(values=simpler) | ast.Call(args=simpler):
            pass
        case ast.Subscript():
            simpler = [ast.Constant(1)]
        case _:
            simpler = []
    return [lambda new=new: owner.__setitem__(key, new) for new in simpler]


def loop_edits(loop):
    forms = [] if callee(loop.iter) == "affine" else ["affine"]
    return [lambda form=form: setattr(loop.iter.func, "id", form) for form in forms]


def plainer_declarations(program):
    for element in ("f64", "i32")[: 2 * (program.element not in ("f64", "i32"))]:
        arrays = {
            n: a if n in TABLES else replace(a, element=element) for n, a in program.arrays.items()
        }
        scalars = {n: replace(s, element=element) for n, s in program.scalars.items()}
        yield replace(program, element=element, arrays=arrays, scalars=scalars)
    yield replace(program, subscripts="affine")
    yield replace(program, arrays={n: replace(a, noalias=True) for n, a in program.arrays.items()})
    for name in program.ranks:
        array = program.arrays[name]
        plain = Array(array.element, static=array.static, noalias=array.noalias)
        yield replace(program, arrays=program.arrays | {name: plain})
        viewed = any(other.base == name for other in program.arrays.values())
        if name not in TABLES and not viewed:
            plain = replace(plain, element=program.element)
            yield replace(program, arrays=program.arrays | {name: plain})
    for name in assigned_scalars(program.tree):
        yield replace(program, scalars=program.scalars | {name: Scalar(program.element)})
    plain = {n: form if form == "constant" else "index" for n, form in program.parameters.items()}
    yield replace(program, parameters=plain)


def smaller_values(program):
    (call,) = program.calls
    yield replace(program, calls=(replace(call, overlap=False),))
    for name in sorted(names_in(program.tree) & set(call.values)):
        value = call.values[name]
        for smaller in dict.fromkeys([2, value // 2, value * 3 // 4, value - 1]):
            if 0 < smaller < value:
                values = call.values | {name: smaller}
                yield replace(program, calls=(replace(call, values=values),))


STEPS = (
    lambda program: edited(program, statement_sites, statement_edits),
    plainer_declarations,
    lambda program: edited(program, lambda tree: nodes_of(tree, ast.For), loop_edits),
    lambda program: edited(program, expression_sites, expression_edits),
    lambda program: smaller_values(program) if len(program.calls) == 1 else (),
)


def identity(function):
    return function.text, repr(function.program.calls)


def valid_functions(programs, tried):
    for program in programs:
        try:
            function = Function(program)
        except InvalidProgram:
            continue
        if identity(function) not in tried:
            tried.add(identity(function))
            yield function


def shrink(failure, test, seconds):
    """`test` maps a list of functions to their failures. Stops early after `seconds`."""
    deadline = time.monotonic() + seconds
    tried = {identity(failure.function)}
    # A tool that fails takes its whole batch with it.
    batch = 1 if failure.call is None else 6

    def improve(step):
        nonlocal failure
        candidates = valid_functions(step(failure.function.program), tried)
        while time.monotonic() < deadline and (chunk := list(itertools.islice(candidates, batch))):
            if alike := [f for f in test(chunk) if f.signature == failure.signature]:
                failure = min(alike, key=lambda f: len(f.function.text))
                return True
        return False

    improve(lambda program: [replace(program, calls=(program.calls[failure.call or 0],))])
    progress = True
    while progress:
        progress = False
        for step in STEPS:
            while improve(step):
                progress = True
    return failure
