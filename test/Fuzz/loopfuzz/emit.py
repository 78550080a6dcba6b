"""Prints a program as an MLIR function."""

import ast

from . import elements
from .builder import Builder, Value, join
from .emit_arrays import ArrayEmitter
from .emit_indices import IndexEmitter
from .emit_loops import LoopEmitter
from .emit_values import ValueEmitter
from .footprint import Footprint
from .memrefs import MemRef
from .program import COEFFICIENTS, InvalidProgram, callee, names_in, nodes_of

C_TYPES = ("f32", "f64", "i8", "i16", "i32", "i64", "index")


def c_type(element):
    """The type in which a scalar enters or leaves the function."""
    return element if element in C_TYPES else "i64" if elements.is_integer(element) else "f32"


class Function:
    """
    arguments   (value, meaning), where meaning is ("array", name), ("parameter", name),
                ("coefficient", name) or ("size", array, dimension)
    result      the type returned, or None
    text        the function, named @SYMBOL, and what it calls
    """

    def __init__(self, program, footprint=None):
        self.program = program
        self.footprint = footprint or Footprint(program)
        self.builder = Builder("SYMBOL")
        self.indices = IndexEmitter(self)
        self.values = ValueEmitter(self)
        self.arrays = ArrayEmitter(self)
        self.loops = LoopEmitter(self)
        self.arguments = []
        self.scalars = {}  # those that are defined here: their value or their memref
        self.cells = {}
        self.result = None
        self.emit_body()
        self.text = self.builder.text(self.signature())

    def named(self, symbol):
        return self.text.replace("@SYMBOL", f"@{symbol}")

    def signature(self):
        arguments = [
            f"{value}: {value.type}"
            + " {llvm.noalias}" * (kind == "array" and self.program.arrays[name].noalias)
            for value, (kind, name, *_) in self.arguments
        ]
        return f"({join(arguments)})" + f" -> {self.result}" * bool(self.result)

    def add_argument(self, value, *meaning):
        if (value, meaning) not in self.arguments:
            self.arguments.append((value, meaning))
        return value

    def size_argument(self, array, dimension):
        return self.add_argument(Value(f"%{array}_{dimension}", "index"), "size", array, dimension)

    def emit_body(self):
        program, used = self.program, names_in(self.program.tree)
        for name in program.stored_in("argument"):
            self.add_argument(self.arrays.argument(name), "array", name)
        for name in filter(used.__contains__, program.parameters):
            self.indices.parameters[name] = self.parameter(name)
        for name in filter(used.__contains__, COEFFICIENTS):
            value = Value(f"%{name}", c_type(program.element))
            self.add_argument(value, "coefficient", name)
            self.scalars[name] = self.values.convert(value, program.element)
        for name in program.stored_in("argument"):
            self.arrays.receive(name)
        private = {n.args[0].id for n in nodes_of(program.tree, ast.Call) if callee(n) == "private"}
        shared = [n for n in program.stored_in("alloc", "alloca", "global") if n not in private]
        heap = [self.arrays.allocate(name) for name in shared]
        heap += [self.allocate_scalar(name) for name in program.scalars if name in used]
        for name in program.stored_in("view"):
            if program.root(name) in private:
                raise InvalidProgram("a view of a private array")
            self.arrays.make_view(name)
        *body, last = program.tree.body
        returns = isinstance(last, ast.Return)
        self.block(body if returns else program.tree.body)
        if returns:
            self.result = c_type(program.element)
            result = self.values.convert(self.values.emit(last.value, program.element), self.result)
        self.free(heap)
        self.builder.line(f"return {result} : {self.result}" if returns else "return")

    def parameter(self, name):
        form, calls = self.program.parameters[name], self.program.calls
        if form == "constant":
            return self.builder.constant(calls[0].values[name], "index")
        for (array, dimension), size in self.footprint.size_names.items():
            plain = self.program.arrays[array].layout in ("identity", "rows", "strided", "sliced")
            if (
                form == "dim"
                and size == name
                and plain
                and array in self.program.stored_in("argument")
            ):
                return self.arrays.dim(self.arrays.argument(array), dimension)
        narrow = form == "i32" and all(abs(call.values[name]) < 1 << 31 for call in calls)
        value = Value(f"%{name}", "i32" if narrow else "index")
        return self.builder.resize(self.add_argument(value, "parameter", name), "index")

    def allocate_scalar(self, name):
        """Returns the memref if the function must free it."""
        scalar = self.program.scalars[name]
        if scalar.storage == "value":
            return None
        if scalar.storage == "alloc":
            self.cells[name] = self.builder.op("memref.alloc()", MemRef(scalar.element, (1,)))
            return self.cells[name]
        self.cells[name] = self.builder.op("memref.alloca()", MemRef(scalar.element, ()))
        if scalar.storage == "undef" and scalar.element in C_TYPES[:-1]:
            undefined = self.builder.op("llvm.mlir.undef", scalar.element)
            self.builder.line(
                f"affine.store {undefined}, {self.cell(name)} : {self.cells[name].type}"
            )
        return None

    def free(self, memrefs):
        for memref in filter(None, memrefs):
            self.builder.line(f"memref.dealloc {memref} : {memref.type}")

    def cell(self, name):
        return f"{self.cells[name]}[{'0' * len(self.cells[name].type.shape)}]"

    def is_ssa_value(self, name):
        return name in self.scalars and name not in self.cells

    def read_scalar(self, name):
        if name not in self.scalars:
            raise InvalidProgram(f"{name} is not defined")
        if name not in self.cells:
            return self.scalars[name]
        type = self.cells[name].type
        return self.builder.op(f"affine.load {self.cell(name)}", type.element, type)

    def block(self, statements):
        heap, outer = [], dict(self.arrays.memrefs)
        for node in statements:
            match node:
                case ast.For():
                    self.loops.loop(node)
                case ast.If():
                    self.loops.branch(node)
                case ast.Assign(targets=[target]):
                    self.assign(target, node.value)
                case ast.AugAssign():
                    self.assign(node.target, ast.BinOp(node.target, node.op, node.value))
                case ast.Expr(value=call) if callee(call) == "private":
                    if call.args[0].id in self.program.stored_in("alloc", "alloca"):
                        heap.append(self.arrays.allocate(call.args[0].id))
                    elif call.args[0].id in self.program.stored_in("global"):
                        raise InvalidProgram("a private global")
                case ast.Expr(value=call) if callee(call) == "copy":
                    self.arrays.copy(*call.args)
                case ast.Expr(value=call) if callee(call) == "poke":
                    self.arrays.poke(*call.args)
                case ast.Pass():
                    pass
                case _:
                    raise InvalidProgram(f"not a statement: {ast.unparse(node)}")
        self.free(heap)
        if self.builder.depth:
            self.arrays.memrefs = outer

    def assign(self, target, node):
        if isinstance(target, ast.Subscript):
            element = self.program.arrays[target.value.id].element
            self.arrays.store(self.values.emit(node, element), target)
            return
        value = self.values.emit(node, self.program.scalars[target.id].element)
        self.scalars[target.id] = value
        if target.id in self.cells:
            type = self.cells[target.id].type
            self.builder.line(f"affine.store {value}, {self.cell(target.id)} : {type}")
