"""Schedules that a user states, step by step."""

from __future__ import annotations

import dataclasses
import operator
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from polymlir._compiler import Options, Program
from polymlir._ir import IR, read_source

StepArgument = int | str | Sequence[int] | Sequence[str]

_HANDLE_TYPE = "!transform.any_op"
_HEADER = f"""\
module attributes {{polymlir.schedule_version = 1, transform.with_named_sequence}} {{
  transform.named_sequence @__transform_main(%root: {_HANDLE_TYPE} {{transform.readonly}}) {{
"""
_FOOTER = "    transform.yield\n  }\n}\n"


def _format_value(value: StepArgument) -> str:
    if isinstance(value, str):
        is_plain = [32 <= byte < 127 and chr(byte) not in '"\\' for byte in range(256)]
        return '"' + "".join(chr(b) if is_plain[b] else f"\\{b:02X}" for b in value.encode()) + '"'
    if isinstance(value, Sequence):
        return f"[{', '.join(map(_format_value, value))}]"
    return str(operator.index(value))


def _format_op(name: str, handle: str, arguments: dict[str, StepArgument]) -> str:
    for identifier in (name, *arguments):
        if not (identifier.isascii() and identifier.isidentifier()):
            raise ValueError(f"{identifier!r} is not the name of a primitive or of an argument")
    attributes = ", ".join(f"{key} = {_format_value(value)}" for key, value in arguments.items())
    return f"transform.poly.{name} {handle} {{{attributes}}} : {_HANDLE_TYPE}"


