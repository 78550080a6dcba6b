"""How a kernel declares its sizes and its inputs."""

import inspect
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Scalar = np.float32 | np.float64 | np.int32
Argument = int | Scalar | Array
Function = Callable[..., None]

SIZE_CLASSES = ("large", "cache", "awkward")


@dataclass(frozen=True)
class ArraySpec:
    """An array argument, filled with uniform values in [low, high)."""

    dtype: np.dtype[Any]
    #: Comma-separated Python expressions of the kernel's sizes.
    shape: str
    low: float
    high: float
    #: Edits the random values in place, to give them a property that the kernel needs.
    prepare: Callable[[Array], None] | None = None
    #: Selects the part that is well-conditioned, for comparisons by tolerance.
    stable: Callable[[Array], Array] | None = None

    def extents(self, sizes: Mapping[str, int]) -> tuple[int, ...]:
        return tuple(eval(f"({self.shape},)", {}, dict(sizes)))

    def fill(self, sizes: Mapping[str, int], random: np.random.Generator) -> Array:
        shape = self.extents(sizes)
        values: Array
        if self.dtype.kind == "f":
            values = random.random(shape, self.dtype)
            values *= self.high - self.low
            values += self.low
        else:
            values = random.integers(int(self.low), int(self.high), shape, self.dtype)
        if self.prepare:
            self.prepare(values)
        return values

    def prepared(self, prepare: Callable[[Array], None]) -> "ArraySpec":
        return replace(self, prepare=prepare)

    def stable_in(self, stable: Callable[[Array], Array]) -> "ArraySpec":
        return replace(self, stable=stable)


def round_coarsely(values: Array) -> None:
    """Makes short sums of products exact, so that rounding cannot reorder them."""
    values[...] = np.round(values * 256) / 256


def _arrays_of(dtype: str, start: float, end: float) -> Callable[..., ArraySpec]:
    def spec(shape: str, low: float = start, high: float = end) -> ArraySpec:
        return ArraySpec(np.dtype(dtype), shape, low, high)

    return spec


f32 = _arrays_of("float32", -1, 1)
f64 = _arrays_of("float64", -1, 1)
i8 = _arrays_of("int8", -128, 128)
u8 = _arrays_of("uint8", 0, 256)
i16 = _arrays_of("int16", -1000, 1000)
i32 = _arrays_of("int32", 0, 1000)


@dataclass(frozen=True)
class Sizes:
    """For each size class, the values of a kernel's leading `int` parameters."""

    large: tuple[int, ...]
    #: The arrays fit in about 1 MiB.
    cache: tuple[int, ...]
    #: Primes, powers of two, or tall and thin.
    awkward: tuple[int, ...]


@dataclass(frozen=True)
class Traits:
    """What only a few kernels need to say."""

    #: The name in tables, where it is not the function's.
    name: str | None = None
    #: Replaces the element type's tolerance, for kernels that amplify rounding.
    tolerance: float | None = None
    #: The share of the arrays' bytes that the kernel touches.
    touched: float = 1.0
    #: The MLIR keeps scalar variables in rank-0 buffers, not in `iter_args`.
    scalars_in_memory: bool = False
    #: Sizes are run-time values even in the static form.
    always_dynamic: bool = False
    #: The kernel is `c = a @ b` of sizes (m, n, k), so OpenBLAS is timed beside it.
    matrix_product: bool = False


@dataclass(frozen=True)
class Kernel:
    function: Function
    size_classes: Sizes
    operands: Mapping[str, ArraySpec | Scalar]
    traits: Traits = field(default_factory=Traits)
    suite: str = ""

    @property
    def name(self) -> str:
        return self.traits.name or self.function.__name__.replace("_", "-")

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.function).parameters)

    @property
    def size_names(self) -> list[str]:
        return [name for name in self.parameters if name not in self.operands]

    @property
    def arrays(self) -> dict[str, ArraySpec]:
        return {k: v for k, v in self.operands.items() if isinstance(v, ArraySpec)}

    def sizes(self, size_class: str) -> dict[str, int]:
        values = getattr(self.size_classes, size_class)
        return dict(zip(self.size_names, values, strict=True))

    def inputs(self, sizes: Mapping[str, int]) -> dict[str, Argument]:
        """Every argument of `function`, in order. Each call gives the same values."""
        arguments: dict[str, Argument] = {}
        for name in self.parameters:
            operand = self.operands.get(name)
            if operand is None:
                arguments[name] = sizes[name]
            elif isinstance(operand, ArraySpec):
                random = np.random.default_rng(zlib.crc32(name.encode()))
                arguments[name] = operand.fill(sizes, random)
            else:
                arguments[name] = operand
        return arguments


def kernel(
    sizes: Sizes, traits: Traits | None = None, /, **operands: ArraySpec | Scalar
) -> Callable[[Function], Kernel]:
    """Declares a kernel. The parameters that `operands` omits are its sizes."""
    return lambda function: Kernel(function, sizes, operands, traits or Traits())
