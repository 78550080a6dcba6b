"""PolyBench's stencils."""

from benchmarks.kernel import Array, Sizes, Traits, f64, kernel


@kernel(
    Sizes(large=(500, 1000), cache=(100, 170), awkward=(101, 512)),
    Traits(tolerance=1e-8),
    u=f64("n, n", 0, 2),
    v=f64("n, n"),
    p=f64("n, n"),
    q=f64("n, n"),
)
def adi(steps: int, n: int, u: Array, v: Array, p: Array, q: Array) -> None:
    dx = 1.0 / n
    dt = 1.0 / steps
    along_x = 2.0 * dt / (dx * dx)
    along_y = dt / (dx * dx)
    a = -along_x / 2.0
    b = 1.0 + along_x
    d = -along_y / 2.0
    e = 1.0 + along_y
    for _t in range(1, steps + 1):
        for i in range(1, n - 1):
            v[0, i] = 1.0
            p[i, 0] = 0.0
            q[i, 0] = v[0, i]
            for j in range(1, n - 1):
                p[i, j] = -a / (a * p[i, j - 1] + b)
                q[i, j] = (
                    -d * u[j, i - 1] + (1.0 + 2.0 * d) * u[j, i] - d * u[j, i + 1] - a * q[i, j - 1]
                ) / (a * p[i, j - 1] + b)
            v[n - 1, i] = 1.0
            for j in range(n - 2, 0, -1):
                v[j, i] = p[i, j] * v[j + 1, i] + q[i, j]
        for i in range(1, n - 1):
            u[i, 0] = 1.0
            p[i, 0] = 0.0
            q[i, 0] = u[i, 0]
            for j in range(1, n - 1):
                p[i, j] = -d / (d * p[i, j - 1] + e)
                q[i, j] = (
                    -a * v[i - 1, j] + (1.0 + 2.0 * a) * v[i, j] - a * v[i + 1, j] - d * q[i, j - 1]
                ) / (d * p[i, j - 1] + e)
            u[i, n - 1] = 1.0
            for j in range(n - 2, 0, -1):
                u[i, j] = p[i, j] * u[i, j + 1] + q[i, j]


@kernel(
    Sizes(large=(500, 1000, 1200), cache=(100, 180, 210), awkward=(101, 16381, 61)),
    ex=f64("nx, ny"),
    ey=f64("nx, ny"),
    hz=f64("nx, ny"),
    source=f64("steps"),
)
def fdtd_2d(steps: int, nx: int, ny: int, ex: Array, ey: Array, hz: Array, source: Array) -> None:
    for t in range(steps):
        for j in range(ny):
            ey[0, j] = source[t]
        for i in range(1, nx):
            for j in range(ny):
                ey[i, j] -= 0.5 * (hz[i, j] - hz[i - 1, j])
        for i in range(nx):
            for j in range(1, ny):
                ex[i, j] -= 0.5 * (hz[i, j] - hz[i, j - 1])
        for i in range(nx - 1):
            for j in range(ny - 1):
                hz[i, j] -= 0.7 * (ex[i, j + 1] - ex[i, j] + ey[i + 1, j] - ey[i, j])


@kernel(
    Sizes(large=(500, 120), cache=(100, 38), awkward=(53, 128)),
    a=f64("n, n, n", 0, 1),
    b=f64("n, n, n", 0, 1),
)
def heat_3d(steps: int, n: int, a: Array, b: Array) -> None:
    for _t in range(1, steps + 1):
        for i in range(1, n - 1):
            for j in range(1, n - 1):
                for k in range(1, n - 1):
                    b[i, j, k] = (
                        0.125 * (a[i + 1, j, k] - 2.0 * a[i, j, k] + a[i - 1, j, k])
                        + 0.125 * (a[i, j + 1, k] - 2.0 * a[i, j, k] + a[i, j - 1, k])
                        + 0.125 * (a[i, j, k + 1] - 2.0 * a[i, j, k] + a[i, j, k - 1])
                        + a[i, j, k]
                    )
        for i in range(1, n - 1):
            for j in range(1, n - 1):
                for k in range(1, n - 1):
                    a[i, j, k] = (
                        0.125 * (b[i + 1, j, k] - 2.0 * b[i, j, k] + b[i - 1, j, k])
                        + 0.125 * (b[i, j + 1, k] - 2.0 * b[i, j, k] + b[i, j - 1, k])
                        + 0.125 * (b[i, j, k + 1] - 2.0 * b[i, j, k] + b[i, j, k - 1])
                        + b[i, j, k]
                    )


@kernel(
    Sizes(large=(500, 2000), cache=(100, 400), awkward=(101, 1 << 20)),
    a=f64("n", 0, 1),
    b=f64("n", 0, 1),
)
def jacobi_1d(steps: int, n: int, a: Array, b: Array) -> None:
    for _t in range(steps):
        for i in range(1, n - 1):
            b[i] = 0.33333 * (a[i - 1] + a[i] + a[i + 1])
        for i in range(1, n - 1):
            a[i] = 0.33333 * (b[i - 1] + b[i] + b[i + 1])


@kernel(
    Sizes(large=(500, 1300), cache=(100, 250), awkward=(101, 1024)),
    a=f64("n, n", 0, 1),
    b=f64("n, n", 0, 1),
)
def jacobi_2d(steps: int, n: int, a: Array, b: Array) -> None:
    for _t in range(steps):
        for i in range(1, n - 1):
            for j in range(1, n - 1):
                b[i, j] = 0.2 * (a[i, j] + a[i, j - 1] + a[i, j + 1] + a[i + 1, j] + a[i - 1, j])
        for i in range(1, n - 1):
            for j in range(1, n - 1):
                a[i, j] = 0.2 * (b[i, j] + b[i, j - 1] + b[i, j + 1] + b[i + 1, j] + b[i - 1, j])


@kernel(Sizes(large=(500, 2000), cache=(40, 340), awkward=(53, 1021)), a=f64("n, n", 0, 1))
def seidel_2d(steps: int, n: int, a: Array) -> None:
    for _t in range(steps):
        for i in range(1, n - 1):
            for j in range(1, n - 1):
                a[i, j] = (
                    a[i - 1, j - 1] + a[i - 1, j] + a[i - 1, j + 1]
                    + a[i, j - 1] + a[i, j] + a[i, j + 1]
                    + a[i + 1, j - 1] + a[i + 1, j] + a[i + 1, j + 1]
                ) / 9.0  # fmt: skip
