"""Memref types, and how an array of each layout is passed to a program."""

import math
import random
from dataclasses import dataclass, replace

LAYOUTS = (
    "identity",
    "rows",  # padded rows, at an offset
    "strided",  # dimensions in any order, with gaps, perhaps backwards
    "sliced",  # identity, reached through a subview of one row
    "transposed",  # the rest are passed in another shape, and restored by one op
    "expanded",
    "collapsed",
    "reinterpreted",
)


def product(*factors):
    """None stands for a dynamic value."""
    return 0 if 0 in factors else None if None in factors else math.prod(factors)


def dense_strides(shape):
    return tuple(product(*shape[dimension + 1 :]) for dimension in range(len(shape)))


def spell(value):
    return "?" if value is None else str(value)


@dataclass(frozen=True)
class MemRef:
    element: str
    shape: tuple
    layout: tuple | None = None  # the strides, unless they are the dense ones
    offset: int | None = 0

    @property
    def strides(self):
        return dense_strides(self.shape) if self.layout is None else self.layout

    def __str__(self):
        text = "".join(f"{spell(extent)}x" for extent in self.shape) + self.element
        if self.layout is not None:
            strides = ", ".join(map(spell, self.layout))
            text += f", strided<[{strides}], offset: {spell(self.offset)}>"
        return f"memref<{text}>"

    def subview(self, offsets, shape, step=1):
        terms = [self.offset, *map(product, offsets, self.strides)]
        strides = tuple(product(stride, step) for stride in self.strides)
        return MemRef(self.element, tuple(shape), strides, None if None in terms else sum(terms))

    def span(self):
        """The first element that a memref with known numbers covers, and one past the last."""
        if 0 in self.shape:
            return self.offset, self.offset
        reach = [(e - 1) * stride for e, stride in zip(self.shape, self.strides, strict=True)]
        return (
            self.offset + sum(r for r in reach if r < 0),
            self.offset + sum(r for r in reach if r > 0) + 1,
        )


def passed_memref(array, shape, seed):
    """The memref, with every number known, that carries `array` in one call."""
    rng = random.Random(str(shape) if array.static else f"{shape} {seed}")
    match array.layout:
        case "transposed":
            return MemRef(array.element, tuple(reversed(shape)))
        case "expanded" | "reinterpreted":
            return MemRef(array.element, (math.prod(shape),))
        case "collapsed":
            return MemRef(array.element, (*shape[:-1], shape[-1] // 2, 2))
        case "identity" | "sliced":
            return MemRef(array.element, tuple(shape))
    order, stride = list(reversed(range(len(shape)))), 1
    irregular = array.layout == "strided" and rng.random() < 0.6
    if irregular:
        rng.shuffle(order)
        stride = rng.choice([1, 1, 2, 3])
    strides = [0] * len(shape)
    for dimension in order:
        strides[dimension] = -stride if irregular and rng.random() < 0.3 else stride
        stride = stride * max(1, shape[dimension]) + rng.choice([0, 0, 1, 5])
    memref = MemRef(array.element, tuple(shape), tuple(strides))
    return replace(memref, offset=rng.choice([0, 1, 7]) - memref.span()[0])


def passed_type(array, shape):
    """The type of the argument: `passed_memref` without what only a call knows."""
    memref = passed_memref(array, shape, seed=0)
    if array.static:
        return memref
    unknown = (None,) * len(memref.shape)
    match array.layout:
        case "collapsed":
            return replace(memref, shape=(*unknown[1:], 2))
        case "rows":
            return MemRef(array.element, unknown, (*unknown[1:], 1), None)
        case "strided":
            return MemRef(array.element, unknown, unknown, None)
    return replace(memref, shape=unknown)