class Schedule:
    """A list of steps for the loops of one function. `create_schedule` gives an empty one.

    Each method checks its step, adds it and returns the schedule. A step that is not legal raises
    `ScheduleError` and changes nothing. `statements` restricts a step to the copies of a loop
    that are around those statements.
    """

    def __init__(self, source: Program, options: Options, function: str | None = None) -> None:
        self._options = dataclasses.replace(options, schedule="", report=False)
        source.run(self._options.raising_pipeline)
        self._raised = IR(source)
        self._handle = "%root"
        self._lines: list[str] = []
        if function is not None:
            self._handle = "%function"
            match = _format_op("match_region", "%root", {"function": function})
            self._lines.append(f"{self._handle} = {match}")

    def __str__(self) -> str:
        return _HEADER + "".join(f"    {line}\n" for line in self._lines) + _FOOTER

    def __repr__(self) -> str:
        return str(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the script that `schedule=path` reads."""
        Path(path).write_text(str(self), encoding="utf-8")

    def _run_scheduler(self, options: str) -> Program:
        program = Program(*read_source(self._raised))
        program.run(
            self._options.format_scheduling(f"schedule-hex={str(self).encode().hex()} {options}")
        )
        return program

    def get_ir(self, complete: bool = False) -> IR:
        """The `poly` IR after the steps, and with `complete` after the search too."""
        return IR(self._run_scheduler(f"complete={str(complete).lower()}"))

    def complete(self) -> Self:
        """Adds the steps that the search chooses. They tie the schedule to these types."""
        with tempfile.TemporaryDirectory() as directory:
            path = Path(directory, "schedule.mlir")
            self._run_scheduler(f'save-schedule="{path}"')
            lines = [line.strip() for line in path.read_text().splitlines()]
        matches = [line for line in self._lines if line.startswith("%function")]
        self._lines = matches + [line for line in lines if "transform.poly." in line]
        return self

    def apply(self, primitive: str, /, **arguments: StepArgument) -> Self:
        """Adds a step of any primitive. Empty lists are left out."""
        given = {name: value for name, value in arguments.items() if value not in ((), [])}
        self._lines.append(_format_op(primitive, self._handle, given))
        try:
            self._run_scheduler("complete=false")
        except BaseException:
            self._lines.pop()
            raise
        return self

    def tile_band(self, /, **sizes: int) -> Self:
        """Tiles each named loop `i` into `i.outer` and `i.inner`, with the tiles outermost."""
        return self.apply("tile_band", loops=list(sizes), sizes=list(sizes.values()))

    def strip_mine(
        self, loop: str, size: int, origin: int = 0, *, statements: Sequence[str] = ()
    ) -> Self:
        """Cuts `loop` into `loop.outer` and `loop.inner`, in place."""
        return self.apply("strip_mine", loop=loop, size=size, origin=origin, statements=statements)

    def interchange_loops(self, *loops: str, statements: Sequence[str] = ()) -> Self:
        """Puts `loops` in this order, outermost first."""
        return self.apply("interchange_loops", loops=loops, statements=statements)

    def skew_loop(self, loop: str, outer: str, factor: int = 1) -> Self:
        """Adds `factor` times the loop `outer` to `loop`."""
        return self.apply("skew_loop", loop=loop, outer=outer, factor=factor)

    def reverse_loop(self, loop: str, *, statements: Sequence[str] = ()) -> Self:
        """Runs `loop` backwards."""
        return self.apply("reverse_loop", loop=loop, statements=statements)

    def shift_statement(self, statement: str, loop: str, shift: int) -> Self:
        """Runs `statement` `shift` iterations of `loop` later."""
        return self.apply("shift_statement", statements=[statement], loop=loop, shift=shift)

    def distribute_loop(self, loop: str) -> Self:
        """Gives each statement and loop in the body of `loop` its own copy of it."""
        return self.apply("distribute_loop", loop=loop)

    def fuse_loops(self, first: str, second: str, shift: int = 0) -> Self:
        """Merges `second`, delayed by `shift` iterations, into the loop `first` just before it."""
        return self.apply("fuse_loops", loops=[first, second], shift=shift)

    def split_domain(self, statement: str, condition: str) -> Self:
        """Cuts `statement` into a piece `.0` where `condition` holds, and a piece `.1`."""
        return self.apply("split_domain", statements=[statement], domains=[condition])

    def unroll_and_jam(self, loop: str, factor: int, *, statements: Sequence[str] = ()) -> Self:
        """Runs `factor` iterations of `loop` side by side in each innermost body."""
        return self.apply("unroll_and_jam", loop=loop, factor=factor, statements=statements)

    def vectorize_loop(self, loop: str, width: int, *, statements: Sequence[str] = ()) -> Self:
        """Runs `width` iterations of `loop` as the lanes of vectors."""
        return self.apply("vectorize_loop", loop=loop, width=width, statements=statements)

    def parallelize_loop(self, loop: str, *, statements: Sequence[str] = ()) -> Self:
        """Runs the iterations of `loop` on threads."""
        return self.apply("parallelize_loop", loop=loop, statements=statements)

    def set_remainder_strategy(
        self, loop: str, strategy: str, *, statements: Sequence[str] = ()
    ) -> Self:
        """Sets how `loop`, such as "j.vector", runs a partial tile: "mask" or "scalar", say."""
        return self.apply(
            "set_remainder_strategy", loop=loop, strategy=strategy, statements=statements
        )

    def pack_operand(self, array: str, loop: str, *, statements: Sequence[str] = ()) -> Self:
        """Copies what each iteration of `loop` uses of `array`, at the start of that iteration."""
        return self.apply("pack_operand", array=array, loop=loop, statements=statements)


ScheduleSource = Schedule | str | os.PathLike[str] | None


def read_schedule(schedule: ScheduleSource) -> str:
    """The script of a schedule as it is now, or that in a file. Empty for None."""
    if schedule is None:
        return ""
    if isinstance(schedule, Schedule):
        return str(schedule)
    if not isinstance(schedule, str | os.PathLike):
        raise TypeError(f"schedule must be a Schedule or a path, not {type(schedule).__name__}")
    # A file that is empty or is not text must still reach the parser, and fail there.
    return Path(schedule).read_text(encoding="utf-8", errors="replace") + "\n"
