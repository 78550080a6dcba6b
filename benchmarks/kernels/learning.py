"""Machine learning."""

import numpy as np

from benchmarks.kernel import Array, Sizes, f32, f64, i8, i32, kernel, round_coarsely


@kernel(
    Sizes(large=(4, 64, 64, 56), cache=(1, 32, 32, 28), awkward=(3, 37, 53, 29)),
    image=f32("batch, inputs, size + 2, size + 2"),
    weights=f32("outputs, inputs, 3, 3"),
    bias=f32("outputs"),
    out=f32("batch, outputs, size, size"),
)
def conv_relu(
    batch: int,
    inputs: int,
    outputs: int,
    size: int,
    image: Array,
    weights: Array,
    bias: Array,
    out: Array,
) -> None:
    for b in range(batch):
        for o in range(outputs):
            for y in range(size):
                for x in range(size):
                    total = bias[o]
                    for c in range(inputs):
                        for dy in range(3):
                            for dx in range(3):
                                total += image[b, c, y + dy, x + dx] * weights[o, c, dy, dx]
                    out[b, o, y, x] = max(total, 0.0)


@kernel(
    Sizes(large=(8, 768, 64), cache=(2, 192, 64), awkward=(3, 1021, 37)),
    scale=np.float32(0.125),
    q=f32("heads, n, d"),
    k=f32("heads, n, d"),
    v=f32("heads, n, d"),
    scores=f32("n, n"),
    out=f32("heads, n, d"),
)
def attention(
    heads: int,
    n: int,
    d: int,
    scale: float,
    q: Array,
    k: Array,
    v: Array,
    scores: Array,
    out: Array,
) -> None:
    for h in range(heads):
        for i in range(n):
            for j in range(n):
                dot = 0.0
                for c in range(d):
                    dot += q[h, i, c] * k[h, j, c]
                scores[i, j] = dot * scale
        for i in range(n):
            largest = scores[i, 0]
            for j in range(1, n):
                largest = max(largest, scores[i, j])
            total = 0.0
            for j in range(n):
                scores[i, j] = np.exp(scores[i, j] - largest)
                total += scores[i, j]
            for j in range(n):
                scores[i, j] /= total
        for i in range(n):
            for c in range(d):
                out[h, i, c] = 0.0
                for j in range(n):
                    out[h, i, c] += scores[i, j] * v[h, j, c]


@kernel(
    Sizes(large=(8192, 768), cache=(160, 768), awkward=(200003, 31)),
    x=f32("rows, d"),
    gain=f32("d"),
    bias=f32("d"),
    out=f32("rows, d"),
)
def layer_norm(rows: int, d: int, x: Array, gain: Array, bias: Array, out: Array) -> None:
    for i in range(rows):
        mean = 0.0
        for j in range(d):
            mean += x[i, j]
        mean /= d
        variance = 0.0
        for j in range(d):
            variance += (x[i, j] - mean) * (x[i, j] - mean)
        scale = 1.0 / np.sqrt(variance / d + 1e-5)
        for j in range(d):
            out[i, j] = (x[i, j] - mean) * scale * gain[j] + bias[j]


@kernel(
    Sizes(large=(512, 1024, 1536), cache=(128, 384, 512), awkward=(7, 4099, 4093)),
    x=i8("batch, inputs"),
    weights=i8("outputs, inputs"),
    bias=i32("outputs"),
    out=i8("batch, outputs"),
)
def quantised_dense(
    batch: int,
    outputs: int,
    inputs: int,
    x: Array,
    weights: Array,
    bias: Array,
    out: Array,
) -> None:
    for b in range(batch):
        for o in range(outputs):
            total = bias[o]
            for i in range(inputs):
                total += np.int32(x[b, i]) * np.int32(weights[o, i])
            out[b, o] = np.int8(min(max(total >> 12, -128), 127))


@kernel(
    Sizes(large=(50000, 100, 40), cache=(2500, 32, 40), awkward=(500009, 17, 3)),
    points=f64("n, d").prepared(round_coarsely),
    centres=f64("k, d").prepared(round_coarsely),
    labels=i32("n"),
)
def nearest_centre(n: int, k: int, d: int, points: Array, centres: Array, labels: Array) -> None:
    for i in range(n):
        least = 1e300
        for c in range(k):
            distance = 0.0
            for j in range(d):
                difference = points[i, j] - centres[c, j]
                distance += difference * difference
            if distance < least:
                least = distance
                labels[i] = c
