"""Writes a failure as a lit test that needs no Python."""

import shlex

from . import elements, placement
from .builder import Builder, join, join_types
from .memrefs import MemRef
from .toolchain import LOWER


def print_bits(builder, value):
    if not elements.is_integer(value.type):
        is_nan = builder.compare("uno", value, value)
        value = builder.cast("arith.bitcast", value, f"i{elements.bits(value.type)}")
        value = builder.select(is_nan, builder.constant(-1, value.type), value)
    builder.line(f"vector.print {value} : {value.type}")


def view(builder, memory, origin, element, count):
    type = MemRef(element, (count,))
    text = f"memref.view {memory}[{builder.constant(origin, 'index')}][]"
    return builder.op(text, type, f"{memory.type} to {type}")


def pass_array(builder, memory, origin, memref, type):
    flat = view(builder, memory, origin, memref.element, memref.span()[1])

    def operands(numbers, patterns):
        pairs = zip(numbers, patterns, strict=True)
        return join(builder.constant(n, "index") if p is None else n for n, p in pairs)

    offset = operands([memref.offset], [type.offset])
    sizes, strides = operands(memref.shape, type.shape), operands(memref.strides, type.strides)
    text = f"memref.reinterpret_cast {flat} to offset: [{offset}], sizes: [{sizes}]"
    return builder.op(f"{text}, strides: [{strides}]", type, f"{flat.type} to {type}")


def print_buffer(builder, memory, buffer):
    size = elements.word(buffer.element).itemsize
    integer = elements.is_integer(buffer.element)
    element = f"i{8 * size}" if integer else elements.component(buffer.element)
    words = view(builder, memory, 0, element, len(buffer.data) // size)
    counter = builder.fresh("index", "i")
    with builder.region(f"affine.for {counter} = 0 to {words.type.shape[0]}"):
        print_bits(builder, builder.op(f"affine.load {words}[{counter}]", element, words.type))


def main_function(function, number):
    """Makes one call of @kernel, and prints the bits of all that it may have changed."""
    builder, memories, arrays = Builder("main"), [], {}
    for position, buffer in enumerate(placement.buffers(function, number)):
        type = MemRef("i8", (len(buffer.data),))
        contents = f'dense<"0x{buffer.data.tobytes().hex()}"> {{alignment = 64}}'
        symbol = builder.declare(position, f'memref.global "private" @ : {type} = {contents}')
        memory = builder.op(f"memref.get_global {symbol}", type)
        memories.append((memory, buffer))
        arrays |= {name: (memory, *place) for name, place in buffer.arrays.items()}
    operands = [
        pass_array(builder, *arrays[meaning[1]], value.type)
        if meaning[0] == "array"
        else builder.constant(
            placement.scalar_argument(function, number, value.type, *meaning), value.type
        )
        for value, meaning in function.arguments
    ]
    call, signature = f"func.call @kernel({join(operands)})", f"({join_types(operands)}) -> "
    if function.result:
        print_bits(builder, builder.op(call, function.result, signature + function.result))
    else:
        builder.line(f"{call} : {signature}()")
    for memory, buffer in memories:
        if buffer.written:
            print_buffer(builder, memory, buffer)
    builder.line("return")
    return builder.text("() attributes {polymlir.skip}")


def command(stages):
    """Without the options that only the fuzzer reads."""
    runs = [shlex.join(flags) for flags in stages]
    text = "polymlir-opt %s " + " | polymlir-opt ".join(runs)
    for option in ("trace=true", "report=true"):
        text = text.replace(f" {option}", "").replace(f"={option}", "")
    return f"{text} {LOWER} | %run"


def reproducer(failure, configuration):
    function, number = failure.function, failure.call or 0
    call = function.program.calls[number]
    notes = [
        f"{failure.signature}: {failure.detail.splitlines()[0]}",
        f"RUN: {command([configuration.reference])} > %t",
        f"RUN: {command(configuration.stages)} | diff %t -",
        "",
        *function.program.source.splitlines(),
        f"with {call.values}" + ", overlapping" * call.overlap,
    ]
    header = "".join(f"// {note}".rstrip() + "\n" for note in notes)
    return f"{header}\n{function.named('kernel')}\n{main_function(function, number)}"
