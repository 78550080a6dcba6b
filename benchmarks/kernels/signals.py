"""Image and signal processing."""

import numpy as np

from benchmarks.kernel import Array, Sizes, f32, i32, kernel, u8


@kernel(
    Sizes(large=(1536, 2560), cache=(160, 200), awkward=(2048, 1024)),
    image=f32("h, w", 0, 1),
    gx=f32("h, w"),
    gy=f32("h, w"),
    xx=f32("h, w"),
    xy=f32("h, w"),
    yy=f32("h, w"),
    response=f32("h, w"),
)
def harris(
    h: int,
    w: int,
    image: Array,
    gx: Array,
    gy: Array,
    xx: Array,
    xy: Array,
    yy: Array,
    response: Array,
) -> None:
    for y in range(1, h - 1):
        for x in range(1, w - 1):
            gx[y, x] = 0.125 * (
                (image[y - 1, x + 1] - image[y - 1, x - 1])
                + 2.0 * (image[y, x + 1] - image[y, x - 1])
                + (image[y + 1, x + 1] - image[y + 1, x - 1])
            )
            gy[y, x] = 0.125 * (
                (image[y + 1, x - 1] - image[y - 1, x - 1])
                + 2.0 * (image[y + 1, x] - image[y - 1, x])
                + (image[y + 1, x + 1] - image[y - 1, x + 1])
            )
    for y in range(1, h - 1):
        for x in range(1, w - 1):
            xx[y, x] = gx[y, x] * gx[y, x]
            xy[y, x] = gx[y, x] * gy[y, x]
            yy[y, x] = gy[y, x] * gy[y, x]
    for y in range(2, h - 2):
        for x in range(2, w - 2):
            sxx = 0.0
            sxy = 0.0
            syy = 0.0
            for dy in range(-1, 2):
                for dx in range(-1, 2):
                    sxx += xx[y + dy, x + dx]
                    sxy += xy[y + dy, x + dx]
                    syy += yy[y + dy, x + dx]
            response[y, x] = sxx * syy - sxy * sxy - 0.04 * (sxx + syy) * (sxx + syy)


@kernel(
    Sizes(large=(2160, 3840, 4), cache=(300, 400, 4), awkward=(1021, 2039, 6)),
    image=u8("h, w"),
    weights=i32("2 * radius + 1", 1, 28),
    rows=i32("h, w"),
    out=u8("h, w"),
)
def separable_blur(
    h: int, w: int, radius: int, image: Array, weights: Array, rows: Array, out: Array
) -> None:
    for y in range(h):
        for x in range(w):
            total = 0
            for k in range(2 * radius + 1):
                source = x + k - radius
                if 0 <= source < w:
                    total += weights[k] * np.int32(image[y, source])
            rows[y, x] = total
    for y in range(h):
        for x in range(w):
            total = 0
            for k in range(2 * radius + 1):
                line = y + k - radius
                if 0 <= line < h:
                    total += weights[k] * rows[line, x]
            out[y, x] = np.uint8(min(total >> 16, 255))


@kernel(
    Sizes(large=(2000000, 128), cache=(100000, 64), awkward=(1 << 22, 17)),
    x=f32("n + taps - 1"),
    response=f32("taps"),
    y=f32("n"),
)
def fir(n: int, taps: int, x: Array, response: Array, y: Array) -> None:
    for i in range(n):
        total = 0.0
        for k in range(taps):
            total += response[k] * x[i + taps - 1 - k]
        y[i] = total


@kernel(
    Sizes(large=(720, 1280, 20), cache=(240, 320, 12), awkward=(509, 1021, 13)),
    image=u8("h, w"),
    patch=u8("size, size"),
    cost=i32("h - size + 1, w - size + 1"),
)
def template_match(h: int, w: int, size: int, image: Array, patch: Array, cost: Array) -> None:
    for y in range(h - size + 1):
        for x in range(w - size + 1):
            cost[y, x] = 0
            for i in range(size):
                for j in range(size):
                    cost[y, x] += abs(np.int32(image[y + i, x + j]) - np.int32(patch[i, j]))
