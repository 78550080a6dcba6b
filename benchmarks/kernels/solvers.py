"""PolyBench's factorisations and solvers."""

import numpy as np

from benchmarks.kernel import Array, Sizes, Traits, f64, kernel


def _strengthen_diagonal(matrix: Array) -> None:
    """Keeps pivots positive and large, so that rounding is not amplified."""
    np.fill_diagonal(matrix, 4 * np.sqrt(len(matrix)))


def _shrink(correlations: Array) -> None:
    """Makes the Toeplitz matrix diagonally dominant."""
    correlations /= 2 * len(correlations)


_REGULAR = f64("n, n").prepared(_strengthen_diagonal)


@kernel(Sizes(large=(2000,), cache=(340,), awkward=(1024,)), Traits(touched=0.5), a=_REGULAR)
def cholesky(n: int, a: Array) -> None:
    for i in range(n):
        for j in range(i):
            for k in range(j):
                a[i, j] -= a[i, k] * a[j, k]
            a[i, j] /= a[j, j]
        for k in range(i):
            a[i, i] -= a[i, k] * a[i, k]
        a[i, i] = np.sqrt(a[i, i])


@kernel(
    Sizes(large=(2000,), cache=(400,), awkward=(2003,)),
    r=f64("n").prepared(_shrink),
    y=f64("n"),
    z=f64("n"),
)
def durbin(n: int, r: Array, y: Array, z: Array) -> None:
    y[0] = -r[0]
    beta = 1.0
    alpha = -r[0]
    for k in range(1, n):
        beta = (1 - alpha * alpha) * beta
        total = 0.0
        for i in range(k):
            total += r[k - i - 1] * y[i]
        alpha = -(r[k] + total) / beta
        for i in range(k):
            z[i] = y[i] + alpha * y[k - i - 1]
        for i in range(k):
            y[i] = z[i]
        y[k] = alpha


@kernel(
    Sizes(large=(1000, 1200), cache=(180, 210), awkward=(8191, 127)),
    Traits(tolerance=1e-9),
    a=f64("m, n").prepared(_strengthen_diagonal),
    r=f64("n, n"),
    # Past the rank of `a`, a column of `q` is normalised rounding error.
    q=f64("m, n").stable_in(lambda q: q[:, : len(q)]),
)
def gramschmidt(m: int, n: int, a: Array, r: Array, q: Array) -> None:
    for k in range(n):
        norm = 0.0
        for i in range(m):
            norm += a[i, k] * a[i, k]
        r[k, k] = np.sqrt(norm)
        for i in range(m):
            q[i, k] = a[i, k] / r[k, k]
        for j in range(k + 1, n):
            r[k, j] = 0.0
            for i in range(m):
                r[k, j] += q[i, k] * a[i, j]
            for i in range(m):
                a[i, j] -= q[i, k] * r[k, j]


@kernel(Sizes(large=(2000,), cache=(340,), awkward=(1021,)), a=_REGULAR)
def lu(n: int, a: Array) -> None:
    for i in range(n):
        for j in range(i):
            for k in range(j):
                a[i, j] -= a[i, k] * a[k, j]
            a[i, j] /= a[j, j]
        for j in range(i, n):
            for k in range(i):
                a[i, j] -= a[i, k] * a[k, j]


@kernel(
    Sizes(large=(2000,), cache=(340,), awkward=(1024,)),
    a=_REGULAR,
    b=f64("n"),
    x=f64("n"),
    y=f64("n"),
)
def ludcmp(n: int, a: Array, b: Array, x: Array, y: Array) -> None:
    for i in range(n):
        for j in range(i):
            w = a[i, j]
            for k in range(j):
                w -= a[i, k] * a[k, j]
            a[i, j] = w / a[j, j]
        for j in range(i, n):
            w = a[i, j]
            for k in range(i):
                w -= a[i, k] * a[k, j]
            a[i, j] = w
    for i in range(n):
        w = b[i]
        for j in range(i):
            w -= a[i, j] * y[j]
        y[i] = w
    for i in range(n - 1, -1, -1):
        w = y[i]
        for j in range(i + 1, n):
            w -= a[i, j] * x[j]
        x[i] = w / a[i, i]


@kernel(
    Sizes(large=(2000,), cache=(340,), awkward=(2048,)),
    Traits(touched=0.5),
    a=_REGULAR,
    x=f64("n"),
    b=f64("n"),
)
def trisolv(n: int, a: Array, x: Array, b: Array) -> None:
    for i in range(n):
        x[i] = b[i]
        for j in range(i):
            x[i] -= a[i, j] * x[j]
        x[i] /= a[i, i]
