"""Programs from fields that the other suites lack."""

import numpy as np

from benchmarks.kernel import Array, Sizes, f32, f64, i32, kernel, u8


@kernel(
    Sizes(large=(4000, 100), cache=(500, 8), awkward=(2003, 17)),
    value=f64("options, steps + 1", 0, 50),
    up=f64("options", 0.4, 0.6),
)
def binomial_option(steps: int, options: int, value: Array, up: Array) -> None:
    for o in range(options):
        for t in range(steps):
            for j in range(steps - t):
                value[o, j] = up[o] * value[o, j + 1] + (1.0 - up[o]) * value[o, j]


@kernel(
    Sizes(large=(400, 50000), cache=(50, 4000), awkward=(20011, 1021)),
    weight=i32("items", 1, 500),
    worth=i32("items"),
    best=i32("items + 1, room"),
)
def knapsack(items: int, room: int, weight: Array, worth: Array, best: Array) -> None:
    for i in range(items):
        for w in range(room):
            if weight[i] <= w:
                best[i + 1, w] = max(best[i, w], best[i, w - weight[i]] + worth[i])
            else:
                best[i + 1, w] = best[i, w]


@kernel(
    Sizes(large=(200000, 24), cache=(4000, 24), awkward=(1009, 257)),
    column=i32("n * entries"),
    values=f64("n * entries"),
    x=f64("1000"),
    y=f64("n"),
)
def sparse_product(n: int, entries: int, column: Array, values: Array, x: Array, y: Array) -> None:
    for i in range(n):
        total = 0.0
        for k in range(entries):
            total += values[i * entries + k] * x[column[i * entries + k]]
        y[i] = total


@kernel(
    Sizes(large=(2160, 3840), cache=(300, 400), awkward=(30011, 127)),
    rgb=u8("h, w, 3"),
    grey=u8("h, w"),
)
def luminance(h: int, w: int, rgb: Array, grey: Array) -> None:
    for y in range(h):
        for x in range(w):
            red = np.int32(rgb[y, x, 0]) * 77
            green = np.int32(rgb[y, x, 1]) * 150
            blue = np.int32(rgb[y, x, 2]) * 29
            grey[y, x] = np.uint8((red + green + blue) >> 8)


@kernel(
    Sizes(large=(32, 32), cache=(14, 12), awkward=(37, 31)),
    amplitudes=f64("n, n, m, m"),
    integrals=f64("m, m, m, m"),
    result=f64("n, n, m, m"),
)
def coupled_cluster(n: int, m: int, amplitudes: Array, integrals: Array, result: Array) -> None:
    for i in range(n):
        for j in range(n):
            for a in range(m):
                for b in range(m):
                    for c in range(m):
                        for d in range(m):
                            result[i, j, a, b] += amplitudes[i, j, c, d] * integrals[a, b, c, d]


@kernel(
    Sizes(large=(4000, 1000), cache=(100, 200), awkward=(1021, 1024)),
    lower=f64("systems, n", -0.4, 0.4),
    upper=f64("systems, n", -0.4, 0.4),
    right=f64("systems, n"),
    scratch=f64("n"),
)
def tridiagonal(
    systems: int, n: int, lower: Array, upper: Array, right: Array, scratch: Array
) -> None:
    for s in range(systems):
        scratch[0] = upper[s, 0]
        for i in range(1, n):
            pivot = 1.0 - lower[s, i] * scratch[i - 1]
            scratch[i] = upper[s, i] / pivot
            right[s, i] = (right[s, i] - lower[s, i] * right[s, i - 1]) / pivot
        for i in range(n - 2, -1, -1):
            right[s, i] -= scratch[i] * right[s, i + 1]


@kernel(
    Sizes(large=(2000000, 12), cache=(40000, 12), awkward=(100003, 127)),
    x=f64("n"),
    coefficients=f64("degree"),
    y=f64("n"),
)
def chebyshev(n: int, degree: int, x: Array, coefficients: Array, y: Array) -> None:
    for i in range(n):
        near = 0.0
        far = 0.0
        for k in range(degree):
            following = 2.0 * x[i] * near - far + coefficients[k]
            far = near
            near = following
        y[i] = near - x[i] * far


@kernel(
    Sizes(large=(3000, 4000), cache=(300, 400), awkward=(4096, 1024)),
    heights=f32("h, w"),
    table=f32("h, w"),
)
def summed_area(h: int, w: int, heights: Array, table: Array) -> None:
    for y in range(1, h):
        running = 0.0
        for x in range(w):
            running += heights[y, x]
            table[y, x] = table[y - 1, x] + running


@kernel(
    Sizes(large=(2000, 3000), cache=(200, 300), awkward=(20011, 251)),
    places=f32("n, 2"),
    sources=f32("m, 3"),
    field=f32("n"),
)
def kernel_density(n: int, m: int, places: Array, sources: Array, field: Array) -> None:
    for i in range(n):
        field[i] = 0.0
        for j in range(m):
            dx = places[i, 0] - sources[j, 0]
            dy = places[i, 1] - sources[j, 1]
            field[i] += sources[j, 2] * np.exp(-(dx * dx + dy * dy))


@kernel(
    Sizes(large=(100000,), cache=(600,), awkward=(65536,)),
    left=f64("n, 6, 6"),
    right=f64("n, 6, 6"),
    product=f64("n, 6, 6"),
)
def rigid_bodies(n: int, left: Array, right: Array, product: Array) -> None:
    for e in range(n):
        for i in range(6):
            for j in range(6):
                total = 0.0
                for k in range(6):
                    total += left[e, i, k] * right[e, k, j]
                product[e, i, j] = total
