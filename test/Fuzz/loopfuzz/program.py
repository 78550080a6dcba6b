"""A loop program: Python source, and the declarations that say how to print it as MLIR.

Statements
    for i in FORM(lower, upper, step)   FORM is one of LOOP_FORMS
    if, else, =, +=, -=, *=, return
    private(row)                        allocates a temporary in this block
    copy(A[0, 1], B[1, 0], N, M)        memref.copy of an N x M window
    poke(A[i, 0])                       a call that changes that element
Index expressions, which `footprint` evaluates
    counters, PARAMETERS, elements of TABLES, + - * // % << >> &, min, max, ceildiv,
    DIVISIONS, WRAPS, comparisons, ult, and, or, not, x if c else y
    bucket(value, n)                    a number below n that depends on data
Values, which only the compiled program evaluates
    elements, scalars, COEFFICIENTS, operators and functions in `emit_values`
    index(expression)                   an index expression as a value
    pure(value), tick(value)            calls without and with a side effect
"""

import ast
from dataclasses import dataclass
from functools import cached_property

PARAMETERS = "NMKLTRPQDSHW"
COEFFICIENTS = ("alpha", "beta")
TABLES = ("I", "J")
DIVISIONS = ("divs", "rems", "divu", "remu")
WRAPS = ("i8", "u8", "i16", "u16", "i32", "u32")
TYPED_LOOPS = (*WRAPS, "i64")
PARALLEL_LOOPS = ("parallel", "affine_parallel", "forall")
LOOP_FORMS = ("affine", "scf", "countup", "countdown", *TYPED_LOOPS, *PARALLEL_LOOPS)


class InvalidProgram(Exception):
    """The program is malformed, or has undefined behaviour."""


class TooLarge(InvalidProgram):
    """A call of the program would take too long or too much memory."""


@dataclass(frozen=True)
class Array:
    element: str
    storage: str = "argument"  # or alloc, alloca, global, view
    layout: str = "identity"  # see memrefs.LAYOUTS
    static: bool = False
    noalias: bool = False
    # A view takes every `step`th element of `base`, from `offset`, in each dimension.
    base: str = ""
    offset: int = 0
    step: int = 1


@dataclass(frozen=True)
class Scalar:
    element: str
    storage: str = "value"  # or alloca, alloc, undef


@dataclass(frozen=True)
class Call:
    values: dict  # of the parameters
    overlap: bool
    seed: int


@dataclass(frozen=True)
class Program:
    source: str
    element: str
    arrays: dict
    scalars: dict
    parameters: dict  # name -> constant, index, i32 or dim
    subscripts: str  # affine, apply, index, i32 or nsw
    calls: tuple

    @cached_property
    def tree(self):
        return ast.parse(self.source)

    @cached_property
    def ranks(self):
        return ranks_of(self.tree)

    def root(self, name):
        """The array that owns the storage of `name`."""
        return self.arrays[name].base or name

    def stored_in(self, *storages):
        """The arrays in use that are kept in one of `storages`."""
        names = {*self.ranks, *map(self.root, self.ranks)}
        return sorted(n for n in names if self.arrays[n].storage in storages)

    def rank(self, name):
        return next(r for n, r in self.ranks.items() if name in (n, self.root(n)))


def subscripts_of(node):
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


def nodes_of(tree, kind):
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def ranks_of(tree):
    return {n.value.id: len(subscripts_of(n)) for n in nodes_of(tree, ast.Subscript)}


def names_in(tree):
    return {node.id for node in nodes_of(tree, ast.Name)}


def assigned_scalars(tree):
    targets = [node.targets[0] for node in nodes_of(tree, ast.Assign)]
    targets += [node.target for node in nodes_of(tree, ast.AugAssign)]
    return sorted({node.id for node in targets if isinstance(node, ast.Name)})


def callee(node):
    return node.func.id if isinstance(node, ast.Call) else None


def expression(text):
    return ast.parse(text, mode="eval").body


def blocks_of(tree):
    """Every list of statements."""
    owners = nodes_of(tree, (ast.Module, ast.For, ast.If))
    return [b for o in owners for b in (o.body, getattr(o, "orelse", [])) if b]


def substitute(tree, replacements):
    """Replaces names, in place, by expressions given as text."""

    class Substitution(ast.NodeTransformer):
        def visit_Name(self, node):
            return expression(replacements.get(node.id, node.id))

    return Substitution().visit(tree)


def is_index(node, counters):
    """Whether `node` can be evaluated without the program's data."""
    known = {*counters, *PARAMETERS, *TABLES, *DIVISIONS, *WRAPS}
    return names_in(node) <= known | {"min", "max", "ceildiv", "ult"}


def written_program(source, values, overlap=False, **array_fields):
    """A program in f64 on arguments of run-time size, with one call."""
    tree = ast.parse(source)
    arrays = {name: Array("f64", **array_fields) for name in ranks_of(tree)}
    scalars = {name: Scalar("f64") for name in assigned_scalars(tree)}
    parameters, calls = dict.fromkeys(values, "index"), (Call(values, overlap, seed=0),)
    return Program(source, "f64", arrays, scalars, parameters, "affine", calls)
