import enum
from collections.abc import Sequence
from typing import Any, TypedDict

from polymlir._calling import Convention

FIRST_TRAP_CODE: int
POINTER_SHIFT: int

class Operand(TypedDict):
    name: str
    type: str
    element: str
    is_array: bool
    sizes: list[int | None]
    strides: list[int | None]
    offset: int | None
    is_contiguous: bool
    is_written: bool
    is_noalias: bool

class CodeFormat(enum.Enum):
    LLVM = 0
    ASSEMBLY = 1
    OBJECT = 2

class Program:
    def parse(self, source: bytes, name: str, /) -> bool: ...
    def run(self, pipeline: str, keep_stages: bool, /) -> list[tuple[str, str]] | None: ...
    def print(self, with_locations: bool, /) -> str: ...
    def signatures(self) -> dict[str, tuple[list[Operand], list[Operand]]]: ...
    def optimize_for_calls(self, pipeline: str, add_checks: bool, /) -> bool: ...
    def get_traps(self) -> list[tuple[str, bytes]]: ...
    def has_basic_openmp(self) -> bool: ...
    def may_retain_buffers(self) -> bool: ...
    def generate(self, format: CodeFormat, cpu: str, /) -> bytes | None: ...
    def take_messages(self) -> list[tuple[str, bytes, str, int, int]]: ...

def describe_host() -> str: ...
def run_tool(arguments: Sequence[str], /) -> int: ...

class Layout(enum.Enum):
    ROW_MAJOR = 0
    COLUMN_MAJOR = 1
    UNIT_STRIDE = 2
    STRIDED = 3

def layout_of(array: object, /) -> Layout: ...

class Problem(enum.Enum):
    COUNT = 0
    TYPE = 1
    RANGE = 2
    RANK = 3
    SHAPE = 4
    STRIDES = 5
    ALIGNMENT = 6
    READ_ONLY = 7
    OVERLAP = 8
    STALE = 9

class Mismatch:
    @property
    def problem(self) -> Problem: ...
    @property
    def position(self) -> int: ...

class Library:
    @staticmethod
    def load(
        code: bytes, paths: Sequence[str], openmp_path: str, has_basic_openmp: bool, /
    ) -> Library: ...

class Kernel:
    def __init__(self, library: Library, name: str, convention: Convention, /) -> None: ...
    def attempt(self, arguments: tuple[object, ...], /) -> Any: ...

class Dispatcher:
    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...
