"""Prints index expressions, as affine expressions or as `arith` ops."""

import ast
from functools import reduce

from . import elements
from .builder import join
from .program import WRAPS, InvalidProgram, callee, names_in

PREDICATES = {
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
    ast.Eq: "eq",
    ast.NotEq: "ne",
}
RING_OPS = {ast.Add: "addi", ast.Sub: "subi", ast.Mult: "muli"}
OTHER_OPS = {
    ast.FloorDiv: "floordivsi",
    ast.LShift: "shli",
    ast.RShift: "shrsi",
    ast.BitAnd: "andi",
    "min": "minsi",
    "max": "maxsi",
    "ceildiv": "ceildivsi",
    "divs": "divsi",
    "rems": "remsi",
    "divu": "divui",
    "remu": "remui",
}
AFFINE_OPS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    "ceildiv": "ceildiv",
}


def operation_of(node):
    """The operator or callee of `node`, and its operands."""
    if isinstance(node, ast.BinOp):
        return type(node.op), [node.left, node.right]
    return callee(node), getattr(node, "args", [])


def integer_predicate(comparison):
    name = PREDICATES[type(comparison.ops[0])]
    return name if name in ("eq", "ne") else "s" + name


def conjuncts(node):
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        return [term for value in node.values for term in conjuncts(value)]
    return [node]


