"""Where paths meet, a form says which SSA values stand for a variable on all of them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np

from polymlir._frontend import conversions, overflow, ufuncs, views
from polymlir._frontend.affine import INT64_MAX, INT64_MIN, Linear
from polymlir._frontend.builder import Builder, Location, Value
from polymlir._frontend.values import (
    BOOL,
    FLOAT,
    INT,
    UNDEFINED,
    AmbiguousTypeError,
    Array,
    Constant,
    DType,
    Guise,
    Item,
    Mixed,
    Origin,
    RejectedError,
    Scalar,
    ScalarType,
    Shadow,
    describe,
    mlir_type,
    scalar_type,
    storage_type,
    tuple_of,
)

#: More guises than this, and a loop may be making new ones for ever.
_MAX_GUISES = 8


@dataclass(frozen=True)
class Fixed:
    """The same item on every path, which needs no SSA value."""

    item: Item


class ShadowForm(NamedTuple):
    bit_count: int
    location: Location


@dataclass(frozen=True)
class ScalarForm:
    type: ScalarType
    guises: frozenset[Guise] = frozenset()
    #: The scalar's `Shadow`, whose SSA value follows that of a 64-bit total and replaces any other.
    shadow: ShadowForm | None = None
    #: Whether the first SSA value is the scalar's `has_own_type`.
    has_type_flag: bool = False


@dataclass(frozen=True)
class ArrayForm:
    dtype: DType
    rank: int
    is_contiguous: bool
    origins: frozenset[Origin]
    container: type | None = None

    @property
    def mlir(self) -> str:
        return views.memref_type(self.dtype, self.rank, None if self.is_contiguous else "?")


@dataclass(frozen=True)
class TupleForm:
    items: tuple[Form, ...]
    kind: type


@dataclass(frozen=True)
class MixedForm:
    """A tag, then the values of every alternative. No two alternatives are of one class."""

    alternatives: tuple[Form, ...]


Form: TypeAlias = Fixed | ScalarForm | ArrayForm | TupleForm | MixedForm


def generalise(form: Form) -> Form:
    """A form that refers to no SSA value."""
    if not isinstance(form, Fixed) or isinstance(form.item, Constant):
        return form
    item = form.item
    if isinstance(item, Scalar):
        shadow = item.shadow and ShadowForm(int(item.shadow.value.type[1:]), item.shadow.location)
        return ScalarForm(item.type, item.guises, shadow, bool(item.guises and item.has_own_type))
    if isinstance(item, Array):
        # A memref type with no strides also has no offset.
        is_contiguous = item.is_contiguous and "strided" not in item.buffer.memref.type
        origins = item.buffer.origins
        return ArrayForm(item.dtype, len(item.axes), is_contiguous, origins, item.container)
    if isinstance(item, tuple):
        return TupleForm(tuple(generalise(Fixed(part)) for part in item), type(item))
    if isinstance(item, Mixed):
        return MixedForm(tuple(generalise(Fixed(part)) for part in item.alternatives))
    raise RejectedError(f"{describe(item)} cannot depend on a branch or a loop, or be returned")


def _class_of(form: Form) -> object:
    """Forms of one class merge with no tag and no change of type."""
    form = generalise(form)
    if isinstance(form, Fixed):
        return scalar_type(form.item) or form
    if isinstance(form, ScalarForm):
        return form.type
    if isinstance(form, ArrayForm):
        return "array", form.dtype, form.rank, form.container
    return (len(form.items), form.kind) if isinstance(form, TupleForm) else None


def _guises(form: Form) -> frozenset[Guise]:
    return form.guises if isinstance(form, ScalarForm) else frozenset()


def _find_widest_shadow(*forms: Form) -> ShadowForm | None:
    shadows = [form.shadow for form in forms if isinstance(form, ScalarForm) and form.shadow]
    return max(shadows, key=lambda shadow: shadow.bit_count, default=None)


def _has_type_flag(*forms: Form) -> bool:
    return any(isinstance(form, ScalarForm) and form.has_type_flag for form in forms)


def remove_shadows(form: Form) -> Form:
    if isinstance(form, TupleForm):
        return TupleForm(tuple(map(remove_shadows, form.items)), form.kind)
    if isinstance(form, MixedForm):
        return MixedForm(tuple(map(remove_shadows, form.alternatives)))
    return replace(form, shadow=None) if isinstance(form, ScalarForm) else form


def _is_exact_as(form: Form, own: ScalarType, wide: ScalarType) -> bool | None:
    """Whether `wide` holds a scalar exactly. None if it cannot stand for it at all."""
    if isinstance(form, Fixed) and isinstance(form.item, Constant):
        number = form.item.value
        if own == INT and not INT64_MIN <= number <= INT64_MAX:
            return None
        try:
            with np.errstate(all="ignore"):
                return bool(wide.dtype.type(number).item() == np.asarray(number).item())
        except OverflowError:
            return None
    if own.dtype.kind in "iu" and own.dtype.itemsize == 8 and wide.dtype.kind in "fc":
        return False if wide.dtype == FLOAT.dtype else None
    if np.can_cast(own.dtype, wide.dtype):
        return True
    return False if own == FLOAT and wide.dtype.kind == "f" else None


def _disguise(narrow: Form, wide: Form, join: object) -> Form | None:
    """Lets the type of `wide` stand for that of `narrow`, if promotion would choose it."""
    own, other = _class_of(narrow), _class_of(wide)
    if not isinstance(own, ScalarType) or not isinstance(other, ScalarType):
        return None
    samples = [type_.python_type(0) for type_ in (own, other)]
    if (other.is_weak and not own.is_weak) or np.result_type(*samples) != other.dtype:
        return None
    is_exact = _is_exact_as(narrow, own, other)
    if is_exact is None or not all(is_exact and g.is_exact for g in _guises(narrow)):
        return None
    constant = narrow.item if isinstance(narrow, Fixed) else None
    guise = Guise(own, constant if isinstance(constant, Constant) else None, is_exact, join)
    guises = _guises(narrow) | _guises(wide) | {guise}
    return ScalarForm(other, guises, _find_widest_shadow(wide), _has_type_flag(wide))


def _merge_in_class(b: Builder, x: Form, y: Form, join: object) -> Form:
    if x == y:
        return x
    if isinstance(x, ArrayForm) and isinstance(y, ArrayForm):
        is_contiguous = x.is_contiguous and y.is_contiguous
        return replace(x, is_contiguous=is_contiguous, origins=x.origins | y.origins)
    if isinstance(x, TupleForm) and isinstance(y, TupleForm):
        pairs = enumerate(zip(x.items, y.items, strict=True))
        return TupleForm(tuple(merge(b, p, q, (join, n)) for n, (p, q) in pairs), x.kind)
    type_ = _class_of(x)
    assert isinstance(type_, ScalarType)
    guises = _guises(x) | _guises(y)
    return ScalarForm(type_, guises, _find_widest_shadow(x, y), _has_type_flag(x, y))


def _alternatives(form: Form) -> tuple[Form, ...]:
    return form.alternatives if isinstance(form, MixedForm) else (form,)


def merge(b: Builder, x: Form, y: Form, join: object) -> Form:
    """The least form that covers both. `join` names the place, the same on every attempt."""
    if x == y:
        return x
    x, y = generalise(x), generalise(y)
    if Fixed(UNDEFINED) in (x, y):
        return y if x == Fixed(UNDEFINED) else x
    may_share = _class_of(x) != _class_of(y) and join not in b.tagged_joins
    if may_share and (shared := _disguise(x, y, join) or _disguise(y, x, join)):
        return _limited(shared)
    classes: dict[object, Form] = {}
    for form in (*_alternatives(x), *_alternatives(y)):
        key = _class_of(form)
        classes[key] = _limited(_merge_in_class(b, classes.get(key, form), form, join))
    forms = tuple(classes.values())
    return forms[0] if len(forms) == 1 else MixedForm(forms)


def _limited(form: Form) -> Form:
    if len(_guises(form)) > _MAX_GUISES:
        raise AmbiguousTypeError(_guises(form))
    return form


def leaves(form: Form) -> Iterator[ScalarForm | ArrayForm]:
    """One for each SSA value of a form."""
    if isinstance(form, ScalarForm) and form.has_type_flag:
        yield ScalarForm(BOOL)
        yield from leaves(replace(form, has_type_flag=False))
    elif isinstance(form, ScalarForm) and form.shadow:
        if form.type.dtype.itemsize == 8:
            yield replace(form, shadow=None)
        yield ScalarForm(ScalarType(np.dtype(f"int{form.shadow.bit_count}")), form.guises)
    elif isinstance(form, ScalarForm | ArrayForm):
        yield form
    elif isinstance(form, TupleForm):
        for item in form.items:
            yield from leaves(item)
    elif isinstance(form, MixedForm):
        yield ScalarForm(INT)
        for alternative in form.alternatives:
            yield from leaves(alternative)


def types_of(form: Form) -> list[str]:
    return [leaf.mlir if isinstance(leaf, ArrayForm) else leaf.type.mlir for leaf in leaves(form)]


def _placeholder(b: Builder, leaf: ScalarForm | ArrayForm) -> Value:
    if isinstance(leaf, ArrayForm):
        type_ = f"memref<{'0x' * leaf.rank}{storage_type(leaf.dtype)}>"
        return b.cast("memref.cast", b.pure(f"memref.alloca() : {type_}", type_), leaf.mlir)
    if leaf.type.dtype.kind == "c":
        zero = b.constant(0, mlir_type(np.finfo(leaf.type.dtype).dtype))
        return ufuncs.make_complex(b, zero, zero)
    return b.constant(0, leaf.type.mlir)


def _flatten_mixed(b: Builder, item: Item, form: MixedForm) -> list[Value]:
    classes = [_class_of(alternative) for alternative in form.alternatives]
    chosen: list[Item] = [UNDEFINED] * len(classes)
    tag = None
    for number, part in enumerate(item.alternatives if isinstance(item, Mixed) else (item,)):
        key = _class_of(Fixed(part))
        if key not in classes:
            # An earlier merge let another type stand for this one.
            raise AmbiguousTypeError(g for f in form.alternatives for g in _guises(f))
        chosen[classes.index(key)] = part
        code = b.constant(classes.index(key), "index")
        if tag and isinstance(item, Mixed):
            code = b.select(b.compare("eq", item.tag, b.constant(number, "index")), code, tag)
        tag = code
    assert tag
    pairs = zip(chosen, form.alternatives, strict=True)
    return [tag, *(value for part, own in pairs for value in flatten(b, part, own))]


def _get_type_flag(b: Builder, item: Item, type_: ScalarType) -> Value:
    """The condition under which `item` has the type `type_`."""
    if not isinstance(item, Scalar) or not item.guises:
        return b.constant(scalar_type(item) == type_, "i1")
    if not item.has_own_type or item.type != type_:
        raise AmbiguousTypeError(item.guises)
    return item.has_own_type


def flatten(b: Builder, item: Item, form: Form) -> list[Value]:
    """The SSA values that stand for `item` in a form that covers it."""
    if isinstance(form, Fixed):
        return []
    if item is UNDEFINED:
        return [_placeholder(b, leaf) for leaf in leaves(form)]
    if isinstance(form, MixedForm):
        return _flatten_mixed(b, item, form)
    if isinstance(form, TupleForm):
        assert isinstance(item, tuple)
        pairs = zip(item, form.items, strict=True)
        return [value for part, own in pairs for value in flatten(b, part, own)]
    if isinstance(form, ArrayForm):
        assert isinstance(item, Array)
        return [item.buffer.memref if form.is_contiguous else views.to_strided_memref(b, item)]
    if form.has_type_flag:
        values = flatten(b, item, replace(form, has_type_flag=False))
        return [_get_type_flag(b, item, form.type), *values]
    if form.type == INT:
        return [b.index(conversions.to_form(b, item))]
    bare = replace(item, guises=frozenset()) if isinstance(item, Scalar) else item
    if not form.shadow:
        return [conversions.convert(b, bare, form.type.dtype)]
    dtype, shadow_type = form.type.dtype, f"i{form.shadow.bit_count}"
    value, shadow = overflow.split_total(b, bare, dtype, shadow_type, conversions.convert)
    return [value, shadow] if dtype.itemsize == 8 else [shadow]


def rebuild(b: Builder, form: Form, values: Iterator[Value]) -> Item:
    """The reverse of `flatten`."""
    if isinstance(form, Fixed):
        return form.item
    if isinstance(form, TupleForm):
        return tuple_of(form.kind, (rebuild(b, item, values) for item in form.items))
    value = next(values)
    if isinstance(form, MixedForm):
        return Mixed(value, tuple(rebuild(b, part, values) for part in form.alternatives))
    if isinstance(form, ArrayForm):
        array = views.wrap(b, value, form.dtype, form.rank, form.origins)
        return replace(array, container=form.container)
    if form.has_type_flag:
        scalar = rebuild(b, replace(form, has_type_flag=False), values)
        assert isinstance(scalar, Scalar)
        return replace(scalar, has_own_type=value)
    if form.shadow:
        shadow = Shadow(
            next(values) if form.type.dtype.itemsize == 8 else value, form.shadow.location
        )
        total = b.cast("arith.trunci", value, form.type.mlir)
        return Scalar(form.type, total, form.guises, shadow=shadow)
    return Scalar(form.type, Linear.of(value) if form.type == INT else value, form.guises)
