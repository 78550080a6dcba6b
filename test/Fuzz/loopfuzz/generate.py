"""Makes a valid program from a seed."""

import ast
import random
import re
from dataclasses import replace
from pathlib import Path

from .emit import Function
from .footprint import Footprint
from .instances import Trace
from .mutations import MUTATIONS, elements_of, reverse
from .program import (
    PARALLEL_LOOPS,
    PARAMETERS,
    TABLES,
    TYPED_LOOPS,
    Array,
    Call,
    InvalidProgram,
    Program,
    Scalar,
    TooLarge,
    assigned_scalars,
    callee,
    expression,
    names_in,
    nodes_of,
    ranks_of,
    subscripts_of,
    substitute,
)
from .random_nests import ARRAYS, TEMPORARIES, RandomNests, weighted

KERNELS = re.sub(r"(?m)^#.*\n", "", Path(__file__).with_name("kernels.txt").read_text())
KERNELS = KERNELS.strip().split("\n\n")

ELEMENTS = {
    "f64": 32,
    "f32": 22,
    "i32": 14,
    "i64": 5,
    "i16": 4,
    "i8": 5,
    "f16": 3,
    "bf16": 3,
    "complex<f32>": 2,
    "complex<f64>": 2,
    "index": 2,
    "i1": 2,
    "i4": 1,
    "i24": 1,
    "i128": 1,
}
LAYOUTS = {"identity": 4, "rows": 4, "strided": 5, "sliced": 2, "transposed": 1}
LAYOUTS |= {"expanded": 2, "collapsed": 2, "reinterpreted": 2}

SIZES = "NMKL"
SMALL_SIZES = (-3, 0, 0, 1, 1, 2, 3, 4, 5)
# Vector widths and their neighbours, and primes.
USUAL_SIZES = (3, 5, 7, 8, 9, 11, 13, 15, 16, 17, 19, 23, 24, 25, 29, 31, 32, 33, 37, 47, 49)
LARGE_SIZES = (63, 64, 65, 67, 97, 127, 128, 131, 193, 257, 521, 1031)
OTHER_PARAMETERS = {
    "T": (0, 1, 2, 3, 3, 4, 5, 7, 9, 17, 23),
    "R": (0, 1, 2, 3, 3, 3, 4, 5),
    "P": (-9, -4, -3, -2, -1, 0, 1, 2, 3, 7, 16),
    "Q": (-2, -1, 0, 1, 1, 2, 3),
    "D": (-7, -2, 0, 1, 2, 3, 4, 7, 10),
    "S": (1, 1, 2, 3, 5),
    "H": (0, 2**15 - 5, 2**31 - 9, -(2**31) - 3, 2**32 - 4, 2**61, -(2**61)),
    "W": (0, 1, 55, 56, 100, 120, 127, 128, 200, 245, 255),
}


def generate(seed):
    """The program of this seed, as an `emit.Function`."""
    rng = random.Random(seed)
    kind = weighted(rng, {"kernel": 20, "mutant": 35, "chain": 10, "random": 35})
    while True:
        try:
            function = attempt(kind, rng)
        except InvalidProgram:
            continue
        if function.footprint.written or function.result:
            return function


def attempt(kind, rng):
    tree = parse(source(kind, rng))
    if kind == "mutant" or (kind == "chain" and rng.random() < 0.3):
        for mutate in rng.choices(MUTATIONS, k=weighted(rng, {1: 4, 2: 2, 3: 1})):
            mutate(tree, rng)
    return dress(tree, rng)


def dress(tree, rng):
    """Chooses the forms of loops, the types, the layouts and the calls."""
    subscripts = choose_loop_forms(tree, rng)
    if rng.random() < 0.12:
        flatten_subscripts(tree, rng)
    return with_calls(declare(tree, subscripts, rng), rng)


def source(kind, rng):
    if kind == "random":
        return RandomNests(rng, rng.choice([0, 0.03, 0.1, 0.1, 0.25])).source()
    if kind != "chain":
        return rng.choice(KERNELS)
    parts = [rng.choice(KERNELS), rng.choice([rng.choice(KERNELS), source("random", rng)])]
    renamed = {}
    for names in (ARRAYS[1][:3], ARRAYS[2][:3], "NM"):
        renamed |= zip(names, rng.sample(names, len(names)), strict=True)
    second = ast.unparse(substitute(ast.parse(parts[1]), renamed))
    return parts[0].replace("return ", "o[()] += ") + "\n" + second


def parse(text):
    """Gives every loop three arguments, and counts it upwards."""
    tree = ast.parse(text)
    for loop in nodes_of(tree, ast.For):
        arguments = loop.iter.args
        if len(arguments) == 1:
            arguments.insert(0, ast.Constant(0))
        if len(arguments) == 2:
            arguments.append(ast.Constant(1))
    for loop in nodes_of(tree, ast.For):
        if callee(loop.iter) == "down":
            reverse(loop)
    return tree


