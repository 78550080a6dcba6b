"""Loads an index once, before the loops in which it stays the same.

A guard can then check the subscripts that it is part of, such as `best[w - weight[i]]` in a loop
over `w`, and that loop is free of checks.
"""

from polymlir._frontend import checks, views
from polymlir._frontend.builder import Block, Builder, Value
from polymlir._frontend.values import Array


def _load_if_in_range(b: Builder, element: Array) -> Value:
    """The loops may never come to the load, so it may be out of range."""
    axes = zip(element.offsets, element.buffer.sizes, strict=True)
    is_in_range = checks.all_hold(b, tuple(f for at, size in axes for f in (at, size - 1 - at)))
    with b.inside(Block(b.block)) as block:
        value = views.load(b, element)
        b.effect(f"scf.yield {value} : {value.type}")
    head = f"scf.if {is_in_range} -> {value.type} {{"
    tail = f"}} else {{ scf.yield {b.constant(0, value.type)} : {value.type} }}"
    return b.region_op([value.type], head, block, tail)[0]


def load_index(b: Builder, element: Array) -> Value:
    """Loads the one element of a view, as early as can be if its array is never written."""
    origins = element.buffer.origins
    is_constant = b.arguments_are_disjoint and all(
        isinstance(origin, int) and origin not in b.written for origin in origins
    )
    # A guard takes the check of a byte as it is.
    if is_constant and element.dtype.itemsize > 1 and not b.is_checked and not b.is_probing:
        operands = [element.buffer.memref, *(a for at in element.offsets for a in at.atoms)]
        for count, guard in enumerate(b.guards):
            between = b.block.chain[: b.block.chain.index(guard.block)]
            if count and any(x.is_loop for x in between) and all(map(guard.block.sees, operands)):
                return _load_before(b, count, element)
    return views.load(b, element)


def _load_before(b: Builder, count: int, element: Array) -> Value:
    """Loads in front of the guard that has `count` others around it."""
    guards, block = b.guards, b.guards[count].block
    key = ("index", element.buffer.memref, element.offsets)
    if key not in block.known:
        b.read_early |= element.buffer.origins
        b.guards = guards[: count + 1]
        with b.inside(block):
            block.known[key] = _load_if_in_range(b, element)
        b.guards = guards
    return block.known[key]