class IndexEmitter:
    def __init__(self, function):
        self.function = function
        self.builder = function.builder
        self.parameters = {}
        self.counters = {}
        self.dimensions = set()  # the counters that affine ops accept
        self.style = function.program.subscripts
        narrow = self.style in ("i32", "nsw") and function.footprint.magnitude < 1 << 30
        self.type = "i32" if narrow else "index"

    def is_affine(self, node):
        operation, operands = operation_of(node)
        if isinstance(node, ast.Name):
            return node.id in self.dimensions or node.id in self.parameters
        if isinstance(node, ast.UnaryOp):
            return isinstance(node.op, ast.USub) and self.is_affine(node.operand)
        if operation not in AFFINE_OPS:
            return isinstance(node, ast.Constant)
        left, right = (bool(names_in(operand) & self.dimensions) for operand in operands)
        if right and operation not in (ast.Add, ast.Sub) and (left or operation is not ast.Mult):
            return False
        return all(map(self.is_affine, operands))

    def affine(self, node, spell=None):
        """An affine expression; `spell` gives the text for a name."""
        if isinstance(node, ast.Constant):
            return str(node.value)
        if isinstance(node, ast.UnaryOp):
            return f"(-{self.affine(node.operand, spell)})"
        if isinstance(node, ast.Name):
            if self.function.program.parameters.get(node.id) == "constant":
                return f"({self.function.program.calls[0].values[node.id]})"
            return (spell or self.inline_name)(node.id)
        operation, operands = operation_of(node)
        left, right = (self.affine(operand, spell) for operand in operands)
        return f"({left} {AFFINE_OPS[operation]} {right})"

    def inline_name(self, name):
        return str(self.counters.get(name) or f"symbol({self.parameters[name]})")

    def applied(self, kind, nodes, separator, suffixes=None):
        """An affine map or set of `nodes`, followed by its operands."""
        dimensions, symbols = {}, {}

        def spell(name):
            if name in self.dimensions:
                return dimensions.setdefault(self.counters[name], f"d{len(dimensions)}")
            return symbols.setdefault(self.parameters[name], f"s{len(symbols)}")

        pairs = zip(nodes, suffixes or [""] * len(nodes), strict=True)
        results = join(self.affine(node, spell) + suffix for node, suffix in pairs)
        head = f"({join(dimensions.values())})[{join(symbols.values())}]"
        return f"{kind}<{head} {separator} ({results})>({join(dimensions)})[{join(symbols)}]"

    def affine_map(self, nodes):
        return self.applied("affine_map", nodes, "->")

    def affine_set(self, condition):
        """The condition of an affine.if, or None if it has no such form."""
        differences, suffixes = [], []
        for term in conjuncts(condition):
            if not isinstance(term, ast.Compare) or isinstance(term.ops[0], ast.NotEq):
                return None
            predicate = PREDICATES[type(term.ops[0])]
            sides = [term.left, term.comparators[0]][:: -1 if predicate[0] == "l" else 1]
            differences.append(ast.BinOp(sides[0], ast.Sub(), sides[1]))
            suffixes.append({"q": " == 0", "e": " >= 0", "t": " - 1 >= 0"}[predicate[1]])
        if not all(map(self.is_affine, differences)):
            return None
        return self.applied("affine_set", differences, ":", suffixes)

    def emit(self, node, type="index"):
        """The value of `node` in `type`, which must hold it."""
        if isinstance(node, (ast.Name, ast.Constant)):
            return self.compute(node, type)
        if self.style == "apply" and self.is_affine(node):
            result = self.builder.fresh("index")
            self.builder.line(f"{result} = affine.apply {self.affine_map([node])}")
        else:
            result = self.compute(node, self.type)
        return self.builder.resize(result, type)

    def compute(self, node, type):
        """The value of `node` modulo the size of `type`."""
        builder = self.builder
        operation, operands = operation_of(node)
        if isinstance(node, ast.Constant):
            return builder.constant(node.value, type)
        if isinstance(node, ast.Name):
            if node.id not in self.counters | self.parameters:
                raise InvalidProgram(f"{node.id} is not an index")
            return builder.resize((self.counters | self.parameters)[node.id], type)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            operation, operands = ast.Sub, [ast.Constant(0), node.operand]
        if operation not in RING_OPS:
            return builder.resize(self.compute_exactly(node), type)
        values = join(self.compute(operand, type) for operand in operands)
        flags = " overflow<nsw>" * (self.style == "nsw" and type == self.type)
        return builder.op(f"arith.{RING_OPS[operation]} {values}{flags}", type)

    def compute_exactly(self, node):
        builder = self.builder
        operation, operands = operation_of(node)
        if isinstance(node, ast.Subscript):
            return self.function.arrays.load(node)
        if isinstance(node, ast.IfExp):
            choices = (self.compute(n, self.type) for n in (node.body, node.orelse))
            return builder.select(self.condition(node.test), *choices)
        if operation in WRAPS:
            narrow = self.compute(operands[0], "i" + operation[1:])
            return narrow._replace(unsigned=operation[0] == "u")
        if operation == "bucket":
            data = self.function.values.emit(operands[0], "i32")
            limit = self.emit(operands[1], "i32")
            return builder.op(f"arith.remui {data}, {limit}", "i32")
        if operation is not ast.Mod and operation not in OTHER_OPS:
            raise InvalidProgram(f"not an index: {ast.unparse(node)}")
        type = "index" if operation in ("divu", "remu") else self.type
        left, right = (self.compute(operand, type) for operand in operands)
        if operation is not ast.Mod:
            return builder.op(f"arith.{OTHER_OPS[operation]} {left}, {right}", type)
        remainder = builder.op(f"arith.remsi {left}, {right}", type)
        negative = builder.compare("slt", remainder, builder.constant(0, type))
        corrected = builder.op(f"arith.addi {remainder}, {right}", type)
        return builder.select(negative, corrected, remainder)

    def condition(self, node):
        if callee(node) == "ult":
            return self.builder.compare("ult", *(self.emit(n, self.type) for n in node.args))
        if isinstance(node, ast.Compare):
            sides = (self.emit(n, self.type) for n in (node.left, node.comparators[0]))
            return self.builder.compare(integer_predicate(node), *sides)
        return self.logic(node, self.condition)

    def logic(self, node, emit_operand):
        if isinstance(node, ast.BoolOp):
            name = "arith.andi" if isinstance(node.op, ast.And) else "arith.ori"
            terms = map(emit_operand, node.values)
            return reduce(lambda a, b: self.builder.op(f"{name} {a}, {b}", "i1"), terms)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            true = self.builder.constant(1, "i1")
            return self.builder.op(f"arith.xori {emit_operand(node.operand)}, {true}", "i1")
        raise InvalidProgram(f"not a condition: {ast.unparse(node)}")

    def fits(self, loop, form):
        """Whether the counter of `loop` can have the integer type `form`."""
        least, greatest = self.function.footprint.loop_ranges.get(loop.lineno, (0, 0))
        limit = 1 << elements.bits("i" + form[1:])
        lowest = 0 if form[0] == "u" else -limit // 2
        return lowest <= least and greatest < lowest + limit
