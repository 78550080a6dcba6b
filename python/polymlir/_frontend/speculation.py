"""Moves the checks of math functions out of a loop nest, so that it can be optimised.

    for i in range(n):
        out[i] = math.sqrt(a[i])

Each check ORs its failure into a flag. If the flag is set, the checked version of the nest runs
from the original memory, and raises after exactly the writes that Python would have made. There are
two ways to keep the original memory:

1. Inspector and executor. A copy of the nest with no stores computes the flag. This needs a nest
   that reads no value that it has stored, and is chosen if its stores are in its innermost loops.
2. Checkpoint and rollback. The arrays that the nest writes are saved, and restored if the flag is
   set. A nest with much fewer iterations than those have elements runs its checked version.

A nest whose checks all follow from the signs of outer variables, as in `math.sqrt(x * x + eps)`,
also gets a version with no checks, for when those are positive.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce

from polymlir._frontend import arrays, checks, control, conversions, intervals, totals
from polymlir._frontend.affine import Linear
from polymlir._frontend.builder import Block, Builder, Value
from polymlir._frontend.checks import Access, Deferral, DeferralMode
from polymlir._frontend.control import Path, State
from polymlir._frontend.values import BOOL, UNDEFINED, Array, Buffer, Constant, Scalar

Nest = Callable[[], State]

#: A checkpoint may have this many elements for each iteration, and `_SMALL_CHECKPOINT` more.
_ELEMENTS_PER_ITERATION = 8
_SMALL_CHECKPOINT = 256


def _write_deferring(b: Builder, deferral: Deferral, nest: Nest) -> Path:
    location, b.deferral = b.location, deferral
    try:
        return control.write_path(b, Block(b.block), nest)
    finally:
        b.deferral, b.location = None, location


def _get_trip_counts(b: Builder, block: Block) -> tuple[Linear, ...]:
    """The trip counts of the loops around `block` that are within the current block."""
    inner_blocks = (inner for inner in block.chain if inner not in b.block.chain)
    return tuple(loop.trip_count for loop in inner_blocks if loop.trip_count is not None)


def _is_checkpoint_profitable(b: Builder, deferral: Deferral, buffers: list[Buffer]) -> Value:
    estimator = totals.Estimator(b, checks.Guard(b.block))
    blocks = [*deferral.check_blocks, *(access.block for access in deferral.accesses)]
    trip_counts = dict.fromkeys(_get_trip_counts(b, block) for block in blocks)
    iteration_counts = [estimator.bound_product(counts).offset for counts in trip_counts]
    element_counts = [estimator.bound_product(buffer.sizes).offset for buffer in buffers]
    add = partial(b.op, "arith.addf")
    factor = b.constant(_ELEMENTS_PER_ITERATION, "f64")
    limit = b.op("arith.mulf", reduce(add, iteration_counts), factor)
    limit = add(limit, b.constant(_SMALL_CHECKPOINT, "f64"))
    return b.compare("ole", reduce(add, element_counts, b.constant(0, "f64")), limit)


def _may_alias(b: Builder, x: Buffer, y: Buffer) -> bool:
    are_arguments = _is_argument(x) and _is_argument(y)
    return bool(x.origins & y.origins) or (are_arguments and not b.arguments_are_disjoint)


def _is_argument(buffer: Buffer) -> bool:
    return any(isinstance(origin, int) for origin in buffer.origins)


def _precedes_in_place(b: Builder, load: Access, store: Access) -> bool:
    """Whether each iteration has an element of its own, which both accesses name."""
    is_same = load.buffer is store.buffer and load.indices == store.indices
    if not is_same or store.buffer.origins & b.strided_arguments.keys():
        return False
    varying = [[atom for atom in index.atoms if not b.block.sees(atom)] for index in store.indices]
    counters = {atoms[0] for atoms in varying if len(atoms) == 1 and atoms[0].span}
    return all(len(counters) == len(_get_trip_counts(b, x.block)) for x in (load, store))


def _find_aliasing_pairs(
    b: Builder, accesses: list[Access]
) -> Iterator[tuple[Access, Access, bool]]:
    """Each load and store that may name one element, and whether the load is written first."""
    for (load_index, load), (store_index, store) in itertools.product(
        enumerate(accesses), repeat=2
    ):
        if store.is_store and not load.is_store and _may_alias(b, load.buffer, store.buffer):
            yield load, store, load_index < store_index


def _inspect_and_execute(b: Builder, flag: Value, nest: Nest) -> State:
    b.note("a separate pass over the loop looks for math errors before it runs")
    b.clear_flag(flag)
    inspector = _write_deferring(b, Deferral(DeferralMode.INSPECT, flag), nest)
    with b.inside(inspector.block):
        control.close(b, [], [])
    b.splice(inspector.block)
    is_valid = b.negate(b.read_flag(flag))
    executor = _write_deferring(b, Deferral(DeferralMode.EXECUTE), nest)
    return control.join_paths(b, is_valid, executor, control.write_checked_path(b, nest))


def _run_with_checkpoint(
    b: Builder, deferral: Deferral, buffers: list[Buffer], attempt: Path, nest: Nest
) -> State:
    flag, state = deferral.flag, attempt.state
    assert flag and state is not None
    if buffers:
        b.note("the arrays that the loop writes are saved first, in case of a math error")
    originals = list(map(Array.whole, buffers))

    def speculate() -> State:
        copies = [arrays.copy(b, original) for original in originals]
        b.clear_flag(flag)
        attempt.block.parent = b.block
        b.splice(attempt.block)
        b.epoch += 1
        has_failed = b.read_flag(flag)

        def roll_back() -> State:
            for original, copy in zip(originals, copies, strict=True):
                arrays.write_elements(b, original, arrays.as_elementwise(b, copy))
            return []

        b.is_checked = True
        control.branch(b, has_failed, roll_back, list)
        b.is_checked = False
        for copy in copies:
            arrays.free(b, copy)
        return [Scalar(BOOL, b.negate(has_failed)), *state]

    def decline() -> State:
        return [Constant(False), *[UNDEFINED] * len(state)]

    is_profitable = _is_checkpoint_profitable(b, deferral, buffers) if buffers else True
    is_valid, *results = control.branch(b, is_profitable, speculate, decline)
    condition = conversions.convert(b, is_valid, BOOL.dtype)
    checked = control.write_checked_path(b, nest)
    return control.join_paths(b, condition, Path(Block(b.block), results), checked)


def _version_on_signs(b: Builder, addends: Sequence[Value], nest: Nest) -> State:
    """Writes `nest` with no deferrable checks if all `addends` are positive, and else with them."""
    b.note("math errors are checked only if a variable that the loop adds is not positive")
    limit = b.constant(intervals.MIN_POSITIVE, "f64")
    tests = dict.fromkeys(b.compare("oge", addend, limit) for addend in addends)
    unchecked = _write_deferring(b, Deferral(DeferralMode.EXECUTE), nest)
    location, notes = b.location, dict(b.notes)
    general = control.write_path(b, Block(b.block), lambda: write_nest(b, nest, may_version=False))
    b.location, b.notes = location, notes
    return control.join_paths(b, reduce(partial(b.op, "arith.andi"), tests), unchecked, general)


def write_nest(b: Builder, nest: Nest, may_version: bool = True) -> State:
    """Writes the loop `nest`, with its deferrable checks outside its iterations if possible."""
    if b.is_checked or b.is_probing or b.deferral or b.location in b.undeferred_loops:
        return nest()
    restore = checks.snapshot(b)
    deferral = Deferral(outer_block=b.block if may_version else None)
    attempt = _write_deferring(b, deferral, nest)
    if deferral.flag is None:
        return control.splice_path(b, attempt)
    if deferral.check_addends and all(deferral.check_addends):
        restore()
        return _version_on_signs(b, list(itertools.chain(*deferral.check_addends)), nest)

    stores = [access for access in deferral.accesses if access.is_store]
    buffers = list(dict.fromkeys(store.buffer for store in stores))
    # After an error the values are meaningless, so they must not raise or control a `while` loop.
    has_exit = any(
        "@polymlir_fail" in line.text or "scf.while" in line.text for line in attempt.block.lines
    )
    if has_exit or attempt.state is None or not all(b.block.sees(x.memref) for x in buffers):
        restore()
        b.undeferred_loops.add(b.location)
        return nest()

    pairs = list(_find_aliasing_pairs(b, deferral.accesses))
    # An exception discards a new array, and a rerun writes the same elements again.
    reread = {store.buffer for _, store, _ in pairs}
    buffers = [buffer for buffer in buffers if _is_argument(buffer) or buffer in reread]
    can_inspect = all(
        is_first and _precedes_in_place(b, load, store) for load, store, is_first in pairs
    )
    check_depth, store_depth = (
        max((len(_get_trip_counts(b, block)) for block in blocks), default=0)
        for blocks in (deferral.check_blocks, [store.block for store in stores])
    )
    if buffers and can_inspect and store_depth >= check_depth:
        return _inspect_and_execute(b, deferral.flag, nest)
    return _run_with_checkpoint(b, deferral, buffers, attempt, nest)
