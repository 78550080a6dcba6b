"""Prints the allocation, the views and the accesses of arrays."""

import ast
import math
from dataclasses import replace

from . import elements
from .builder import Value, join
from .emit_values import BINARY_OPS, pick
from .memrefs import MemRef, dense_strides, passed_type
from .program import InvalidProgram, subscripts_of

POKE_FUNCTION = """\
func.func private @(%array: {type}{parameters}) {{
  %old = memref.load %array[{subscripts}] : {type}
  %new = {add} %old, %old : {type.element}
  memref.store %new, %array[{subscripts}] : {type}
  return
}}"""


def known(sizes):
    return tuple(size if isinstance(size, int) else None for size in sizes)


class ArrayEmitter:
    def __init__(self, function):
        self.function = function
        self.program = function.program
        self.footprint = function.footprint
        self.builder = function.builder
        self.indices = function.indices
        self.memrefs = {}

    def argument(self, name):
        array = self.program.arrays[name]
        return Value(f"%{name}", passed_type(array, self.footprint.shapes[0][name]))

    def sizes(self, name):
        """The extents of an array: numbers if it is static, and values if not."""
        shape = self.footprint.shapes[0][name]
        if self.program.arrays[name].static:
            return shape
        return [
            self.indices.parameters.get(self.footprint.size_names.get((name, dimension)))
            or self.function.size_argument(name, dimension)
            for dimension in range(len(shape))
        ]

    def dim(self, memref, dimension):
        position = self.builder.constant(dimension, "index")
        return self.builder.op(f"memref.dim {memref}, {position}", "index", memref.type)

    def receive(self, name):
        """Restores the shape of an argument."""
        passed, layout = self.argument(name), self.program.arrays[name].layout
        self.memrefs[name] = getattr(self, f"restore_{layout}", lambda *_: passed)(passed, name)

    def restore_transposed(self, passed, _):
        type = replace(passed.type, shape=passed.type.shape[::-1], layout=passed.type.strides[::-1])
        names = [f"d{dimension}" for dimension in range(len(type.shape))]
        text = f"memref.transpose {passed} ({join(names)}) -> ({join(names[::-1])})"
        return self.builder.op(text, type, f"{passed.type} to {type}")

    def restore_expanded(self, passed, name):
        sizes = self.sizes(name)
        if len(sizes) == 1:
            return passed
        type = MemRef(passed.type.element, known(sizes))
        groups = [list(range(len(sizes)))]
        text = f"memref.expand_shape {passed} {groups} output_shape [{join(sizes)}]"
        return self.builder.op(text, type, f"{passed.type} into {type}")

    def restore_collapsed(self, passed, _):
        *outer, pairs, _ = passed.type.shape
        type = MemRef(passed.type.element, (*outer, pairs and 2 * pairs))
        groups = [[dimension] for dimension in range(len(outer))] + [[len(outer), len(outer) + 1]]
        text = f"memref.collapse_shape {passed} {groups}"
        return self.builder.op(text, type, f"{passed.type} into {type}")

    def restore_reinterpreted(self, passed, name):
        sizes = self.sizes(name)
        strides = list(dense_strides(known(sizes)))
        for dimension in reversed(range(len(sizes))):
            if strides[dimension] is None:
                size, inner = sizes[dimension + 1], strides[dimension + 1]
                text = f"arith.muli {size}, {inner}"
                strides[dimension] = size if inner == 1 else self.builder.op(text, "index")
        type = MemRef(passed.type.element, known(sizes), known(strides))
        text = f"memref.reinterpret_cast {passed} to offset: [0], sizes: [{join(sizes)}]"
        return self.builder.op(
            f"{text}, strides: [{join(strides)}]", type, f"{passed.type} to {type}"
        )

    def allocate(self, name):
        """Returns the memref if the block must free it."""
        array, sizes = self.program.arrays[name], self.sizes(name)
        type = MemRef(array.element, known(sizes))
        if array.storage == "global":
            symbol = self.builder.declare(name, self.global_text(type))
            self.memrefs[name] = self.builder.op(f"memref.get_global {symbol}", type)
            return None
        count = max(math.prod(shapes[name]) for shapes in self.footprint.shapes)
        # In a loop, each trip adds to the stack.
        room = {0: 4096, 1: 64}.get(self.builder.depth, 0)
        stack = array.storage == "alloca" and count < room
        dynamic = [] if array.static else sizes
        op = "memref.alloca" if stack else "memref.alloc"
        self.memrefs[name] = self.builder.op(f"{op}({join(dynamic)})", type)
        return None if stack else self.memrefs[name]

    def global_text(self, type):
        if None in type.shape:
            raise InvalidProgram("a global has no static shape")
        value = "1" if elements.is_integer(type.element) else "0.75"
        if elements.is_complex(type.element):
            value = f"({value}, {value})"
        return f'memref.global "private" @ : {type} = dense<{value}>'

    def make_view(self, name):
        array = self.program.arrays[name]
        base, sizes = self.memrefs[array.base], []
        for dimension, extent in enumerate(base.type.shape):
            if extent is None:
                offset, step = (
                    self.builder.constant(n, "index") for n in (array.offset, array.step)
                )
                rest = self.builder.op(f"arith.subi {self.dim(base, dimension)}, {offset}", "index")
                sizes.append(self.builder.op(f"arith.ceildivsi {rest}, {step}", "index"))
            else:
                sizes.append(-((array.offset - extent) // array.step))
        self.memrefs[name] = self.subview(base, [array.offset] * len(sizes), sizes, array.step)

    def subview(self, base, offsets, sizes, step=1, dropped=0):
        type = base.type.subview(known(offsets), known(sizes), step)
        type = replace(type, shape=type.shape[dropped:], layout=type.layout[dropped:])
        text = f"memref.subview {base}[{join(offsets)}] [{join(sizes)}] {[step] * len(sizes)}"
        return self.builder.op(text, type, f"{base.type} to {type}")

    def element(self, node):
        """The memref that `node` names, and its shifted subscripts."""
        name = node.value.id
        if name not in self.memrefs:
            raise InvalidProgram(f"{name} is not allocated here")
        pairs = zip(subscripts_of(node), self.footprint.shifts[name], strict=True)
        shifted = [ast.BinOp(n, ast.Add(), ast.Constant(by)) if by else n for n, by in pairs]
        return self.memrefs[name], shifted

    def address(self, node):
        """The dialect of a load or store of `node`, and its text from the memref on."""
        memref, subscripts = self.element(node)
        if self.program.arrays[node.value.id].layout == "sliced" and len(subscripts) > 1:
            *outer, _ = subscripts
            length = memref.type.shape[-1] or self.dim(memref, len(outer))
            offsets = [*map(self.indices.emit, outer), 0]
            memref = self.subview(memref, offsets, [1] * len(outer) + [length], dropped=len(outer))
            subscripts = subscripts[-1:]
        if self.indices.style == "affine" and all(map(self.indices.is_affine, subscripts)):
            return "affine", f"{memref}[{join(map(self.indices.affine, subscripts))}]", memref.type
        return "memref", f"{memref}[{join(map(self.indices.emit, subscripts))}]", memref.type

    def load(self, node):
        dialect, address, type = self.address(node)
        return self.builder.op(f"{dialect}.load {address}", type.element, type)

    def store(self, value, node):
        dialect, address, type = self.address(node)
        self.builder.line(f"{dialect}.store {value}, {address} : {type}")

    def copy(self, target, source, *sizes):
        source, target = (self.window(node, sizes) for node in (source, target))
        if source.type.element != target.type.element:
            raise InvalidProgram("a copy changes the type")
        self.builder.line(f"memref.copy {source}, {target} : {source.type} to {target.type}")

    def window(self, node, sizes):
        memref, starts = self.element(node)
        name, calls = node.value.id, self.program.calls
        whole = all(
            [call.values.get(ast.unparse(size)) for size in sizes] == shapes.get(name)
            for call, shapes in zip(calls, self.footprint.shapes, strict=True)
        )
        if whole and all(ast.unparse(start) == "0" for start in starts):
            return memref
        return self.subview(memref, *([*map(self.indices.emit, n)] for n in (starts, sizes)))

    def poke(self, node):
        memref, subscripts = self.element(node)
        operands = [memref, *map(self.indices.emit, subscripts)]
        names = [f"%i{dimension}" for dimension in range(len(subscripts))]
        text = POKE_FUNCTION.format(
            type=memref.type,
            parameters="".join(f", {name}: index" for name in names),
            subscripts=join(names),
            add=pick(BINARY_OPS[ast.Add], memref.type.element),
        )
        symbol = self.builder.declare(f"poke_{node.value.id}", text)
        types = join(operand.type for operand in operands)
        self.builder.line(f"func.call {symbol}({join(operands)}) : ({types}) -> ()")
