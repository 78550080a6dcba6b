"""NumPy's warnings for integer scalars that wrap around or are divided by zero.

An operation ORs its overflow condition into a flag, and the call gives the warning on return.

A flag that read each partial sum would keep a reduction in order. So a loop carries a total as its
shadow: a sum of the same terms in a wider type, whose range is tested where the total is used. The
shadow of a 64-bit total is a second sum, of the high bits of its terms.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from polymlir._frontend.builder import Builder, Location, Value, WarningSite
from polymlir._frontend.values import INT, DType, Item, Scalar, ScalarType, scalar_type

#: The low bits of a 64-bit term that its shadow omits.
_OMITTED_BITS = 24
#: The number of definitions through which an operand is traced.
_MAX_DEPTH = 8
_SUMS = {"arith.addi": np.add, "arith.subi": np.subtract}
_CARRYING_OPERATIONS = (*_SUMS, "arith.muli", "arith.select", "arith.trunci")
#: For each operation, one on int8 for which NumPy gives the same warning.
_OVERFLOW_EXPRESSIONS: dict[object, str] = {
    np.add: "least + least",
    np.subtract: "zero - least",
    np.multiply: "least * least",
    np.negative: "-least",
    np.absolute: "abs(least)",
    np.floor_divide: "least // -1",
}
_DIVISION_EXPRESSIONS: dict[object, str] = {
    np.floor_divide: "least // zero",
    np.remainder: "least % zero",
}
EXPRESSION_OPERANDS = {"least": np.int8(-128), "zero": np.int8(0), "abs": abs}

_Converter = Callable[[Builder, Item, DType], Value]


def can_wrap(type_: ScalarType) -> bool:
    return type_.dtype.kind in "iu" and not type_.is_weak


def _warn_if(b: Builder, condition: Value, expression: str, location: Location) -> None:
    site = WarningSite(location, expression)
    if b.is_probing or any((site, condition) in block.known for block in b.block.chain):
        return
    if site not in b.warning_flags:
        b.warning_flags[site] = b.create_flag()
    b.set_flag_if(b.warning_flags[site], condition)
    b.block.known[site, condition] = condition


def _count_bits(value: Value, depth: int = _MAX_DEPTH) -> int:
    """The magnitude of `value`, as a signed integer, is at most 2 to this power."""
    name, operands = value.operation, value.operands
    width = 64 if value.type == "index" else int(value.type[1:])
    if name == "arith.constant" or value.type == "index":
        return max(-value.low, value.high).bit_length()
    bit_count = width
    if name in ("arith.extui", "arith.extsi"):
        bit_count = int(operands[0].type[1:]) - (name == "arith.extsi")
    elif depth and name in ("arith.index_cast", "math.absi", "arith.shrsi"):
        bit_count = _count_bits(operands[0], depth - 1)
    elif depth and name == "arith.select":
        bit_count = max(_count_bits(operand, depth - 1) for operand in operands[1:])
    elif depth and name in (*_SUMS, "arith.muli"):
        x, y = (_count_bits(operand, depth - 1) for operand in operands)
        bit_count = x + y if name == "arith.muli" else max(x, y) + 1
    return min(bit_count, width)


def _is_small_term(value: Value) -> bool:
    """Whether a sum of 32 or 64 bits has room for thousands of terms like `value`."""
    width = int(value.type[1:])
    return width >= 32 and _count_bits(value) <= width // 2 + 2


def _is_product(term: Value) -> bool:
    """Whether `term` is a product, or is one under a condition."""
    source = term.operands[1] if term.operation == "arith.select" else term
    return source.operation == "arith.muli"


def _is_carried(value: Value, depth: int = _MAX_DEPTH) -> bool:
    """Whether `value` is a loop's variable, or a sum or product of one."""
    if value.operation == "argument":
        return True
    operands = value.operands if value.operation in _CARRYING_OPERATIONS else ()
    return depth > 0 and any(_is_carried(x, depth - 1) for x in operands if x.type != "i1")


