"""Collects the text of one MLIR function."""

from contextlib import contextmanager
from typing import NamedTuple

from . import elements


class Value(NamedTuple):
    name: str
    type: object
    unsigned: bool = False

    def __str__(self):
        return self.name


def join(values):
    return ", ".join(map(str, values))


def join_types(values):
    return join(value.type for value in values)


class Builder:
    def __init__(self, symbol):
        self.symbol = symbol
        self.declarations = {}  # of the module: suffix of the symbol -> text
        self.constants = {}
        self.lines = []
        self.depth = 0
        self.count = 0

    def fresh(self, type, hint=""):
        self.count += 1
        return Value(f"%{hint}{self.count}", type)

    def line(self, text):
        self.lines.append("  " * (self.depth + 1) + text)

    def op(self, text, type, signature=None):
        """Adds `text : signature`, which has one result; the signature defaults to its type."""
        result = self.fresh(type)
        self.line(f"{result} = {text} : {signature or type}")
        return result

    def cast(self, name, value, type):
        return self.op(f"{name} {value}", type, f"{value.type} to {type}")

    def compare(self, predicate, left, right):
        name = "arith.cmpi" if elements.is_integer(left.type) else "arith.cmpf"
        return self.op(f"{name} {predicate}, {left}, {right}", "i1", left.type)

    def select(self, condition, chosen, other):
        return self.op(f"arith.select {condition}, {chosen}, {other}", chosen.type)

    def resize(self, value, type):
        """Converts between integer types."""
        if value.type == type:
            return value
        if "index" in (value.type, type):
            return self.cast("arith.index_cast" + "ui" * value.unsigned, value, type)
        if elements.bits(value.type) > elements.bits(type):
            return self.cast("arith.trunci", value, type)
        return self.cast("arith.extui" if value.unsigned else "arith.extsi", value, type)

    def constant(self, number, type):
        if elements.is_integer(type):
            half = 1 << (elements.bits(type) - 1)
            text = f"arith.constant {(int(number) + half) % (2 * half) - half} : {type}"
        elif elements.is_complex(type):
            part = f"{number:e} : {elements.component(type)}"
            text = f"complex.constant [{part}, {part}] : {type}"
        else:
            text = f"arith.constant {number:e} : {type}"
        if text not in self.constants:
            self.constants[text] = self.fresh(type, "c")
        return self.constants[text]

    def declare(self, suffix, text):
        """Adds `text`, in which `@` stands for its symbol, to the module."""
        symbol = f"@{self.symbol}_{suffix}"
        self.declarations[suffix] = text.replace("@", symbol)
        return symbol

    @contextmanager
    def region(self, header, results=(), continues=False):
        """`continues` joins the header to the brace of the region before."""
        if continues:
            self.lines.pop()
        self.line("} " * continues + (f"{join(results)} = " if results else "") + header + " {")
        self.depth += 1
        yield
        self.depth -= 1
        self.line("}")

    def text(self, signature):
        constants = [f"  {value} = {text}" for text, value in self.constants.items()]
        header = f"func.func @{self.symbol}{signature} {{"
        return "\n".join([*self.declarations.values(), header, *constants, *self.lines, "}\n"])
