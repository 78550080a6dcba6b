"""Whether an array can be assigned in place from views that may share its memory."""

from collections.abc import Sequence

import numpy as np

from polymlir._frontend import affine, checks, integers, views
from polymlir._frontend.affine import ZERO, Linear
from polymlir._frontend.builder import Builder, Value
from polymlir._frontend.values import Array, Axis, Buffer, Origin


def _axis_along(array: Array, dimension: int) -> Axis:
    """A view that is fixed in a dimension of its buffer has one element along it."""
    along = (axis for axis in array.axes if axis.dimension == dimension)
    return next(along, Axis(dimension, affine.ONE))


def _gaps(x: Array, y: Array, dimension: int) -> list[Linear]:
    """Forms of which any, if it is not negative, parts two views along one dimension."""
    extents: list[list[Linear]] = []
    long_axes = []
    for array in (x, y):
        first, (_, size, step) = array.offsets[dimension], _axis_along(array, dimension)
        if step.terms:
            return []
        extents.append([first, first + (size - 1) * step.constant][:: 1 if step.low > 0 else -1])
        long_axes += [size - checks.LONG] if size.terms else []
    (x_low, x_high), (y_low, y_high) = extents
    # A guard would take a gap that only short slices leave, and then fail on real arrays.
    gaps = (x_low - y_high - 1, y_low - x_high - 1)
    return [gap for gap in gaps if not affine.is_empty((gap, *long_axes))]


def _all_gaps(x: Array, y: Array) -> list[Linear]:
    return [gap for dimension in range(len(x.offsets)) for gap in _gaps(x, y, dimension)]


def _assume_disjoint(b: Builder, x: Array, y: Array) -> bool:
    if x.buffer is y.buffer:
        return any(checks.assume(b, gap) for gap in _all_gaps(x, y))
    pair = (x.buffer.origins, y.buffer.origins)
    if not b.arguments_are_disjoint and all(any(isinstance(o, int) for o in s) for s in pair):
        return False
    if not pair[0] & pair[1]:
        return True
    first_address, second_address = (views.address_of(b, a.buffer.memref) for a in (x, y))
    return checks.assume_true(b, b.compare("ne", first_address, second_address))


def _lead(b: Builder, target: Array, read: Array) -> Linear | None:
    """If `read` is `target` shifted, a form with the sign of how far ahead of it that is."""
    if read.buffer is not target.buffer or len(read.axes) != len(target.axes):
        return None
    pairs = list(zip(target.axes, read.axes, strict=True))
    if any(x.dimension != y.dimension or x.step != y.step or x.step.terms for x, y in pairs):
        return None
    shifts = [
        (read.offsets[dimension] - target.offsets[dimension]) * (1 if step.low > 0 else -1)
        for dimension, _, step in (target.axes[n] for n in views.memory_order(target))
        if dimension is not None
    ]
    lead, *others = [shift for shift in shifts if shift != ZERO] or [ZERO]
    # If the first shift turns out to be zero, the next one decides.
    if others and lead.low <= 0 <= lead.high:
        return None
    return lead if all(views.assume_equal(b, x.size, y.size) for x, y in pairs) else None


def _test_distinct_elements(b: Builder, buffer: Buffer) -> Value:
    """A condition under which no two indices of `buffer` name one element.

    Each stride must exceed the extent of the dimensions whose strides are no larger.
    """
    sizes = [b.index(size) for size in buffer.sizes]
    zero, one = b.constant(0, "index"), b.constant(1, "index")
    _, _, signed_strides = views.extract_metadata(b, buffer)
    strides = [b.op("math.absi", stride) for stride in signed_strides]
    extents = [
        b.op("arith.muli", stride, b.op("arith.subi", size, one))
        for size, stride in zip(sizes, strides, strict=True)
    ]
    condition = b.constant(True, "i1")
    for dimension, (size, stride) in enumerate(zip(sizes, strides, strict=True)):
        covered = zero
        for other in set(range(len(sizes))) - {dimension}:
            is_inner = b.compare("sle", strides[other], stride)
            covered = b.op("arith.addi", covered, b.select(is_inner, extents[other], zero))
        is_clear = b.op("arith.ori", b.compare("sle", size, one), b.compare("sgt", stride, covered))
        condition = b.op("arith.andi", condition, is_clear)
    return condition


def _assume_no_self_overlap(b: Builder, origin: Origin) -> bool:
    """Whether the code may rely on different indices naming different elements of `origin`."""
    if origin not in b.strided_arguments:
        return True
    key = ("distinct elements", origin)
    if key not in b.entry.known:
        with b.inside(b.entry):
            b.entry.known[key] = _test_distinct_elements(b, b.strided_arguments[origin])
    return checks.assume_true(b, b.entry.known[key])


def safe_direction(b: Builder, target: Array, reads: Sequence[Array]) -> int | None:
    """1 or -1, to write the elements forwards or backwards so that each is read first.

    None if the values must go through a temporary array.
    """
    shared = {origin for read in reads for origin in read.buffer.origins & target.buffer.origins}
    if not all(_assume_no_self_overlap(b, origin) for origin in sorted(shared, key=str)):
        return None
    leads = []
    for read in reads:
        is_shared = read.buffer is target.buffer
        if read.is_same_view(target) or (
            is_shared and any(gap.low >= 0 for gap in _all_gaps(target, read))
        ):
            continue
        if (lead := _lead(b, target, read)) is not None:
            leads.append(lead)
        elif not _assume_disjoint(b, target, read):
            return None
    for direction in (1, -1):
        if all(checks.is_known(b, lead * direction) for lead in leads):
            return direction
    return None


def may_differ_in_stride(target: Array, source: Array) -> bool:
    """Whether these are vectors for which `numpy_copy_order` matters."""
    if len(target.axes) != 1 or not source.axes:
        return False
    x, y = target.axes[0], source.axes[-1]
    is_parallel = target.buffer is source.buffer and x.dimension == y.dimension
    return not (is_parallel and x.step in (y.step, -y.step))


def numpy_copy_order(b: Builder, target: Array, source: Array) -> tuple[Value, Value]:
    """Whether NumPy copies one vector to another in place, and if so whether backwards.

    It does whenever they run the same way, although with unequal strides neither direction may
    read every element before it is overwritten.
    """
    starts, strides = [], []
    for array in (target, source):
        _, offset, [*_, stride] = views.flat_layout(b, array)
        base = Linear.of(views.address_of(b, array.buffer.memref))
        starts.append(base + offset * array.dtype.itemsize)
        strides.append(stride * array.dtype.itemsize)
    falls = [integers.condition(b, np.less, stride, ZERO) for stride in strides]
    spans = [integers.multiply_unchecked(b, target.shape[0] - 1, stride) for stride in strides]
    target_low, source_low = (
        integers.choose(b, falls[0], start + span, start)
        for start, span in zip(starts, spans, strict=True)
    )
    source_end = source_low + integers.choose(
        b, falls[0], -spans[1] - strides[1], spans[1] + strides[1]
    )
    starts_within = b.op(
        "arith.andi",
        b.compare("ult", b.index(source_low), b.index(target_low)),
        b.compare("ult", b.index(target_low), b.index(source_end)),
    )
    return b.compare("eq", *falls), b.op("arith.xori", falls[0], starts_within)
