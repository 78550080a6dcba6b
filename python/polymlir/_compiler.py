"""Drives the C++ compiler: from MLIR to a library in this process."""

from __future__ import annotations

import inspect
import json
import os
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from polymlir import _cache, _native
from polymlir._errors import CompileError, ScheduleError

T = TypeVar("T")

FloatMode = Literal["strict", "contract", "fast"]
#: The file name in the diagnostics of a script that is passed as text.
_SCHEDULE_NAME = "<schedule>"
LOWERING = "polymlir-lower-to-llvm"


class OptimizationWarning(UserWarning):
    """A warning from the optimiser, such as that a quota left a loop nest unoptimised."""

    __module__ = "polymlir"


@dataclass(frozen=True)
class Options:
    """The options of `--polymlir-optimize`."""

    fp: FloatMode = "strict"
    parallel: bool = True
    cpu: str = "native"
    force: bool = False
    report: bool = False
    #: The text of a script of `transform.poly` ops, if any.
    schedule: str = ""

    def __post_init__(self) -> None:
        if self.fp not in ("strict", "contract", "fast"):
            raise ValueError(f'fp must be "strict", "contract" or "fast", not {self.fp!r}')
        if not re.fullmatch(r"[\w.+-]+", self.cpu):
            raise ValueError(f"cpu must be an LLVM CPU name, not {self.cpu!r}")
        for name in ("parallel", "force", "report"):
            if not isinstance(getattr(self, name), bool):
                raise TypeError(f"{name} must be True or False, not {getattr(self, name)!r}")

    @property
    def pipeline(self) -> str:
        flags = (f"{n}={str(getattr(self, n)).lower()}" for n in ("parallel", "force", "report"))
        script = f" schedule-hex={self.schedule.encode().hex()}" if self.schedule else ""
        return f"polymlir-optimize{{fp={self.fp} cpu={self.cpu} {' '.join(flags)}{script}}}"

    @property
    def raising_pipeline(self) -> str:
        """The part of `pipeline` before scheduling, for a schedule that a user states."""
        return f"polymlir-raise{{fp={self.fp} cpu={self.cpu} collapse=false}}"

    def format_scheduling(self, options: str) -> str:
        """The scheduling pass of `pipeline`, with more `options`."""
        flags = f"parallel={self.parallel} force={self.force}".lower()
        return f"poly-schedule{{cpu={self.cpu} {flags} collapsed=false {options}}}"


class Diagnostic(NamedTuple):
    """A message from the compiler. `file` is empty where the location is unknown."""

    severity: str
    text: str
    file: str
    line: int
    column: int

    def format_location(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: " if self.file else ""

    def __str__(self) -> str:
        return f"{self.format_location()}{self.severity}: {self.text}"


class Program:
    """A parsed module whose steps raise `CompileError`."""

    def __init__(self, source: bytes, name: str) -> None:
        self.native = _native.Program()
        self.diagnostics: list[Diagnostic] = []
        self._source, self._name = source, name
        self.checked(self.native.parse(source, name) or None)

    def _quote(self, diagnostic: Diagnostic) -> str:
        lines = self._source.splitlines()
        if diagnostic.file != self._name or not 0 < diagnostic.line <= len(lines):
            return str(diagnostic)
        return f"{diagnostic}\n{lines[diagnostic.line - 1].decode(errors='replace')}"

    def checked(self, result: T | None) -> T:
        fresh = [
            Diagnostic(severity, text.decode(errors="replace"), file, line, column)
            for severity, text, file, line, column in self.native.take_messages()
        ]
        self.diagnostics += fresh
        if result is None:
            error = ScheduleError if any(d.file == _SCHEDULE_NAME for d in fresh) else CompileError
            raise error("\n".join(self._quote(d) for d in fresh if d.severity != "remark"))
        return result

    def run(self, pipeline: str, keep_stages: bool = False) -> list[tuple[str, str]]:
        anchored = re.fullmatch(r"\s*builtin\.module\((.*)\)\s*", pipeline, re.DOTALL)
        return self.checked(self.native.run(anchored[1] if anchored else pipeline, keep_stages))

    def generate(self, code_format: _native.CodeFormat, cpu: str) -> bytes:
        return self.checked(self.native.generate(code_format, cpu))


class Compiled(NamedTuple):
    library: _native.Library
    signatures: dict[str, tuple[list[_native.Operand], list[_native.Operand]]]
    #: The name of the exception and the message for each run-time check. Traps.h explains them.
    traps: list[tuple[str, str]]
    #: Whether a buffer that the code allocates may be reachable after a call has failed.
    may_retain_buffers: bool
    remarks: list[str]


def _prepare_openmp() -> str:
    """Returns the path of the package's own libomp, the only runtime that compiled code uses."""
    # Without this, libomp ends the process when it finds a second copy of itself.
    os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "True")
    return str(Path(_native.__file__).with_name("libomp.so.5"))


