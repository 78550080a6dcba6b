"""Prints the expressions that compute data.

Every operator works in every element type. Where a type lacks one, another op stands
in: what a program computes does not matter, only that it is defined.
"""

import ast

from . import elements
from .builder import join
from .emit_indices import OTHER_OPS, PREDICATES, integer_predicate, operation_of
from .program import DIVISIONS, InvalidProgram, callee, is_index

# operator -> the op for floats, integers and complex numbers
BINARY_OPS = {
    ast.Add: ("arith.addf", "arith.addi", "complex.add"),
    ast.Sub: ("arith.subf", "arith.subi", "complex.sub"),
    ast.Mult: ("arith.mulf", "arith.muli", "complex.mul"),
    ast.Div: ("arith.divf", "arith.divsi", "complex.div"),
    ast.BitAnd: ("arith.mulf", "arith.andi", "complex.mul"),
    ast.BitOr: ("arith.addf", "arith.ori", "complex.add"),
    ast.BitXor: ("arith.subf", "arith.xori", "complex.sub"),
    ast.LShift: ("arith.mulf", "arith.shli", "complex.mul"),
    ast.RShift: ("arith.divf", "arith.shrui", "complex.sub"),
    "min": ("arith.minimumf", "arith.minsi", "complex.sub"),
    "max": ("arith.maximumf", "arith.maxsi", "complex.add"),
    "umax": ("arith.maximumf", "arith.maxui", "complex.add"),
}
MATH_FUNCTIONS = {
    "abs": ("math.absf", "math.absi", "complex.conj"),
    "sqrt": ("math.sqrt", "math.ctpop", "complex.conj"),
    "exp": ("math.exp", "math.ctlz", "complex.neg"),
    "tanh": ("math.tanh", "math.cttz", "complex.neg"),
    "floor": ("math.floor", "math.absi", "complex.conj"),
    "erf": ("math.erf", "math.ctpop", "complex.conj"),
}

PURE_FUNCTION = """\
func.func private @(%x: {0}) -> {0} {{
  %y = {1} %x, %x : {0}
  return %y : {0}
}}"""
TICK_FUNCTION = """\
memref.global "private" @_state : memref<i32> = dense<1>
func.func private @(%x: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %state = memref.get_global @_state : memref<i32>
  %old = memref.load %state[] : memref<i32>
  %scaled = arith.muli %old, %c5 : i32
  %new = arith.addi %scaled, %x : i32
  memref.store %new, %state[] : memref<i32>
  return %old : i32
}"""


def pick(ops, type):
    return ops[2 if elements.is_complex(type) else int(elements.is_integer(type))]