def _find_terms(total: Value, argument: Value, depth: int = _MAX_DEPTH) -> list[Value] | None:
    """The terms that `total` adds to `argument`. None if it is not such a sum."""
    name, operands = total.operation, total.operands
    if total is argument or not depth:
        return [] if total is argument else None
    if name in ("arith.select", "loop"):
        start = argument if name == "arith.select" else operands[0]
        first = _find_terms(operands[1], argument, depth - 1)
        second = _find_terms(operands[2], start, depth - 1)
        return None if first is None or second is None else first + second
    if name in _SUMS:
        for rest, term in [operands, operands[::-1]][: 2 if name == "arith.addi" else 1]:
            if (terms := _find_terms(rest, argument, depth - 1)) is not None:
                return [*terms, term]
    return None


def needs_shadow(b: Builder, initial: Item, current: Item, end: Item) -> bool:
    """Whether a loop variable, given before the loop and around its body, is a total to test."""
    if not (isinstance(current, Scalar) and isinstance(end, Scalar) and can_wrap(current.type)):
        return False
    if not isinstance(current.data, Value) or not isinstance(end.data, Value):
        return False
    terms = _find_terms(end.data, current.data) if current is not initial else None
    size = current.type.dtype.itemsize
    if not terms or size < 4:
        return bool(terms)
    # An inner sum of products is the core of a convolution or a matrix product.
    if b.is_in_loop and any(map(_is_product, terms)):
        return False
    # A total that starts as a Python integer has a width that the author may not have intended.
    is_implicit = scalar_type(initial) == INT and size == 4 and not b.is_in_loop
    return is_implicit or not all(map(_is_small_term, terms))


def choose_shadow_width(dtype: DType, is_long_loop: bool) -> int:
    return 64 if is_long_loop else min(16 * dtype.itemsize, 64)


def _widen(b: Builder, value: Value, dtype: DType, type_: str) -> Value:
    return b.cast("arith.extsi" if dtype.kind == "i" else "arith.extui", value, type_)


def _compute_shadow(b: Builder, value: Value, dtype: DType, type_: str) -> Value:
    if dtype.itemsize < 8:
        return _widen(b, value, dtype, type_)
    shift = "arith.shrsi" if dtype.kind == "i" else "arith.shrui"
    return b.op(shift, value, b.constant(_OMITTED_BITS, type_))


def split_total(
    b: Builder, item: Item, dtype: DType, shadow_type: str, convert: _Converter
) -> tuple[Value, Value]:
    """The value of `item` as a `dtype`, which `convert` gives, and that of its shadow."""
    if isinstance(item, Scalar) and item.shadow and item.type.dtype == dtype:
        shadow = _widen(b, item.shadow.value, dtype, shadow_type)
        return convert(b, replace(item, shadow=None), dtype), shadow
    value = convert(b, item, dtype)
    return value, _compute_shadow(b, value, dtype, shadow_type)


def add_to_total(
    b: Builder, ufunc: np.ufunc, type_: ScalarType, items: Sequence[Item], convert: _Converter
) -> Scalar | None:
    """The sum or difference of `items`, if one of them is a total of `type_` with a shadow."""
    shadows = [x.shadow for x in items if isinstance(x, Scalar) and x.shadow and x.type == type_]
    name = next((name for name, function in _SUMS.items() if function is ufunc), None)
    if not shadows or not name:
        return None
    widest = max(shadows, key=lambda shadow: int(shadow.value.type[1:]))
    pairs = [split_total(b, item, type_.dtype, widest.value.type, convert) for item in items]
    value, shadow = (b.op(name, *operands) for operands in zip(*pairs, strict=True))
    return Scalar(type_, value, shadow=widest._replace(value=shadow))


