"""Kernels that the optimiser is not tuned on. Do not read them if you tune it."""

import numpy as np

from benchmarks.kernel import Array, Sizes, f32, f64, i16, i32, kernel, u8


@kernel(
    Sizes(large=(4, 56, 96, 128), cache=(1, 24, 48, 64), awkward=(3, 29, 67, 37)),
    image=f32("batch, 2 * size + 1, 2 * size + 1, channels"),
    spatial=f32("3, 3, channels"),
    mixing=f32("outputs, channels"),
    hidden=f32("batch, size, size, channels"),
    out=f32("batch, size, size, outputs"),
)
def mobile_block(
    batch: int,
    size: int,
    channels: int,
    outputs: int,
    image: Array,
    spatial: Array,
    mixing: Array,
    hidden: Array,
    out: Array,
) -> None:
    for b in range(batch):
        for y in range(size):
            for x in range(size):
                for c in range(channels):
                    total = 0.0
                    for i in range(3):
                        for j in range(3):
                            total += image[b, 2 * y + i, 2 * x + j, c] * spatial[i, j, c]
                    hidden[b, y, x, c] = min(max(total, 0.0), 6.0)
    for b in range(batch):
        for y in range(size):
            for x in range(size):
                for o in range(outputs):
                    total = 0.0
                    for c in range(channels):
                        total += hidden[b, y, x, c] * mixing[o, c]
                    out[b, y, x, o] = total


@kernel(
    Sizes(large=(10, 4000, 300, 10), cache=(10, 600, 120, 10), awkward=(7, 8191, 64, 17)),
    rate=np.float64(1e-5),
    x=f64("n, d"),
    target=f64("n, k"),
    weights=f64("d, k"),
    error=f64("n, k"),
)
def gradient_descent(
    epochs: int,
    n: int,
    d: int,
    k: int,
    rate: float,
    x: Array,
    target: Array,
    weights: Array,
    error: Array,
) -> None:
    for _epoch in range(epochs):
        for i in range(n):
            for c in range(k):
                prediction = 0.0
                for j in range(d):
                    prediction += x[i, j] * weights[j, c]
                error[i, c] = prediction - target[i, c]
        for j in range(d):
            for c in range(k):
                gradient = 0.0
                for i in range(n):
                    gradient += x[i, j] * error[i, c]
                weights[j, c] -= rate * (gradient + 0.1 * weights[j, c])


@kernel(
    Sizes(large=(1080, 1920, 3), cache=(400, 600, 3), awkward=(1024, 1024, 5)),
    image=u8("h, w"),
    eroded=u8("h, w"),
    out=u8("h, w"),
)
def opening(h: int, w: int, radius: int, image: Array, eroded: Array, out: Array) -> None:
    for y in range(radius, h - radius):
        for x in range(radius, w - radius):
            darkest = image[y, x]
            for i in range(-radius, radius + 1):
                for j in range(-radius, radius + 1):
                    darkest = min(darkest, image[y + i, x + j])
            eroded[y, x] = darkest
    for y in range(radius, h - radius):
        for x in range(radius, w - radius):
            brightest = eroded[y, x]
            for i in range(-radius, radius + 1):
                for j in range(-radius, radius + 1):
                    brightest = max(brightest, eroded[y + i, x + j])
            out[y, x] = brightest


@kernel(
    Sizes(large=(64, 4, 96000), cache=(32, 4, 6000), awkward=(37, 3, 65536)),
    audio=f32("channels, n"),
    forward=f32("sections, 3", 0.2, 0.6),
    feedback=f32("sections, 2", -0.4, 0.4),
)
def equaliser(
    channels: int, sections: int, n: int, audio: Array, forward: Array, feedback: Array
) -> None:
    for c in range(channels):
        for s in range(sections):
            first = 0.0
            second = 0.0
            for i in range(n):
                sample = audio[c, i]
                filtered = forward[s, 0] * sample + first
                first = forward[s, 1] * sample - feedback[s, 0] * filtered + second
                second = forward[s, 2] * sample - feedback[s, 1] * filtered
                audio[c, i] = filtered


@kernel(
    Sizes(large=(100, 1000, 1200), cache=(100, 160, 180), awkward=(53, 1021, 509)),
    u=f64("h, w", 0.5, 1),
    v=f64("h, w", 0, 0.3),
    du=f64("h, w"),
    dv=f64("h, w"),
)
def gray_scott(steps: int, h: int, w: int, u: Array, v: Array, du: Array, dv: Array) -> None:
    for _t in range(steps):
        for y in range(1, h - 1):
            for x in range(1, w - 1):
                lu = u[y - 1, x] + u[y + 1, x] + u[y, x - 1] + u[y, x + 1] - 4.0 * u[y, x]
                lv = v[y - 1, x] + v[y + 1, x] + v[y, x - 1] + v[y, x + 1] - 4.0 * v[y, x]
                reaction = u[y, x] * v[y, x] * v[y, x]
                du[y, x] = 0.16 * lu - reaction + 0.035 * (1.0 - u[y, x])
                dv[y, x] = 0.08 * lv + reaction - 0.1 * v[y, x]
        for y in range(1, h - 1):
            for x in range(1, w - 1):
                u[y, x] += du[y, x]
                v[y, x] += dv[y, x]


@kernel(
    Sizes(large=(6000,), cache=(1000,), awkward=(4096,)),
    x=f32("n", 0, 30),
    y=f32("n", 0, 30),
    z=f32("n", 0, 30),
    energy=f32("n"),
)
def lennard_jones(n: int, x: Array, y: Array, z: Array, energy: Array) -> None:
    for i in range(n):
        energy[i] = 0.0
        for j in range(n):
            if i != j:
                dx = x[i] - x[j]
                dy = y[i] - y[j]
                dz = z[i] - z[j]
                inverse = 1.0 / (dx * dx + dy * dy + dz * dz + 0.5)
                sixth = inverse * inverse * inverse
                energy[i] += 2.0 * sixth * (sixth - 1.0)


@kernel(
    Sizes(large=(2500, 3000), cache=(260, 300), awkward=(2047, 1023)),
    a=i16("m", 0, 4),
    b=i16("n", 0, 4),
    best=i32("m + 1, n + 1", 0, 1),
    across=i32("m + 1, n + 1", 0, 1),
    down=i32("m + 1, n + 1", 0, 1),
)
def local_alignment(
    m: int, n: int, a: Array, b: Array, best: Array, across: Array, down: Array
) -> None:
    for i in range(1, m + 1):
        for j in range(1, n + 1):
            across[i, j] = max(across[i, j - 1] - 1, best[i, j - 1] - 4)
            down[i, j] = max(down[i - 1, j] - 1, best[i - 1, j] - 4)
            aligned = best[i - 1, j - 1] + (3 if a[i - 1] == b[j - 1] else -2)
            best[i, j] = max(aligned, across[i, j], down[i, j], 0)


@kernel(
    Sizes(large=(2000, 2500, 12), cache=(300, 350, 12), awkward=(20011, 127, 7)),
    a=f64("m, d"),
    b=f64("n, d"),
    cost=f64("m + 1, n + 1"),
)
def time_warping(m: int, n: int, d: int, a: Array, b: Array, cost: Array) -> None:
    for i in range(1, m + 1):
        for j in range(1, n + 1):
            distance = 0.0
            for k in range(d):
                distance += abs(a[i - 1, k] - b[j - 1, k])
            cost[i, j] = distance + min(cost[i - 1, j], cost[i, j - 1], cost[i - 1, j - 1])