class ValueEmitter:
    def __init__(self, function):
        self.function = function
        self.builder = function.builder
        self.indices = function.indices

    def emit(self, node, type):
        builder = self.builder
        operation, operands = operation_of(node)
        match node:
            case ast.Constant():
                whole = elements.is_integer(type) and isinstance(node.value, float)
                return builder.constant(10 * node.value if whole else node.value, type)
            case ast.Name() if is_index(node, self.indices.counters):
                return self.convert(self.indices.emit(node), type)
            case ast.Name():
                return self.convert(self.function.read_scalar(node.id), type)
            case ast.Subscript():
                return self.convert(self.function.arrays.load(node), type)
            case ast.IfExp():
                choices = [self.emit(choice, type) for choice in (node.body, node.orelse)]
                return builder.select(self.condition(node.test), *choices)
            case ast.UnaryOp(op=ast.USub()):
                operand = self.emit(node.operand, type)
                if elements.is_integer(type):
                    return self.binary(ast.Sub, builder.constant(0, type), operand)
                return builder.op(
                    f"{pick(('arith.negf', '', 'complex.neg'), type)} {operand}", type
                )
        if operation in BINARY_OPS:
            return self.binary(operation, *(self.emit(operand, type) for operand in operands))
        if operation in DIVISIONS:
            return self.divide(operation, *operands, type)
        if operation == "index":
            return self.convert(self.indices.emit(operands[0]), type)
        if operation == "tick":
            operand = self.emit(operands[0], "i32")
            symbol = builder.declare("tick", TICK_FUNCTION)
            result = builder.op(f"func.call {symbol}({operand})", "i32", "(i32) -> i32")
            return self.convert(result, type)
        if operation == "pure":
            operand = self.emit(operands[0], type)
            text = PURE_FUNCTION.format(type, pick(BINARY_OPS[ast.Add], type))
            symbol = builder.declare("pure_" + "".join(filter(str.isalnum, type)), text)
            return builder.op(f"func.call {symbol}({operand})", type, f"({type}) -> {type}")
        if operation in MATH_FUNCTIONS:
            # LLVM has no such functions for bf16, nor MLIR for `index`.
            inner = {"index": "i64", "bf16": "f32"}.get(type, type)
            operand = self.convert(self.emit(operands[0], type), inner)
            result = builder.op(f"{pick(MATH_FUNCTIONS[operation], inner)} {operand}", inner)
            return self.convert(result, type)
        raise InvalidProgram(f"not a value: {ast.unparse(node)}")

    def binary(self, operation, left, right):
        type = left.type
        if elements.is_integer(type) and operation in (ast.Div, ast.LShift, ast.RShift):
            if elements.bits(type) < elements.MIN_DIVISION_BITS:
                return self.binary(ast.BitXor, left, right)
            right = self.binary(ast.BitAnd, right, self.builder.constant(7, type))
            if operation is ast.Div:
                right = self.binary(ast.BitOr, right, self.builder.constant(1, type))
        return self.builder.op(f"{pick(BINARY_OPS[operation], type)} {join([left, right])}", type)

    def divide(self, operation, dividend, divisor, type):
        dividend = self.emit(dividend, type)
        divisor = self.convert(self.indices.emit(divisor), type)
        if elements.is_integer(type) and elements.bits(type) >= elements.MIN_DIVISION_BITS:
            return self.builder.op(f"arith.{OTHER_OPS[operation]} {dividend}, {divisor}", type)
        return self.binary(ast.Div, dividend, divisor)

    def condition(self, node):
        if is_index(node, self.indices.counters) or callee(node) == "ult":
            return self.indices.condition(node)
        if not isinstance(node, ast.Compare):
            return self.indices.logic(node, self.condition)
        type = elements.component(self.function.program.element)
        sides = [self.emit(side, type) for side in (node.left, node.comparators[0])]
        if elements.is_integer(type):
            return self.builder.compare(integer_predicate(node), *sides)
        predicate = PREDICATES[node.ops[0].__class__]
        return self.builder.compare("une" if predicate == "ne" else "o" + predicate, *sides)

    def convert(self, value, type):
        builder, source = self.builder, value.type
        if source == type:
            return value
        if elements.is_complex(source):
            real = builder.op(f"complex.re {value}", elements.component(source), source)
            return self.convert(real, type)
        if elements.is_complex(type):
            part = self.convert(value, elements.component(type))
            return builder.op(f"complex.create {part}, {part}", type)
        if elements.is_integer(source) and elements.is_integer(type):
            return builder.resize(value, type)
        if "f32" not in (source, type) and {source, type} & {"f16", "bf16"}:
            return self.convert(self.convert(value, "f32"), type)
        if elements.is_integer(source):
            return builder.cast("arith.sitofp", builder.resize(value, "i32"), type)
        if elements.is_integer(type):
            # fptosi is poison out of range.
            scaled = self.binary(ast.Mult, value, builder.constant(64, source))
            magnitude = builder.op(f"math.absf {scaled}", source)
            small = builder.compare("olt", magnitude, builder.constant(1e6, source))
            safe = builder.select(small, scaled, builder.constant(0, source))
            return builder.resize(builder.cast("arith.fptosi", safe, "i32"), type)
        wider = elements.bits(type) > elements.bits(source)
        return builder.cast("arith.extf" if wider else "arith.truncf", value, type)
