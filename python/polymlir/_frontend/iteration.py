"""What a `for` loop can run over."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from polymlir._frontend import (
    arrays,
    buffers,
    checks,
    conversions,
    integers,
    operations,
    reductions,
    views,
)
from polymlir._frontend.affine import ONE, ZERO, Linear
from polymlir._frontend.builder import Builder
from polymlir._frontend.values import (
    NONE,
    Array,
    Constant,
    Item,
    RejectedError,
    Slice,
    describe,
    integer,
)


class Grid(NamedTuple):
    """The items for the indices of an array."""

    shape: arrays.Shape
    item: Callable[[Sequence[Linear]], Item]
    #: Whether an item is a pair of the index and an element, not the index alone.
    has_element: bool = False


@dataclass(frozen=True)
class Iteration:
    """The items for the counter values from `start` up to `stop`."""

    start: Linear
    stop: Linear
    item: Callable[[Linear], Item]
    #: The same items from a nest of loops, which needs no division.
    grid: Grid | None = None


def _by_run_time_steps(
    b: Builder, start: Linear, stop: Linear, step: Linear, count: Linear
) -> Iteration:
    def item(counter: Linear) -> Item:
        value = b.index(views.step_from(b, start, counter, step))
        if counter.terms:
            value.bounded_by = (start, stop)
            at = integers.atom(value, min(start.low, stop.low), max(start.high, stop.high))
            upward = (step - 1, at - start, stop - 1 - at)
            value.facts = (upward, (-step - 1, start - at, at - 1 - stop))
        return integer(Linear.of(value))

    return Iteration(ZERO, count, item)


def _range(b: Builder, first: Item, second: Item | None = None, step: Item = NONE, /) -> Iteration:
    bounds = (Constant(0), first) if second is None else (first, second)
    start, stop = (conversions.to_form(b, bound) for bound in bounds)
    if step in (NONE, Constant(1)):
        return Iteration(start, stop, integer)
    _, stride, count = views.resolve_range(b, Slice(*bounds, step))
    if stride.terms:
        return _by_run_time_steps(b, start, stop, stride, count)
    return Iteration(ZERO, count, lambda counter: integer(start + counter * stride.constant))


def over(b: Builder, source: Item | Iteration) -> Iteration:
    if isinstance(source, Iteration):
        return source
    if isinstance(source, Constant) and isinstance(source.value, range):
        parts = source.value.start, source.value.stop, source.value.step
        return _range(b, *map(Constant, parts))
    if isinstance(source, tuple):
        return Iteration(
            ZERO, ONE * len(source), lambda at: operations.pick(b, source, integer(at))
        )
    if isinstance(source, Array) and source.axes:
        return Iteration(ZERO, source.shape[0], lambda at: operations.read(b, source, integer(at)))
    raise RejectedError(f"a loop cannot run over {describe(source)}")


def _enumerate(b: Builder, iterable: Item | Iteration, start: Item = Constant(0)) -> Iteration:  # noqa: B008
    inner = over(b, iterable)
    shift = conversions.to_form(b, start) - inner.start

    def item(at: Linear) -> Item:
        return integer(integers.bounded(b, at + shift)), inner.item(at)

    return Iteration(inner.start, inner.stop, item)


def _reversed(b: Builder, sequence: Item | Iteration, /) -> Iteration:
    inner = over(b, sequence)
    last = inner.start + inner.stop - 1
    return Iteration(inner.start, inner.stop, lambda at: inner.item(last - at))


def _zip(b: Builder, first: Item | Iteration, /, *others: Item | Iteration) -> Iteration:
    parts = [over(b, source) for source in (first, *others)]
    counts = (integers.bounded(b, part.stop - part.start) for part in parts)
    count = reduce(partial(integers.minimum, b), counts)
    return Iteration(ZERO, count, lambda at: tuple(p.item(p.start + at) for p in parts))


def _over_grid(b: Builder, grid: Grid) -> Iteration:
    def item(counter: Linear) -> Item:
        at: list[Linear] = []
        for size in grid.shape[::-1]:
            counter, index = integers.divide(b, counter, size)
            at.insert(0, index)
        return grid.item(at)

    return Iteration(ZERO, arrays.count_elements(b, grid.shape), item, grid)


def _ndindex(b: Builder, *sizes: Item) -> Iteration:
    shape = arrays.to_shape(b, sizes[0] if len(sizes) == 1 else sizes)
    checks.require(b, shape, ValueError, "negative dimensions are not allowed")
    return _over_grid(b, Grid(shape, lambda at: tuple(map(integer, at))))


def _ndenumerate(b: Builder, arr: Item) -> Iteration:
    array = arrays.in_memory(b, reductions.require_array(buffers.convert_to_numpy(arr)))

    def item(at: Sequence[Linear]) -> Item:
        index = tuple(map(integer, at))
        return index, operations.read(b, array, index)

    return _over_grid(b, Grid(array.shape, item, has_element=True))


_FUNCTIONS: dict[type, Callable[..., Iteration]] = {
    range: _range,
    enumerate: _enumerate,
    reversed: _reversed,
    zip: _zip,
    np.ndindex: _ndindex,
    np.ndenumerate: _ndenumerate,
}


def find(callee: object) -> Callable[..., Iteration] | None:
    if not isinstance(callee, type):
        return None
    # Outside Numba its `prange` is `range`, and the optimiser finds the parallel loops itself.
    is_prange = callee.__name__ == "prange" and callee.__module__.startswith("numba.")
    return _range if is_prange else _FUNCTIONS.get(callee)


def count_iterables(function: Callable[..., Iteration]) -> int | None:
    """How many of the first arguments are themselves iterated over. None for all."""
    return None if function in (_zip, _reversed) else int(function is _enumerate)
