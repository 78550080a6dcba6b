"""Dynamic programming."""

import numpy as np

from benchmarks.kernel import Array, Sizes, f32, i32, kernel, round_coarsely, u8


@kernel(
    Sizes(large=(4000, 5000), cache=(450, 550), awkward=(100003, 127)),
    a=u8("m", 0, 4),
    b=u8("n", 0, 4),
    cost=i32("m + 1, n + 1"),
)
def edit_distance(m: int, n: int, a: Array, b: Array, cost: Array) -> None:
    for i in range(m + 1):
        cost[i, 0] = i
    for j in range(n + 1):
        cost[0, j] = j
    for i in range(1, m + 1):
        for j in range(1, n + 1):
            change = np.int32(a[i - 1] != b[j - 1])
            cost[i, j] = min(cost[i - 1, j] + 1, cost[i, j - 1] + 1, cost[i - 1, j - 1] + change)


@kernel(
    Sizes(large=(1000, 400), cache=(300, 128), awkward=(10007, 61)),
    transition=f32("states, states", -8, 0).prepared(round_coarsely),
    emission=f32("steps, states", -8, 0).prepared(round_coarsely),
    score=f32("steps, states"),
    origin=i32("steps, states"),
)
def viterbi(
    steps: int,
    states: int,
    transition: Array,
    emission: Array,
    score: Array,
    origin: Array,
) -> None:
    for s in range(states):
        score[0, s] = emission[0, s]
    for t in range(1, steps):
        for s in range(states):
            best = -1e30
            where = np.int32(0)
            for p in range(states):
                candidate = score[t - 1, p] + transition[p, s]
                if candidate > best:
                    best = candidate
                    where = np.int32(p)
            score[t, s] = best + emission[t, s]
            origin[t, s] = where


@kernel(
    Sizes(large=(1200,), cache=(400,), awkward=(1024,)),
    extents=i32("n + 1", 2, 60),
    cost=i32("n, n"),
)
def matrix_chain(n: int, extents: Array, cost: Array) -> None:
    for i in range(n):
        cost[i, i] = 0
    for length in range(1, n):
        for i in range(n - length):
            last = i + length
            cost[i, last] = 2000000000
            for k in range(i, last):
                split = (
                    cost[i, k] + cost[k + 1, last] + extents[i] * extents[k + 1] * extents[last + 1]
                )
                if split < cost[i, last]:
                    cost[i, last] = split
