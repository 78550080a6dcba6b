"""Textbook programs, each of which needs a transformation that the other suites do not."""

import numpy as np

from benchmarks.kernel import Array, Sizes, f32, f64, i32, kernel, u8


@kernel(
    Sizes(large=(2500, 3000), cache=(400, 600), awkward=(1021, 4096)),
    a=u8("m", 0, 4),
    b=u8("n", 0, 4),
    length=i32("m + 1, n + 1", 0, 1),
)
def common_subsequence(m: int, n: int, a: Array, b: Array, length: Array) -> None:
    for i in range(1, m + 1):
        for j in range(1, n + 1):
            if a[i - 1] == b[j - 1]:
                length[i, j] = length[i - 1, j - 1] + 1
            else:
                length[i, j] = max(length[i - 1, j], length[i, j - 1])


@kernel(
    Sizes(large=(600,), cache=(300,), awkward=(509,)),
    distance=f32("n, n", 1, 100),
    before=i32("n, n"),
)
def shortest_paths(n: int, distance: Array, before: Array) -> None:
    for k in range(n):
        for i in range(n):
            for j in range(n):
                if distance[i, k] + distance[k, j] < distance[i, j]:
                    distance[i, j] = distance[i, k] + distance[k, j]
                    before[i, j] = before[k, j]


@kernel(
    Sizes(large=(1080, 1920), cache=(400, 600), awkward=(10007, 127)),
    image=u8("h + 8, w + 8"),
    out=u8("h, w"),
)
def box_filter(h: int, w: int, image: Array, out: Array) -> None:
    for y in range(h):
        for x in range(w):
            total = np.int32(0)
            for dy in range(9):
                for dx in range(9):
                    total += np.int32(image[y + dy, x + dx])
            out[y, x] = np.uint8(total // 81)


@kernel(
    Sizes(large=(300, 400), cache=(100, 160), awkward=(1021, 61)),
    image=f32("h + 6, w + 6"),
    nearness=f32("7, 7", 0, 1),
    out=f32("h, w"),
)
def bilateral(h: int, w: int, image: Array, nearness: Array, out: Array) -> None:
    for y in range(h):
        for x in range(w):
            total = 0.0
            weights = 0.0
            for dy in range(7):
                for dx in range(7):
                    step = image[y + dy, x + dx] - image[y + 3, x + 3]
                    weight = nearness[dy, dx] * np.exp(-step * step)
                    total += weight * image[y + dy, x + dx]
                    weights += weight
            out[y, x] = total / weights


@kernel(
    Sizes(large=(32, 32, 48), cache=(16, 16, 32), awkward=(37, 13, 61)),
    image=f32("inputs, n, n"),
    weights=f32("inputs, outputs, 4, 4"),
    out=f32("outputs, 2 * n + 2, 2 * n + 2"),
)
def upsampling(inputs: int, outputs: int, n: int, image: Array, weights: Array, out: Array) -> None:
    for c in range(inputs):
        for o in range(outputs):
            for y in range(n):
                for x in range(n):
                    for dy in range(4):
                        for dx in range(4):
                            out[o, 2 * y + dy, 2 * x + dx] += image[c, y, x] * weights[c, o, dy, dx]


@kernel(
    Sizes(large=(20, 1000, 1000), cache=(20, 200, 300), awkward=(11, 2048, 509)),
    u=f64("h, w"),
    v=f64("h, w"),
)
def torus(steps: int, h: int, w: int, u: Array, v: Array) -> None:
    for _t in range(steps):
        for y in range(h):
            for x in range(w):
                across = u[y, (x + w - 1) % w] + u[y, (x + 1) % w]
                v[y, x] = 0.25 * (u[(y + h - 1) % h, x] + u[(y + 1) % h, x] + across)
        for y in range(h):
            for x in range(w):
                u[y, x] = v[y, x]


@kernel(
    Sizes(large=(20, 1000), cache=(20, 250), awkward=(11, 1021)),
    u=f64("n, n"),
    source=f64("n, n"),
)
def red_black(sweeps: int, n: int, u: Array, source: Array) -> None:
    for _t in range(sweeps):
        for colour in range(2):
            for i in range(1, n - 1):
                for j in range(1, n - 1):
                    if (i + j) % 2 == colour:
                        around = u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1]
                        u[i, j] = 0.25 * (around - source[i, j])


@kernel(
    Sizes(large=(2000000,), cache=(200000,), awkward=(1000003,)),
    shocks=f32("n"),
    price=f32("1"),
)
def monte_carlo(n: int, shocks: Array, price: Array) -> None:
    total = 0.0
    for i in range(n):
        total += max(np.exp(0.1 + 0.3 * shocks[i]) - 1.0, 0.0)
    price[0] = total
