"""Writes MLIR text. Equal pure operations are merged, and invariant ones leave their loops."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from polymlir._frontend.affine import ALWAYS, INT64_MAX, INT64_MIN, Cases, Linear

if TYPE_CHECKING:
    from polymlir._frontend.bindings import Bindings
    from polymlir._frontend.checks import Deferral, Failure, Guard
    from polymlir._frontend.values import Buffer


class Location(NamedTuple):
    """A place in one of the translated functions. Its first line is line 1."""

    source: int
    line: int
    column: int


class WarningSite(NamedTuple):
    """A source location, and a scalar expression for which NumPy gives the same warning."""

    location: Location
    expression: str


class Line(NamedTuple):
    text: str
    #: The name that the line defines, if the line can go when nothing uses it.
    removable: str | None = None


class Recurrence(NamedTuple):
    """A Python integer that a loop carries in its block argument `argument`."""

    argument: Value
    initial: Linear
    #: The value that an iteration passes to the next.
    following: Linear
    trip_count: Linear


@dataclass(eq=False, slots=True)
class Value:
    """An SSA value, and what is true of it wherever it is defined."""

    number: int
    type: str
    block: Block
    low: int = INT64_MIN
    high: int = INT64_MAX
    #: How the value relates to others.
    facts: Cases = ALWAYS
    #: For a condition, what holds when it is true and what when it is false.
    truth: tuple[Cases, Cases] | None = None
    #: For a loop's counter, its first and last value.
    span: tuple[Linear, Linear] | None = None
    #: The magnitude of the value is at most the largest magnitude of these forms.
    bounded_by: tuple[Linear, ...] = ()
    #: For a loop's result whose growth is bounded, how the loop computes it.
    recurrence: Recurrence | None = None
    #: The operation that defines the value, if it is pure. The result of a branch counts as an
    #: `arith.select`, a loop's argument is an `argument`, and a loop's result is a `loop` of that
    #: argument, its initial value and its following value.
    text: str = ""
    operands: tuple[Value, ...] = ()
    #: The value of a float constant.
    literal: float | None = None

    @property
    def operation(self) -> str:
        return self.text.partition(" ")[0]

    def __str__(self) -> str:
        return f"%{self.number}"


class Block:
    """The body of a function, loop or branch."""

    def __init__(self, parent: Block | None, domain: Cases = ALWAYS, is_loop: bool = False) -> None:
        self.parent = parent
        #: What holds inside the block, besides what holds around it.
        self.domain = domain
        self.is_loop = is_loop
        #: For the body of a counted loop, its number of iterations.
        self.trip_count: Linear | None = None
        #: For an arm of a branch, the condition and its value in this arm.
        self.condition: tuple[Value, bool] | None = None
        self.lines: list[Line] = []
        self.known: dict[object, Value] = {}
        #: Every operation may run even if the block would not.
        self.is_pure = True
        self.is_spliced = False
        #: The buffers to free at the end, each with the place that allocates it.
        self.allocations: list[tuple[Value, Location]] = []
        #: Some buffers outlive the block that allocated them, so a loop must sweep them.
        self.has_loose_buffers = False
        #: For each flag, a condition that is not yet ORed into it. A branch passes these on as
        #: results, since a flag that is updated under a condition keeps its loop in order.
        self.pending_flags: dict[Value, Value] = {}
        self.chain: tuple[Block, ...] = (self, *parent.chain) if parent else (self,)

    def sees(self, value: Value) -> bool:
        home = value.block
        while home.is_spliced and home.parent:
            home = home.parent
        return home in self.chain


@dataclass
class Builder:
    #: The joins that must keep each type apart, as earlier attempts have found.
    tagged_joins: set[object]
    #: Whether sums of floats may differ from NumPy's in their rounding.
    may_reorder_sums: bool
    #: No array that is written shares memory with another argument.
    arguments_are_disjoint: bool
    bindings: Bindings
    #: The joins whose alternative types are resolved where a loop that replaces them ends.
    resolved_joins: set[object] = field(default_factory=set)
    #: For each join whose alternative type reaches such a loop's end, all joins that do so with it.
    resolvable_joins: dict[object, set[object]] = field(default_factory=dict)
    #: The loop variables whose growth cannot be bounded.
    unbounded_totals: set[object] = field(default_factory=set)
    #: The loop variables that are sums of NumPy's integers and carry a shadow.
    shadowed_totals: set[object] = field(default_factory=set)
    #: The flag of each of NumPy's warnings that may be given.
    warning_flags: dict[WarningSite, Value] = field(default_factory=dict)
    #: Collects the checks that the current loop nest makes outside its iterations.
    deferral: Deferral | None = None
    #: The loops that cannot defer their checks.
    undeferred_loops: set[Location] = field(default_factory=set)
    #: The arguments whose strides may make two indices name one element, by position.
    strided_arguments: dict[object, Buffer] = field(default_factory=dict)
    entry: Block = field(default_factory=lambda: Block(None))
    guards: list[Guard] = field(default_factory=list)
    failures: dict[Failure, int] = field(default_factory=dict)
    #: What slows a line down, for `explain`.
    notes: dict[tuple[Location, str], None] = field(default_factory=dict)
    #: The positions of the arguments that are written.
    written: set[int] = field(default_factory=set)
    #: The arrays whose elements are loaded early, in the hope that they are never written.
    read_early: set[object] = field(default_factory=set)
    #: The size of each axis of the arguments that have several, and whether it is 1 in this call.
    argument_axes: dict[Linear, bool] = field(default_factory=dict)
    #: Those of these sizes that take part in broadcasting.
    broadcast_axes: set[Linear] = field(default_factory=set)
    #: For each memref, a bound on the last subscripts that are used.
    last_columns: dict[Value, int] = field(default_factory=dict)
    #: Whether a power may have a type that depends on its operands' signs, and whether one has.
    may_vary_power_types: bool = True
    has_varying_power: bool = False
    #: In the version that checks everything where it happens.
    is_checked: bool = False
    #: In a trial run that only finds types.
    is_probing: bool = False
    #: Changes whenever memory may have.
    epoch: int = 0
    count: int = 0

    def __post_init__(self) -> None:
        self.block = self.entry
        self.location = Location(0, 1, 0)

    @contextmanager
    def inside(self, block: Block) -> Iterator[Block]:
        outer, self.block = self.block, block
        try:
            yield block
        finally:
            self.block = outer

    @property
    def is_in_loop(self) -> bool:
        return any(block.is_loop for block in self.block.chain)

    def note(self, text: str) -> None:
        if not self.is_checked and not self.is_probing:
            self.notes[self.location, text] = None

    def value(self, type_: str, block: Block | None = None) -> Value:
        self.count += 1
        return Value(self.count, type_, block or self.block)

    def _loc(self, name: str | None = None) -> str:
        source, line, column = self.location
        file = f"checked {source}" if self.is_checked else source
        position = f'"{file}":{line}:{column + 1}'
        return f" loc({quote_string(name)}({position}))" if name else f" loc({position})"

    def name_allocation(self, memref: Value, name: str) -> None:
        """Puts `name` around the location of `memref`, if this block allocates it with no name."""
        if all(allocated is not memref for allocated, _ in self.block.allocations):
            return
        for index, line in enumerate(self.block.lines):
            if line.text.startswith(f"{memref} = "):
                operation, _, position = line.text.rpartition(" loc(")
                if not position.endswith("))"):
                    text = f"{operation} loc({quote_string(name)}({position})"
                    self.block.lines[index] = line._replace(text=text)

    def _define(self, block: Block, key: object, text: str, type_: str) -> Value:
        for visible in self.block.chain:
            if key in visible.known:
                return visible.known[key]
        value = block.known[key] = self.value(type_, block)
        block.lines.append(Line(f"{value} = {text}{self._loc()}", str(value)))
        return value

    def pure(self, text: str, type_: str, *operands: Value) -> Value:
        """An operation on `operands` that has no effect and cannot trap."""
        # Checks need integers as early as can be. A float between loops only costs a register.
        is_integer = type_.startswith("i")
        places = [self.entry, *(guard.block for guard in self.guards if is_integer)]
        block = next((p for p in places if all(map(p.sees, operands))), self.block)
        value = self._define(block, text, text, type_)
        value.text, value.operands = text, operands
        return value

    def op(self, name: str, *operands: Value) -> Value:
        """A pure operation whose result has the type of its last operand."""
        type_ = operands[-1].type
        return self.pure(f"{name} {listed(operands)} : {type_}", type_, *operands)

    def cast(self, name: str, operand: Value, type_: str) -> Value:
        if operand.type == type_:
            return operand
        return self.pure(f"{name} {operand} : {operand.type} to {type_}", type_, operand)

    def compare(self, predicate: str, left: Value, right: Value) -> Value:
        name = "arith.cmpi" if left.type.startswith("i") else "arith.cmpf"
        return self.pure(f"{name} {predicate}, {left}, {right} : {left.type}", "i1", left, right)

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        if if_true is if_false:
            return if_true
        return self.op("arith.select", condition, if_true, if_false)

    def negate(self, condition: Value) -> Value:
        result = self.op("arith.xori", condition, self.constant(True, "i1"))
        when_true, when_false = truth_of(condition)
        result.truth = (when_false, when_true)
        return result

    def constant(self, number: float, type_: str) -> Value:
        if type_ == "i1":
            value = self.pure(f"arith.constant {'true' if number else 'false'}", type_)
            value.truth = (ALWAYS, ()) if number else ((), ALWAYS)
            return value
        if type_.startswith("f"):
            code = {"f16": ">e", "f32": ">f", "f64": ">d"}[type_]
            literal = "0x" + struct.pack(code, number).hex().upper()
            value = self.pure(f"arith.constant {literal} : {type_}", type_)
            [value.literal] = struct.unpack(code, struct.pack(code, number))
            return value
        half = 2 ** (63 if type_ == "index" else int(type_[1:]) - 1)
        signed = (int(number) + half) % (2 * half) - half
        value = self.pure(f"arith.constant {signed} : {type_}", type_)
        value.low = value.high = signed
        return value

    def index(self, form: Linear, type_: str = "index") -> Value:
        """Computes an affine form."""
        total = None
        for atom, factor in form.terms:
            term = self.cast("arith.index_castui", atom, "index")
            term = self.cast("arith.index_cast", term, type_)
            if total and factor == -1:
                total = self.op("arith.subi", total, term)
                continue
            if factor != 1:
                term = self.op("arith.muli", term, self.constant(factor, type_))
            total = self.op("arith.addi", total, term) if total else term
        if total and not form.constant:
            return total
        constant = self.constant(form.constant, type_)
        return self.op("arith.addi", total, constant) if total else constant

    def effect(self, text: str, name: str | None = None) -> None:
        self.block.is_pure = False
        self.block.lines.append(Line(text + self._loc(name)))

    def define(self, text: str, type_: str) -> Value:
        """An operation with a result that must run exactly here."""
        value = self.value(type_)
        self.effect(f"{value} = {text}")
        return value

    def load(self, buffer: Value, indices: Sequence[Value], type_: str) -> Value:
        text = f"memref.load {buffer}[{listed(indices)}] : {buffer.type}"
        before = len(self.block.lines)
        value = self._define(self.block, (text, self.epoch), text, type_)
        self.block.is_pure &= len(self.block.lines) == before
        return value

    def store(self, value: Value, buffer: Value, indices: Sequence[Value]) -> None:
        self.epoch += 1
        self.effect(f"memref.store {value}, {buffer}[{listed(indices)}] : {buffer.type}")

    def create_flag(self) -> Value:
        """A byte of memory that is zero when the function starts."""
        with self.inside(self.entry):
            flag = self.define("memref.alloca() : memref<i8>", "memref<i8>")
            self.clear_flag(flag)
        return flag

    def clear_flag(self, flag: Value) -> None:
        self.effect(f"memref.store {self.constant(0, 'i8')}, {flag}[] : {flag.type}")

    def set_flag_if(self, flag: Value, condition: Value) -> None:
        pending = self.block.pending_flags
        pending[flag] = (
            self.op("arith.ori", pending[flag], condition) if flag in pending else condition
        )

    def flush_flags(self) -> None:
        """Stores the pending flags, as OR reductions, which can be vectorised and threaded."""
        for flag, condition in self.block.pending_flags.items():
            previous = self.define(f"memref.load {flag}[] : {flag.type}", "i8")
            updated = self.op("arith.ori", previous, self.cast("arith.extui", condition, "i8"))
            self.effect(f"memref.store {updated}, {flag}[] : {flag.type}")
        self.block.pending_flags = {}

    def read_flag(self, flag: Value) -> Value:
        self.flush_flags()
        value = self.define(f"memref.load {flag}[] : {flag.type}", "i8")
        return self.compare("ne", value, self.constant(0, "i8"))

    def region_op(
        self, types: Sequence[str], *parts: str | Block, name: str | None = None
    ) -> list[Value]:
        """An operation made of lines of text and blocks. `name` goes around its location."""
        results = [self.value(type_) for type_ in types]
        lines = [
            line
            for part in parts
            for line in (part.lines if isinstance(part, Block) else [Line(part)])
        ]
        if results:
            lines[0] = Line(f"{listed(results)} = {lines[0].text}")
        self.block.lines += lines[:-1]
        self.effect(lines[-1].text, name)
        return results

    def splice(self, block: Block) -> None:
        """Makes the operations of a child part of the current block."""
        block.is_spliced = True
        self.block.lines += block.lines
        self.block.known.update(block.known)
        self.block.is_pure &= block.is_pure
        self.block.allocations += block.allocations
        self.block.has_loose_buffers |= block.has_loose_buffers
        for flag, condition in block.pending_flags.items():
            self.set_flag_if(flag, condition)

    def render(self) -> list[str]:
        """The function's body, less the operations that nothing uses."""
        used: set[str] = set()
        kept = []
        for text, removable in reversed(self.entry.lines):
            if removable is None or removable in used:
                used.update(re.findall(r"%\d+", text))
                kept.append(text)
        return kept[::-1]


def quote_string(text: str) -> str:
    """Returns `text` as an MLIR string literal, with its UTF-8 bytes escaped where necessary."""
    escaped = re.sub(rb"[^\w.\[\]]", lambda match: b"\\%02X" % ord(match[0]), text.encode())
    return f'"{escaped.decode()}"'


def listed(items: Sequence[object]) -> str:
    return ", ".join(map(str, items))


def typed(values: Sequence[Value]) -> str:
    """The operands of a terminator."""
    return f"{listed(values)} : {listed([value.type for value in values])}" if values else ""


def truth_of(condition: Value) -> tuple[Cases, Cases]:
    """What a condition says. One that is not affine is itself an atom, 0 or 1."""
    if condition.truth:
        return condition.truth
    condition.low, condition.high = 0, 1
    return ((Linear.of(condition) - 1,),), ((-Linear.of(condition),),)