def resolve_shadow(b: Builder, total: Scalar) -> Scalar:
    """Warns if `total` has wrapped around, and returns it with no shadow."""
    if not total.shadow:
        return total
    assert isinstance(total.data, Value)
    dtype, shadow = total.type.dtype, total.shadow.value
    expected = _compute_shadow(b, total.data, dtype, shadow.type)
    has_wrapped = b.compare("ne", shadow, expected)
    if dtype.itemsize == 8:
        # The omitted bits account for at most 1 in each term.
        distance = b.op("math.absi", b.op("arith.subi", shadow, expected))
        has_wrapped = b.compare("ugt", distance, b.constant(2 ** (63 - _OMITTED_BITS), "i64"))
    _warn_if(b, has_wrapped, _OVERFLOW_EXPRESSIONS[np.add], total.shadow.location)
    return replace(total, shadow=None)


def _test_product(b: Builder, dtype: DType, x: Value, y: Value, result: Value) -> Value:
    if dtype.itemsize < 8:
        x, y, result = (_widen(b, v, dtype, f"i{16 * dtype.itemsize}") for v in (x, y, result))
        return b.compare("ne", b.op("arith.muli", x, y), result)
    # A product that has wrapped is at least 2**64 away from the product of floats.
    conversion = "arith.sitofp" if dtype.kind == "i" else "arith.uitofp"
    x, y, result = (b.cast(conversion, value, "f64") for value in (x, y, result))
    error = b.op("math.absf", b.op("arith.subf", b.op("arith.mulf", x, y), result))
    return b.compare("ogt", error, b.constant(2.0**62, "f64"))


def _test_overflow(
    b: Builder, ufunc: np.ufunc, dtype: DType, operands: Sequence[Value], result: Value
) -> Value | None:
    x, y = operands[0], operands[-1]
    zero, least = (b.constant(number, x.type) for number in (0, np.iinfo(dtype).min))
    if ufunc is np.multiply:
        return _test_product(b, dtype, x, y, result)
    if dtype.kind == "u":
        pairs = {np.add: (result, x), np.subtract: (x, y), np.negative: (zero, x)}
        pair = next((pair for function, pair in pairs.items() if function is ufunc), None)
        return b.compare("ult", *pair) if pair else None
    if ufunc in (np.add, np.subtract):
        other = b.op("arith.xori", y, result if ufunc is np.add else x)
        return b.compare("slt", b.op("arith.andi", b.op("arith.xori", x, result), other), zero)
    is_least = b.compare("eq", x, least)
    if ufunc is np.floor_divide:
        is_minus_one = b.compare("eq", y, b.constant(-1, y.type))
        return b.op("arith.andi", is_least, is_minus_one) if y.low <= -1 <= y.high else None
    return is_least if ufunc in (np.negative, np.absolute) else None


def _find_warnings(
    b: Builder, ufunc: np.ufunc, dtype: DType, operands: Sequence[Value], result: Value
) -> Iterator[tuple[Value, str]]:
    if ufunc in _DIVISION_EXPRESSIONS and operands[1].low <= 0 <= operands[1].high:
        is_zero = b.compare("eq", operands[1], b.constant(0, result.type))
        yield is_zero, _DIVISION_EXPRESSIONS[ufunc]
    is_safe = dtype.kind == "i" and _count_bits(result) < 8 * dtype.itemsize - 1
    may_overflow = ufunc in _OVERFLOW_EXPRESSIONS and not is_safe
    if may_overflow and (condition := _test_overflow(b, ufunc, dtype, operands, result)):
        yield condition, _OVERFLOW_EXPRESSIONS[ufunc]


def record_warnings(
    b: Builder, ufunc: np.ufunc, dtype: DType, operands: Sequence[Value], result: Value
) -> None:
    """Sets the warning flags for an operator on integer scalars of `dtype`.

    In a loop, a test would cost more than most operations. There it is made for divisions, for
    types of 8 and 16 bits, and for variables that the loop carries.
    """
    if dtype.itemsize >= 4 and b.is_in_loop and ufunc not in _DIVISION_EXPRESSIONS:
        is_exempt_sum = ufunc in _SUMS.values() and any(
            _is_small_term(term) or _is_product(term) for term in operands
        )
        if not any(map(_is_carried, operands)) or (is_exempt_sum and not b.is_checked):
            return
    for condition, expression in _find_warnings(b, ufunc, dtype, operands, result):
        _warn_if(b, condition, expression, b.location)
