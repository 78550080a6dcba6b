"""MLIR as an object to look at and transform."""

from __future__ import annotations

import codecs
import os
from pathlib import Path
from typing import NamedTuple

from polymlir import _native
from polymlir._calling import describe_value
from polymlir._compiler import LOWERING, Diagnostic, FloatMode, Options, Program


def read_source(source: object) -> tuple[bytes, str]:
    """The text or bytecode that `source` stands for, and its name in messages."""
    # MLIR that defines a function has a brace or a second line.
    is_name = isinstance(source, str) and source.strip() and not {"{", "\n"} & set(source)
    name = "<mlir>"
    if isinstance(source, os.PathLike) or is_name:
        path = Path(source)  # type: ignore[arg-type]
        content, name = path.read_bytes(), str(path).encode(errors="replace").decode()
    elif isinstance(source, bytes):
        content = source
    elif source is None or (not isinstance(source, str) and str(source).startswith("<")):
        raise TypeError(
            f"expected MLIR or a path, not {describe_value(source)}; "
            "the MLIR of a jitted function f is f.ir(*arguments)"
        )
    else:
        content = (source.with_locations() if isinstance(source, IR) else str(source)).encode()
    return content.removeprefix(codecs.BOM_UTF8), name


class Stage(NamedTuple):
    """The IR as one pass left it."""

    name: str
    text: str

    def __str__(self) -> str:
        return f"// After {self.name}\n{self.text}"


class IR:
    """A module. It never changes: each method gives a new one, or text."""

    def __init__(self, program: Program) -> None:
        self._text = program.native.print(False)
        self._located = program.native.print(True)
        #: The remarks and warnings of the passes that made this module.
        self.diagnostics: list[Diagnostic] = program.diagnostics

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return self._text

    def with_locations(self) -> str:
        """The text, with the source location of each operation."""
        return self._located

    def _program(self) -> Program:
        return Program(*read_source(self))

    def run(self, pipeline: str) -> IR:
        """Runs passes, written as for `--pass-pipeline`: `"convert-loops-to-poly,cse"`."""
        program = self._program()
        program.run(pipeline)
        return IR(program)

    def optimize(
        self,
        *,
        fp: FloatMode = "strict",
        parallel: bool = True,
        cpu: str = "native",
        force: bool = False,
        report: bool = False,
    ) -> IR:
        """Runs `--polymlir-optimize`."""
        return self.run(Options(fp, parallel, cpu, force, report).pipeline)

    def stages(self, pipeline: str = Options().pipeline) -> list[Stage]:
        """The IR after each pass of `pipeline`, by default those of the optimiser."""
        return [Stage(*stage) for stage in self._program().run(pipeline, keep_stages=True)]

    def _generate(self, code_format: _native.CodeFormat, cpu: str) -> str:
        program = self._program()
        program.run(LOWERING)
        return program.generate(code_format, cpu).decode()

    def llvm_ir(self, cpu: str = "native") -> str:
        """The LLVM IR of this module, after LLVM's own optimisations."""
        return self._generate(_native.CodeFormat.LLVM, cpu)

    def assembly(self, cpu: str = "native") -> str:
        """The machine code of this module."""
        return self._generate(_native.CodeFormat.ASSEMBLY, cpu)


def parse(source: object) -> IR:
    """Parses MLIR: text, bytecode, a path, or any object whose `str()` is MLIR."""
    return IR(Program(*read_source(source)))
