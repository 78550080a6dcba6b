"""PolyBench's products of matrices and vectors."""

import numpy as np

from benchmarks.kernel import Array, Sizes, Traits, f64, kernel

ALPHA = np.float64(1.5)
BETA = np.float64(1.2)


@kernel(
    Sizes(large=(1000, 1100, 1200), cache=(180, 190, 200), awkward=(1024, 1024, 1024)),
    alpha=ALPHA,
    beta=BETA,
    c=f64("ni, nj"),
    a=f64("ni, nk"),
    b=f64("nk, nj"),
)
def gemm(
    ni: int, nj: int, nk: int, alpha: float, beta: float, c: Array, a: Array, b: Array
) -> None:
    for i in range(ni):
        for j in range(nj):
            c[i, j] *= beta
        for k in range(nk):
            for j in range(nj):
                c[i, j] += alpha * a[i, k] * b[k, j]


@kernel(
    Sizes(large=(2000,), cache=(340,), awkward=(2048,)),
    alpha=ALPHA,
    beta=BETA,
    a=f64("n, n"),
    u1=f64("n"),
    v1=f64("n"),
    u2=f64("n"),
    v2=f64("n"),
    w=f64("n"),
    x=f64("n"),
    y=f64("n"),
    z=f64("n"),
)
def gemver(
    n: int,
    alpha: float,
    beta: float,
    a: Array,
    u1: Array,
    v1: Array,
    u2: Array,
    v2: Array,
    w: Array,
    x: Array,
    y: Array,
    z: Array,
) -> None:
    for i in range(n):
        for j in range(n):
            a[i, j] = a[i, j] + u1[i] * v1[j] + u2[i] * v2[j]
    for i in range(n):
        for j in range(n):
            x[i] += beta * a[j, i] * y[j]
    for i in range(n):
        x[i] += z[i]
    for i in range(n):
        for j in range(n):
            w[i] += alpha * a[i, j] * x[j]


@kernel(
    Sizes(large=(1300,), cache=(250,), awkward=(1297,)),
    alpha=ALPHA,
    beta=BETA,
    a=f64("n, n"),
    b=f64("n, n"),
    tmp=f64("n"),
    x=f64("n"),
    y=f64("n"),
)
def gesummv(
    n: int,
    alpha: float,
    beta: float,
    a: Array,
    b: Array,
    tmp: Array,
    x: Array,
    y: Array,
) -> None:
    for i in range(n):
        tmp[i] = 0.0
        y[i] = 0.0
        for j in range(n):
            tmp[i] = a[i, j] * x[j] + tmp[i]
            y[i] = b[i, j] * x[j] + y[i]
        y[i] = alpha * tmp[i] + beta * y[i]


@kernel(
    Sizes(large=(1000, 1200), cache=(180, 210), awkward=(997, 509)),
    alpha=ALPHA,
    beta=BETA,
    c=f64("m, n"),
    a=f64("m, m"),
    b=f64("m, n"),
)
def symm(m: int, n: int, alpha: float, beta: float, c: Array, a: Array, b: Array) -> None:
    for i in range(m):
        for j in range(n):
            below = 0.0
            for k in range(i):
                c[k, j] += alpha * b[i, j] * a[i, k]
                below += b[k, j] * a[i, k]
            c[i, j] = beta * c[i, j] + alpha * b[i, j] * a[i, i] + alpha * below


@kernel(
    Sizes(large=(1200, 1000), cache=(210, 180), awkward=(512, 2048)),
    alpha=ALPHA,
    beta=BETA,
    c=f64("n, n"),
    a=f64("n, m"),
    b=f64("n, m"),
)
def syr2k(n: int, m: int, alpha: float, beta: float, c: Array, a: Array, b: Array) -> None:
    for i in range(n):
        for j in range(i + 1):
            c[i, j] *= beta
        for k in range(m):
            for j in range(i + 1):
                c[i, j] += a[j, k] * alpha * b[i, k] + b[j, k] * alpha * a[i, k]


@kernel(
    Sizes(large=(1200, 1000), cache=(240, 200), awkward=(2003, 37)),
    alpha=ALPHA,
    beta=BETA,
    c=f64("n, n"),
    a=f64("n, m"),
)
def syrk(n: int, m: int, alpha: float, beta: float, c: Array, a: Array) -> None:
    for i in range(n):
        for j in range(i + 1):
            c[i, j] *= beta
        for k in range(m):
            for j in range(i + 1):
                c[i, j] += alpha * a[i, k] * a[j, k]


@kernel(
    Sizes(large=(1000, 1200), cache=(200, 240), awkward=(2039, 43)),
    alpha=ALPHA,
    a=f64("m, m"),
    b=f64("m, n"),
)
def trmm(m: int, n: int, alpha: float, a: Array, b: Array) -> None:
    for i in range(m):
        for j in range(n):
            for k in range(i + 1, m):
                b[i, j] += a[k, i] * b[k, j]
            b[i, j] = alpha * b[i, j]


