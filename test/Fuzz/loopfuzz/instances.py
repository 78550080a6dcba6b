"""Runs the loops, conditions and subscripts of one call, without its data.

All instances of a statement are evaluated at once, as columns of NumPy arrays. Where
data decides, every outcome is taken.
"""

import ast
import operator
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from . import elements
from .program import (
    DIVISIONS,
    PARALLEL_LOOPS,
    TABLES,
    WRAPS,
    InvalidProgram,
    TooLarge,
    callee,
    is_index,
    names_in,
    nodes_of,
    subscripts_of,
)

MAX_ROWS = 60_000
MAX_WORK = 3_000_000

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.And: operator.and_,
    ast.Or: operator.or_,
    ast.USub: operator.neg,
    ast.Not: np.logical_not,
}


def unsigned(function):
    return lambda a, b: function(a.astype("u8"), b.astype("u8")).astype("i8")


def wrap(name):
    return lambda a: a.astype(f"{name[0]}{int(name[1:]) // 8}").astype("i8")


FUNCTIONS = {
    "min": np.minimum,
    "max": np.maximum,
    "ceildiv": lambda a, b: -(-a // b),
    "divs": lambda a, b: (a - np.fmod(a, b)) // b,
    "rems": np.fmod,
    "divu": unsigned(operator.floordiv),
    "remu": unsigned(operator.mod),
    "ult": lambda a, b: a.astype("u8") < b.astype("u8"),
    **{name: wrap(name) for name in WRAPS},
}


def table_entries(name, positions, seed):
    """`I` holds scattered small numbers, and `J` rising ones, like row pointers."""
    noise = ((positions + seed % 1000) * 2654435761 >> 11) % 8
    return noise if name == "I" else 2 * positions + noise % 3


@dataclass(frozen=True)
class Instances:
    """The executions of one block.

    `columns` holds the counters, and under tuple keys the time, the number of each
    enclosing parallel loop's execution and iteration, and that of each allocation.
    """

    count: int
    columns: dict
    duration: float = 1.0
    certain: bool = True

    def take(self, rows):
        columns = {key: column[rows] for key, column in self.columns.items()}
        return replace(self, count=len(rows), columns=columns)

    def adding(self, columns, **changes):
        return replace(self, columns=self.columns | columns, **changes)

    def repeat(self, trips):
        """Each row `trips` times, with its old row number and its trip number."""
        if trips.max(initial=0) > MAX_ROWS or trips.sum() > MAX_ROWS:
            raise TooLarge
        rows = np.repeat(np.arange(self.count), trips)
        trip = np.arange(len(rows)) - (np.cumsum(trips) - trips)[rows]
        return self.take(rows), rows, trip

    def advance(self, part, parts):
        """Narrows the time to the `part`th of `parts` equal intervals."""
        if ("time",) not in self.columns:
            return self
        duration = self.duration / parts
        time = self.columns["time",] + duration * part
        return self.adding({("time",): time}, duration=duration)


@dataclass(frozen=True)
class Access:
    array: str
    subscripts: list
    writes: bool
    instances: Instances


class Trace:
    """The accesses of one call, and the range of the integers that it computes."""

    def __init__(self, program, call):
        self.program = program
        self.call = call
        self.accesses = []
        self.magnitude = 0
        self.loop_ranges = {}  # line -> (least, greatest) value that the loop holds
        self.work = 0
        timed = program.stored_in("alloc", "alloca")
        start = Instances(1, {("time",): np.zeros(1)} if timed else {})
        self.block(program.tree.body, start)

    def block(self, statements, at):
        for position, node in enumerate(statements):
            if at.count == 0:
                return
            if isinstance(node, ast.Expr) and callee(node.value) == "private":
                key = ("allocation", node.value.args[0].id)
                at = at.adding({key: np.arange(at.count)})
            else:
                self.statement(node, at.advance(position, len(statements)))

    def statement(self, node, at):
        match node:
            case ast.For():
                self.loop(node, at)
            case ast.If(test=test) if is_index(test, at.columns):
                taken = self.index(test, at)
                self.block(node.body, at.take(np.flatnonzero(taken)))
                self.block(node.orelse, at.take(np.flatnonzero(taken == 0)))
            case ast.If():
                self.value(node.test, at)
                self.block(node.body + node.orelse, replace(at, certain=False))
            case ast.Assign(targets=[target]) | ast.AugAssign(target=target):
                self.value(node.value, at)
                if isinstance(node, ast.AugAssign):
                    self.value(target, at)
                if isinstance(target, ast.Subscript):
                    self.access(target, at, writes=True)
            case ast.Expr(value=call) if callee(call) == "copy":
                self.copy(*call.args[:2], call.args[2:], at)
            case ast.Expr(value=call) if callee(call) == "poke":
                self.value(call.args[0], at)
                self.access(call.args[0], at, writes=True)
            case ast.Return():
                self.value(node.value, at)

    def loop(self, node, at):
        form = callee(node.iter)
        lower, upper, step = node.iter.args
        if callee(upper) == "bucket":
            self.value(upper.args[0], at)
            upper, at = upper.args[1], replace(at, certain=False)
            if form == "countdown":
                raise InvalidProgram("the first iteration depends on data")
        lower, upper, step = (self.index(n, at) for n in (lower, upper, step))
        if step.min() <= 0:
            raise InvalidProgram("step is not positive")
        ends = (lower - (step if form == "countdown" else 0), lower, step, upper + step)
        least = min(int(upper.min()), *(int(end.min()) for end in ends))
        self.loop_ranges[node.lineno] = (least, max(int(end.max()) for end in ends))
        trips = np.maximum(0, -((lower - upper) // step))
        self.work += int(np.minimum(trips, MAX_WORK).sum())
        if self.work >= MAX_WORK:
            raise TooLarge
        if self.ends_suffice(node, at):
            inner, rows, trip = at.repeat(np.minimum(trips, 2))
            trip = trip * (trips[rows] - 1)
        else:
            inner, rows, trip = at.repeat(trips)
        distance = trip * step[rows]
        counter = upper[rows] - 1 - distance if form == "countdown" else lower[rows] + distance
        columns = {node.target.id: counter}
        if form in PARALLEL_LOOPS:
            columns |= {("execution", node.lineno): rows, ("iteration", node.lineno): trip}
        self.block(node.body, inner.adding(columns).advance(trip, max(1, trips.max())))

    def ends_suffice(self, loop, at):
        """Whether only extents are wanted, and the first and last iteration have them."""
        if callee(loop.iter) in PARALLEL_LOOPS or any(isinstance(k, tuple) for k in at.columns):
            return False
        body = ast.Module(loop.body, [])
        if nodes_of(body, (ast.For, ast.If)) or names_in(body) & {"copy", "index", *DIVISIONS}:
            return False
        subscripts = [node.slice for node in nodes_of(body, ast.Subscript)]
        return all(is_linear(node, loop.target.id) for node in subscripts)

    def copy(self, target, source, sizes, at):
        if self.program.root(target.value.id) == self.program.root(source.value.id):
            raise InvalidProgram("a copy may overlap")
        steps = []
        for size in sizes:
            size = self.index(size, at)
            if size.min() < 0:
                raise InvalidProgram("a copy has a negative size")
            # An empty window, too, must start inside its array.
            at = replace(at, certain=at.certain and size.min() > 0)
            at, rows, trip = at.repeat(np.maximum(size, 1))
            steps = [step[rows] for step in steps] + [trip]
        for node in (source, target):
            starts = [self.index(start, at) for start in subscripts_of(node)]
            subscripts = [start + step for start, step in zip(starts, steps, strict=True)]
            self.accesses.append(Access(node.value.id, subscripts, node is target, at))

    def access(self, node, at, writes=False):
        for dimension, subscript in enumerate(subscripts_of(node)):
            if callee(subscript) == "bucket":
                self.value(subscript.args[0], at)
                limit = self.index(subscript.args[1], at)
                if limit.min() <= 0:
                    raise InvalidProgram("no bucket")
                at, _, trip = at.repeat(limit)
                at = at.adding({("bucket", dimension): trip}, certain=False)
        subscripts = [
            at.columns["bucket", dimension] if callee(n) == "bucket" else self.index(n, at)
            for dimension, n in enumerate(subscripts_of(node))
        ]
        if writes and node.value.id in TABLES:
            raise InvalidProgram("a table is written")
        self.accesses.append(Access(node.value.id, subscripts, writes, at))
        return subscripts

    def value(self, node, at):
        if isinstance(node, ast.Subscript):
            self.access(node, at)
        elif callee(node) == "index":
            self.index(node.args[0], at)
        elif callee(node) in DIVISIONS:
            self.value(node.args[0], at)
            divisor = self.index(node.args[1], at)
            limit = 1 << (elements.MIN_DIVISION_BITS - 1)
            if np.isin(divisor, (0, -1)).any() or np.abs(divisor).max() >= limit:
                raise InvalidProgram("a division may trap")
        elif (isinstance(node, ast.Compare) and is_index(node, at.columns)) or callee(
            node
        ) == "ult":
            self.index(node, at)
        else:
            for child in ast.iter_child_nodes(node):
                self.value(child, at)

    def index(self, node, at):
        result = self.evaluate(node, at)
        if not isinstance(node, ast.Name) or node.id not in at.columns:
            self.magnitude = max(self.magnitude, int(result.max()), -int(result.min()))
        if self.magnitude >= 1 << 62:
            raise InvalidProgram("an index may overflow")
        return result

    def evaluate(self, node, at):
        match node:
            case ast.Constant(value=int()):
                return np.full(at.count, node.value)
            case ast.Name(id=name) if name in at.columns:
                return at.columns[name]
            case ast.Name(id=name) if name in self.call.values:
                return np.full(at.count, self.call.values[name])
            case ast.Subscript(value=ast.Name(id=name)) if name in TABLES:
                if callee(node.slice) == "bucket":
                    raise InvalidProgram("a table's entry depends on data")
                return table_entries(name, *self.access(node, at), self.call.seed)
            case ast.IfExp():
                return np.where(*(self.index(n, at) for n in (node.test, node.body, node.orelse)))
            case ast.BinOp() if type(node.op) in OPERATORS:
                return self.apply(type(node.op), [node.left, node.right], at)
            case ast.UnaryOp():
                return self.apply(type(node.op), [node.operand], at)
            case ast.BoolOp():
                return reduce(OPERATORS[type(node.op)], (self.index(n, at) for n in node.values))
            case ast.Compare():
                return self.apply(type(node.ops[0]), [node.left, *node.comparators], at)
            case ast.Call() if callee(node) in FUNCTIONS:
                return self.apply(callee(node), node.args, at)
        raise InvalidProgram(f"not an index: {ast.unparse(node)}")

    def apply(self, operation, nodes, at):
        operands = [self.index(node, at) for node in nodes]
        last = operands[-1]
        if operation in (ast.FloorDiv, ast.Mod, "ceildiv") and last.min() <= 0:
            raise InvalidProgram("divisor is not positive")
        if operation in DIVISIONS and not last.all():
            raise InvalidProgram("division by zero")
        if operation in (ast.LShift, ast.RShift) and not 0 <= last.min() <= last.max() < 8:
            raise InvalidProgram("shift is too wide")
        if operation in (ast.Mult, ast.LShift) and self.magnitude >= 1 << 30:
            factor = 2.0**last if operation is ast.LShift else last.astype(float)
            if np.abs(operands[0] * factor).max() >= 2.0**62:
                raise InvalidProgram("a product may overflow")
        return (OPERATORS | FUNCTIONS)[operation](*operands)


def is_index_comparison(node, counters):
    return callee(node) == "ult" or (isinstance(node, ast.Compare) and is_index(node, counters))


def is_linear(node, counter):
    if counter not in names_in(node) or isinstance(node, ast.Name):
        return True
    match node:
        case ast.Tuple():
            return all(is_linear(child, counter) for child in node.elts)
        case ast.BinOp(op=ast.Mult()) if counter in names_in(node.left) & names_in(node.right):
            return False
        case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult()):
            return is_linear(node.left, counter) and is_linear(node.right, counter)
    return False
