"""What is held equal for all contenders in one run."""

from dataclasses import dataclass
from functools import cached_property

from benchmarks.derive.c import to_c, to_pluto_c
from benchmarks.derive.mlir import to_mlir
from benchmarks.derive.parse import parse
from benchmarks.derive.tree import Program
from benchmarks.kernel import Kernel


@dataclass(frozen=True)
class Setting:
    fp: str = "contract"
    threads: int = 1
    form: str = "static"
    size: str = "large"
    cpu: str = "native"

    def __str__(self) -> str:
        return " ".join(f"{name}={value}" for name, value in vars(self).items())


@dataclass(frozen=True)
class Problem:
    """A kernel at given sizes, in one form."""

    kernel: Kernel
    sizes: dict[str, int]
    is_static: bool

    @cached_property
    def program(self) -> Program:
        return parse(self.kernel)

    @cached_property
    def sources(self) -> dict[str, str]:
        """The text of each derived file, by its suffix."""
        fixed = self.sizes if self.is_static else None
        return {
            ".mlir": to_mlir(self.program, fixed, self.kernel.traits.scalars_in_memory),
            ".c": to_c(self.program, fixed),
            ".scop.c": to_pluto_c(self.program, fixed),
        }
