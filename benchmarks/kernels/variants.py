"""One matrix product written in six ways, and a flat nest with a short inner loop."""

from dataclasses import replace

import numpy as np

from benchmarks.kernel import Array, Sizes, Traits, f32, f64, kernel

_SIZES = Sizes(large=(1000, 1100, 1200), cache=(180, 190, 200), awkward=(1021, 1024, 509))
_MATRICES = {"a": f64("m, k"), "b": f64("k, n"), "c": f64("m, n")}
_FLAT = {"a": f64("m * k"), "b": f64("k * n"), "c": f64("m * n")}


@kernel(_SIZES, Traits(matrix_product=True), **_MATRICES)
def matmul_f64(m: int, n: int, k: int, a: Array, b: Array, c: Array) -> None:
    for i in range(m):
        for j in range(n):
            c[i, j] = 0.0
            for p in range(k):
                c[i, j] += a[i, p] * b[p, j]


matmul_f32 = replace(
    matmul_f64,
    operands={"a": f32("m, k"), "b": f32("k, n"), "c": f32("m, n")},
    traits=Traits(name="matmul-f32", matrix_product=True),
)


@kernel(_SIZES, **_MATRICES)
def matmul_iter_arg(m: int, n: int, k: int, a: Array, b: Array, c: Array) -> None:
    for i in range(m):
        for j in range(n):
            total = 0.0
            for p in range(k):
                total += a[i, p] * b[p, j]
            c[i, j] = total


matmul_rank_0 = replace(
    matmul_iter_arg, traits=Traits(name="matmul-rank-0", scalars_in_memory=True)
)


@kernel(_SIZES, **_FLAT)
def matmul_flat(m: int, n: int, k: int, a: Array, b: Array, c: Array) -> None:
    for i in range(m):
        for j in range(n):
            c[i * n + j] = 0.0
            for p in range(k):
                c[i * n + j] += a[i * k + p] * b[p * n + j]


@kernel(_SIZES, **_FLAT)
def matmul_flat_iter_arg(m: int, n: int, k: int, a: Array, b: Array, c: Array) -> None:
    for i in range(m):
        for j in range(n):
            total = 0.0
            for p in range(k):
                total += a[i * k + p] * b[p * n + j]
            c[i * n + j] = total


matmul_flat_rank_0 = replace(
    matmul_flat_iter_arg,
    traits=Traits(name="matmul-flat-rank-0", scalars_in_memory=True),
)


@kernel(
    Sizes(large=(1000000, 3), cache=(30000, 3), awkward=(1000003, 3)),
    Traits(always_dynamic=True),
    alpha=np.float32(1.5),
    x=f32("n * m"),
    y=f32("n * m"),
)
def flat_inner_3(n: int, m: int, alpha: float, x: Array, y: Array) -> None:
    for i in range(n):
        for j in range(m):
            y[i * m + j] += alpha * x[i * m + j]