def _build(source: bytes, name: str, options: Options, add_checks: bool) -> bytes:
    program = Program(source, name)
    native = program.native
    program.checked(native.optimize_for_calls(options.pipeline, add_checks) or None)
    program.run(LOWERING)
    code = program.generate(_native.CodeFormat.OBJECT, options.cpu)
    header = {
        "signatures": native.signatures(),
        "traps": [(kind, text.decode(errors="replace")) for kind, text in native.get_traps()],
        "may_retain_buffers": native.may_retain_buffers(),
        "has_basic_openmp": native.has_basic_openmp(),
        "diagnostics": program.diagnostics,
    }
    return json.dumps(header).encode() + b"\n" + code


def _emit_warning(text: str) -> None:
    """Attributes the warning to the first caller outside the package."""
    frame = inspect.currentframe()
    assert frame is not None
    while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] == "polymlir":
        frame = frame.f_back
    # With no registry, the default filter shows it again for another compilation from that line.
    warnings.warn_explicit(
        text,
        OptimizationWarning,
        frame.f_code.co_filename,
        frame.f_lineno,
        frame.f_globals.get("__name__"),
    )


def _report_warnings(diagnostics: Sequence[Diagnostic], show_locations: bool) -> list[str]:
    """Emits each distinct warning with its notes, and returns the other diagnostics as text."""
    texts: list[str] = []
    remarks: list[str] = []
    is_in_warning = False
    for diagnostic in diagnostics:
        is_note = diagnostic.severity == "note"
        is_in_warning = diagnostic.severity == "warning" or (is_note and is_in_warning)
        location = diagnostic.format_location() if show_locations else ""
        if not is_in_warning:
            remarks.append(str(diagnostic))
        elif is_note:
            texts[-1] += f"\n{location}note: {diagnostic.text}"
        else:
            texts.append(location + diagnostic.text)
    for text in dict.fromkeys(texts):
        _emit_warning(text)
    return remarks


def compile_module(
    source: bytes,
    name: str,
    options: Options,
    cache: bool,
    libraries: Sequence[str] = (),
    add_checks: bool = False,
) -> Compiled:
    """`add_checks` is for the user's own MLIR. The front end's checks itself, and the locations
    in it mean nothing to the user.
    """
    key = _cache.key_for(source, name, options.pipeline, f"add_checks={add_checks}")
    entry = _cache.load(key) if cache else None
    if entry is None:
        entry = _build(source, name, options, add_checks)
        if cache:
            _cache.store(key, entry)
    header_text, code = entry.split(b"\n", 1)
    header = json.loads(header_text)
    openmp_path = _prepare_openmp() if re.search(b"kmpc?_|omp_", code) else ""
    try:
        library = _native.Library.load(code, libraries, openmp_path, header["has_basic_openmp"])
    except RuntimeError as error:
        raise CompileError(str(error)) from None
    diagnostics = [Diagnostic(*fields) for fields in header["diagnostics"]]
    remarks = _report_warnings(diagnostics, show_locations=add_checks)
    return Compiled(
        library, header["signatures"], header["traps"], header["may_retain_buffers"], remarks
    )