def choose_loop_forms(tree, rng):
    """Returns a style of subscripts that suits them."""
    plain = {"affine": 40, "scf": 22, "i32": 7, "parallel": 7, "affine_parallel": 3, "forall": 2}
    usual = weighted(rng, plain | {"mixed": 19})
    unusual = [*TYPED_LOOPS, *PARALLEL_LOOPS, "countup", "countup", "countdown"]
    for loop in nodes_of(tree, ast.For):
        mixed = rng.choice(unusual if rng.random() < 0.6 else ["affine", "scf"])
        loop.iter.func.id = mixed if usual == "mixed" else usual
    if usual.startswith("affine"):
        return weighted(rng, {"affine": 8, "apply": 1, "index": 1})
    return weighted(rng, {"affine": 1, "index": 4, "i32": 2, "nsw": 2})


def flatten_subscripts(tree, rng):
    """Rewrites A[i, j] as A[i * M + j], with a row length that may well be too short."""
    bounds = {loop.target.id: names_in(loop.iter) & set(SIZES) for loop in nodes_of(tree, ast.For)}
    copied = {
        n.value.id for c in nodes_of(tree, ast.Call) if callee(c) == "copy" for n in c.args[:2]
    }
    lengths = {}
    for element in elements_of(tree):
        name, subscripts = element.value.id, subscripts_of(element)
        if len(subscripts) < 2 or name in copied:
            continue
        flat = ast.unparse(subscripts[0])
        for dimension, subscript in enumerate(subscripts[1:]):
            fitting = {size for counter in names_in(subscript) for size in bounds.get(counter, ())}
            length = rng.choice(sorted(fitting) or SIZES) + rng.choice(["", "", "", " + 2"])
            length = lengths.setdefault((name, dimension), length)
            flat = f"({flat}) * ({length}) + ({ast.unparse(subscript)})"
        element.slice = expression(flat)


def declare(tree, subscripts, rng):
    element = weighted(rng, ELEMENTS)
    mixed, viewed, static, noalias = (rng.random() < p for p in (0.12, 0.3, 0.35, 0.4))

    # Narrow data, summed in wide scalars.
    widened = rng.choice(["i32", "i32", "i64"]) if rng.random() < 0.1 else None
    if widened:
        element = rng.choice(["i8", "i8", "i16"])

    def some_element():
        return weighted(rng, ELEMENTS) if mixed and rng.random() < 0.5 else element

    arrays, ranks = {}, ranks_of(tree)
    for name, rank in sorted(ranks.items()):
        array = Array(some_element(), static=static or rng.random() < 0.05)
        if name in TABLES:
            array = replace(array, element=rng.choice(["i32", "index", "i64"]))
        elif name in TEMPORARIES and rng.random() < 0.8:
            array = replace(array, storage=rng.choice(["alloc", "alloc", "alloca"]))
        elif name not in TABLES and rng.random() < 0.02:
            array = replace(array, storage="global", static=True)
        elif viewed and rank and rng.random() < 0.25:
            owners = [n for n, a in arrays.items() if ranks.get(n) == rank and not a.base]
            base = rng.choice([n for n in owners if n not in TABLES] + [f"{name}_base"] * 2)
            arrays.setdefault(base, replace(array, noalias=noalias))
            offset, step = rng.randrange(3), rng.choice([1, 1, 2])
            array = Array(arrays[base].element, "view", base=base, offset=offset, step=step)
        elif viewed and rank:
            array = replace(array, layout=weighted(rng, LAYOUTS))
        arrays[name] = replace(array, noalias=noalias and rng.random() < 0.95)
    storages = rng.choice([["value"], ["value"], ["alloca", "undef"], ["value", "alloca", "alloc"]])
    scalars = {
        name: Scalar(widened or some_element(), rng.choice(storages))
        for name in assigned_scalars(tree)
    }
    form = "constant" if static and rng.random() < 0.8 else rng.choice(["index", "i32", "dim"])
    parameters = {
        name: form if rng.random() < 0.85 else rng.choice(["constant", "index"])
        for name in PARAMETERS
        if name in names_in(tree)
    }
    source = ast.unparse(ast.fix_missing_locations(tree))
    return Program(source, element, arrays, scalars, parameters, subscripts, calls=())


def draw_values(program, pools, rng):
    return {n: rng.choice(OTHER_PARAMETERS.get(n) or rng.choice(pools)) for n in program.parameters}


def traced_call(program, values, fixed, overlap, rng):
    """Reduces the sizes until the call is quick enough."""
    while True:
        try:
            return Trace(program, Call(values | fixed, overlap, rng.getrandbits(32)))
        except TooLarge:
            free = [n for n in values if n in SIZES + "T" and n not in fixed and values[n] > 2]
            if not free:
                raise
            name = rng.choices(free, [values[name] for name in free])[0]
            values = values | {name: values[name] // 2 | 1}


def with_calls(program, rng):
    usual, large, small = [USUAL_SIZES], [USUAL_SIZES, LARGE_SIZES], [SMALL_SIZES, USUAL_SIZES]
    first = rng.choice([usual] * 4 + [large] * 5 + [small])
    plan = [(first, False), (usual, False), (small, False), (usual, True), (small, True)]
    constants = [name for name, form in program.parameters.items() if form == "constant"]
    traces, fixed = [], {}
    for pools, overlap in plan:
        try:
            trace = traced_call(program, draw_values(program, pools, rng), fixed, overlap, rng)
        except InvalidProgram:
            if not traces:
                raise
            continue
        fixed = {name: trace.call.values[name] for name in constants}
        traces.append(trace)
    program = replace(program, calls=tuple(trace.call for trace in traces))
    return Function(program, Footprint(program, traces))
