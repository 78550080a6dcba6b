"""PolyBench's statistics, its recursive filter and its dynamic programs."""

import numpy as np

from benchmarks.kernel import Array, Sizes, Traits, f32, f64, i8, i32, kernel


@kernel(
    Sizes(large=(1200, 1400), cache=(220, 240), awkward=(61, 50021)),
    data=f64("n, m"),
    corr=f64("m, m"),
    mean=f64("m"),
    stddev=f64("m"),
)
def correlation(m: int, n: int, data: Array, corr: Array, mean: Array, stddev: Array) -> None:
    count = np.float64(n)
    for j in range(m):
        mean[j] = 0.0
        for i in range(n):
            mean[j] += data[i, j]
        mean[j] /= count
    for j in range(m):
        stddev[j] = 0.0
        for i in range(n):
            stddev[j] += (data[i, j] - mean[j]) * (data[i, j] - mean[j])
        stddev[j] /= count
        stddev[j] = np.sqrt(stddev[j])
        stddev[j] = 1.0 if stddev[j] <= 0.1 else stddev[j]
    for i in range(n):
        for j in range(m):
            data[i, j] -= mean[j]
            data[i, j] /= np.sqrt(count) * stddev[j]
    for i in range(m - 1):
        corr[i, i] = 1.0
        for j in range(i + 1, m):
            corr[i, j] = 0.0
            for k in range(n):
                corr[i, j] += data[k, i] * data[k, j]
            corr[j, i] = corr[i, j]
    corr[m - 1, m - 1] = 1.0


@kernel(
    Sizes(large=(1200, 1400), cache=(220, 240), awkward=(512, 1024)),
    data=f64("n, m"),
    cov=f64("m, m"),
    mean=f64("m"),
)
def covariance(m: int, n: int, data: Array, cov: Array, mean: Array) -> None:
    count = np.float64(n)
    for j in range(m):
        mean[j] = 0.0
        for i in range(n):
            mean[j] += data[i, j]
        mean[j] /= count
    for i in range(n):
        for j in range(m):
            data[i, j] -= mean[j]
    for i in range(m):
        for j in range(i, m):
            cov[i, j] = 0.0
            for k in range(n):
                cov[i, j] += data[k, i] * data[k, j]
            cov[i, j] /= count - 1.0
            cov[j, i] = cov[i, j]


@kernel(
    Sizes(large=(4096, 2160), cache=(280, 200), awkward=(2039, 1021)),
    alpha=np.float32(0.25),
    image=f32("w, h", 0, 1),
    out=f32("w, h"),
    causal=f32("w, h"),
    anticausal=f32("w, h"),
)
def deriche(
    w: int,
    h: int,
    alpha: float,
    image: Array,
    out: Array,
    causal: Array,
    anticausal: Array,
) -> None:
    decay = np.exp(-alpha)
    a1 = (1.0 - decay) * (1.0 - decay) / (1.0 + 2.0 * alpha * decay - np.exp(2.0 * alpha))
    a2 = a1 * decay * (alpha - 1.0)
    a3 = a1 * decay * (alpha + 1.0)
    a4 = -a1 * np.exp(-2.0 * alpha)
    b1 = 2.0**-alpha
    b2 = -np.exp(-2.0 * alpha)
    gain = np.float32(1.0)
    for i in range(w):
        out1 = 0.0
        out2 = 0.0
        in1 = 0.0
        for j in range(h):
            causal[i, j] = a1 * image[i, j] + a2 * in1 + b1 * out1 + b2 * out2
            in1 = image[i, j]
            out2 = out1
            out1 = causal[i, j]
    for i in range(w):
        back1 = 0.0
        back2 = 0.0
        next1 = 0.0
        next2 = 0.0
        for j in range(h - 1, -1, -1):
            anticausal[i, j] = a3 * next1 + a4 * next2 + b1 * back1 + b2 * back2
            next2 = next1
            next1 = image[i, j]
            back2 = back1
            back1 = anticausal[i, j]
    for i in range(w):
        for j in range(h):
            out[i, j] = gain * (causal[i, j] + anticausal[i, j])
    for j in range(h):
        above = 0.0
        out1 = 0.0
        out2 = 0.0
        for i in range(w):
            causal[i, j] = a1 * out[i, j] + a2 * above + b1 * out1 + b2 * out2
            above = out[i, j]
            out2 = out1
            out1 = causal[i, j]
    for j in range(h):
        below1 = 0.0
        below2 = 0.0
        back1 = 0.0
        back2 = 0.0
        for i in range(w - 1, -1, -1):
            anticausal[i, j] = a3 * below1 + a4 * below2 + b1 * back1 + b2 * back2
            below2 = below1
            below1 = out[i, j]
            back2 = back1
            back1 = anticausal[i, j]
    for i in range(w):
        for j in range(h):
            out[i, j] = gain * (causal[i, j] + anticausal[i, j])


@kernel(Sizes(large=(2800,), cache=(480,), awkward=(1024,)), path=i32("n, n", 1, 100000))
def floyd_warshall(n: int, path: Array) -> None:
    for k in range(n):
        for i in range(n):
            for j in range(n):
                path[i, j] = (
                    path[i, j] if path[i, j] < path[i, k] + path[k, j] else path[i, k] + path[k, j]
                )


@kernel(
    Sizes(large=(2500,), cache=(480,), awkward=(1499,)),
    Traits(touched=0.5),
    seq=i8("n", 0, 4),
    table=i32("n, n", 0, 1),
)
def nussinov(n: int, seq: Array, table: Array) -> None:
    for i in range(n - 1, -1, -1):
        for j in range(i + 1, n):
            if j - 1 >= 0:
                table[i, j] = max(table[i, j], table[i, j - 1])
            if i + 1 < n:
                table[i, j] = max(table[i, j], table[i + 1, j])
            if j - 1 >= 0 and i + 1 < n:
                if i < j - 1:
                    table[i, j] = max(
                        table[i, j],
                        table[i + 1, j - 1] + np.int32(np.int32(seq[i]) + seq[j] == 3),
                    )
                else:
                    table[i, j] = max(table[i, j], table[i + 1, j - 1])
            for k in range(i + 1, j):
                table[i, j] = max(table[i, j], table[i, k] + table[k + 1, j])
