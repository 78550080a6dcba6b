"""Decides where the arguments of one call lie, and what they hold."""

import random
from dataclasses import dataclass

import numpy as np

from . import elements
from .instances import table_entries
from .memrefs import passed_memref
from .program import PARALLEL_LOOPS, TABLES, names_in

MARGIN = 256  # bytes, on the side that has no guard page


@dataclass
class Buffer:
    element: str
    arrays: dict  # name -> (byte at which its memref's pointer points, memref)
    data: np.ndarray
    written: bool
    guarded_end: bool  # whether its end, not its start, touches a guard page


def overlap_class(array):
    """Arrays of one class may share bytes without making NaN payloads or padding visible."""
    whole_bytes = array.element in ("i8", "i16", "i32", "i64", "index")
    return "integer" if whole_bytes else array.element


def groups(function, call, rng):
    """The arguments, in lists that share a buffer."""
    program, shared = function.program, {}
    # Overlap would make a parallel loop race, and is undefined for a copy.
    allowed = call.overlap and not names_in(program.tree) & {"copy", *PARALLEL_LOOPS}
    for name in program.stored_in("argument"):
        array = program.arrays[name]
        joins = allowed and not array.noalias and name not in TABLES and rng.random() < 0.8
        shared.setdefault(overlap_class(array) if joins else (name,), []).append(name)
    return shared.values()


def place(function, call, shapes, names, rng):
    program, arrays, spans = function.program, {}, []
    unit = max(elements.size(program.arrays[name].element) for name in names)
    for name in names:
        memref = passed_memref(program.arrays[name], shapes[name], call.seed)
        size = elements.size(memref.element)
        first, last = (size * end for end in memref.span())
        start = 0
        if spans:
            # The same place, a few elements apart, one element in common, or just none.
            low, high = rng.choice(spans)
            before = low - (last - first)
            near = [low + size * distance for distance in (0, 0, 1, -1, 2, 5, -7, 16)]
            edges = [high - size, high, before + size, before, rng.randint(before, high)]
            start = rng.choice(near + edges) // size * size
        spans.append((start, start + last - first))
        arrays[name] = (start - first, memref)
    guarded_end = rng.random() < 0.6
    low = min(start for start, _ in spans) // unit * unit - MARGIN * guarded_end
    high = -(-max(end for _, end in spans) // unit) * unit + MARGIN * (not guarded_end)
    arrays = {name: (origin - low, memref) for name, (origin, memref) in arrays.items()}
    element = program.arrays[names[0]].element
    if len({memref.element for _, memref in arrays.values()}) > 1:
        element = "i8"
    flavour = ["plain"] * 4 + ["ties", "special"]
    count, noise = (
        (high - low) // elements.size(element),
        np.random.default_rng(rng.getrandbits(32)),
    )
    data = elements.random_bytes(element, count, noise, flavour[call.seed % len(flavour)])
    if names[0] in TABLES:
        origin = arrays[names[0]][0] // unit + function.footprint.shifts[names[0]][0]
        entries = table_entries(names[0], np.arange(count) - origin, call.seed)
        data = entries.astype(f"i{unit}").view(np.uint8)
    return Buffer(element, arrays, data, bool(function.footprint.written & set(names)), guarded_end)


def buffers(function, number):
    call, shapes = function.program.calls[number], function.footprint.shapes[number]
    rng = random.Random(call.seed)
    return [place(function, call, shapes, names, rng) for names in groups(function, call, rng)]


def scalar_argument(function, number, type, kind, name, dimension=None):
    call = function.program.calls[number]
    if kind == "parameter":
        return call.values[name]
    if kind == "size":
        return function.footprint.shapes[number][name][dimension]
    coefficient = {"alpha": (3, 0.7), "beta": (-5, -0.6)}[name]
    return coefficient[not elements.is_integer(type)]