@kernel(
    Sizes(
        large=(800, 900, 1100, 1200),
        cache=(130, 140, 150, 160),
        awkward=(20011, 31, 127, 61),
    ),
    Traits(name="2mm"),
    alpha=ALPHA,
    beta=BETA,
    tmp=f64("ni, nj"),
    a=f64("ni, nk"),
    b=f64("nk, nj"),
    c=f64("nj, nl"),
    d=f64("ni, nl"),
)
def two_products(
    ni: int,
    nj: int,
    nk: int,
    nl: int,
    alpha: float,
    beta: float,
    tmp: Array,
    a: Array,
    b: Array,
    c: Array,
    d: Array,
) -> None:
    for i in range(ni):
        for j in range(nj):
            tmp[i, j] = 0.0
            for k in range(nk):
                tmp[i, j] += alpha * a[i, k] * b[k, j]
    for i in range(ni):
        for j in range(nl):
            d[i, j] *= beta
            for k in range(nj):
                d[i, j] += tmp[i, k] * c[k, j]


@kernel(
    Sizes(
        large=(800, 900, 1000, 1100, 1200),
        cache=(110, 120, 130, 140, 150),
        awkward=(499, 503, 509, 521, 523),
    ),
    Traits(name="3mm"),
    e=f64("ni, nj"),
    a=f64("ni, nk"),
    b=f64("nk, nj"),
    f=f64("nj, nl"),
    c=f64("nj, nm"),
    d=f64("nm, nl"),
    g=f64("ni, nl"),
)
def three_products(
    ni: int,
    nj: int,
    nk: int,
    nl: int,
    nm: int,
    e: Array,
    a: Array,
    b: Array,
    f: Array,
    c: Array,
    d: Array,
    g: Array,
) -> None:
    for i in range(ni):
        for j in range(nj):
            e[i, j] = 0.0
            for k in range(nk):
                e[i, j] += a[i, k] * b[k, j]
    for i in range(nj):
        for j in range(nl):
            f[i, j] = 0.0
            for k in range(nm):
                f[i, j] += c[i, k] * d[k, j]
    for i in range(ni):
        for j in range(nl):
            g[i, j] = 0.0
            for k in range(nj):
                g[i, j] += e[i, k] * f[k, j]


@kernel(
    Sizes(large=(1900, 2100), cache=(330, 350), awkward=(100003, 37)),
    a=f64("m, n"),
    x=f64("n"),
    y=f64("n"),
    tmp=f64("m"),
)
def atax(m: int, n: int, a: Array, x: Array, y: Array, tmp: Array) -> None:
    for i in range(n):
        y[i] = 0.0
    for i in range(m):
        tmp[i] = 0.0
        for j in range(n):
            tmp[i] += a[i, j] * x[j]
        for j in range(n):
            y[j] += a[i, j] * tmp[i]


@kernel(
    Sizes(large=(1900, 2100), cache=(330, 350), awkward=(2048, 2048)),
    a=f64("n, m"),
    s=f64("m"),
    q=f64("n"),
    p=f64("m"),
    r=f64("n"),
)
def bicg(m: int, n: int, a: Array, s: Array, q: Array, p: Array, r: Array) -> None:
    for i in range(m):
        s[i] = 0.0
    for i in range(n):
        q[i] = 0.0
        for j in range(m):
            s[j] += r[i] * a[i, j]
            q[i] += a[i, j] * p[j]


@kernel(
    Sizes(large=(150, 140, 160), cache=(45, 40, 60), awkward=(127, 131, 128)),
    a=f64("nr, nq, ns"),
    c4=f64("ns, ns"),
    total=f64("ns"),
)
def doitgen(nr: int, nq: int, ns: int, a: Array, c4: Array, total: Array) -> None:
    for r in range(nr):
        for q in range(nq):
            for p in range(ns):
                total[p] = 0.0
                for s in range(ns):
                    total[p] += a[r, q, s] * c4[s, p]
            for p in range(ns):
                a[r, q, p] = total[p]


@kernel(
    Sizes(large=(2000,), cache=(340,), awkward=(2003,)),
    x1=f64("n"),
    x2=f64("n"),
    u=f64("n"),
    v=f64("n"),
    a=f64("n, n"),
)
def mvt(n: int, x1: Array, x2: Array, u: Array, v: Array, a: Array) -> None:
    for i in range(n):
        for j in range(n):
            x1[i] += a[i, j] * u[j]
    for i in range(n):
        for j in range(n):
            x2[i] += a[j, i] * v[j]
