"""Subscripts, views, broadcasting, overlap and allocation."""

import itertools
import resource

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polymlir
from python_oracle import agree, define, numbers

ends = st.integers(-9, 9)
steps = st.sampled_from([-3, -2, -1, 1, 2, 3])


@polymlir.jit
def slide(a, b, i, j, k, p, q, r):
    a[i:j:k] += 2 * b[p:q:r]
    a[i:j] = b[p:q]


@given(ends, ends, steps, ends, steps, st.booleans(), st.data())
def test_slices_with_run_time_bounds(i, j, k, p, r, is_shared, data):
    a = numbers(7)
    fitting = [q for q in range(-9, 10) if len(a[p:q:r]) in (1, len(a[i:j:k]))]
    q = data.draw(st.sampled_from(fitting) if fitting else ends)
    agree(slide, a, a if is_shared else numbers(7, seed=1), i, j, k, p, q, r)


@polymlir.jit
def copy_within(a, i, k, p, r, n):
    a[i::k][:n] = a[p::r][:n]


@pytest.mark.parametrize("dtype", [np.int8, np.float32, np.complex128])
def test_a_vector_is_copied_onto_itself_in_numpys_order(dtype):
    a, strides = np.arange(40).astype(dtype), (-3, -2, -1, 1, 2, 3)
    for i, k, p, r in itertools.product((18, 20, 21, 26), strides, (17, 20, 22), strides):
        agree(copy_within, a, i, k, p, r, 5)


VIEWS = {
    "whole": lambda a: a,
    "transposed": lambda a: a.T,
    "reversed": lambda a: a[::-1, ::-1],
    "inner": lambda a: a[1:, 1:],
    "outer": lambda a: a[:-1, :-1],
    "row": lambda a: a[2:3],
}


@polymlir.jit
def loops_and_slices(a, b):
    for i in range(1, a.shape[0]):
        for j in range(a.shape[1] - 1):
            a[i, j] = b[i - 1, j + 1] - 0.5 * a[i, j]
    a[1:, :] += b[:-1, :] * a[:-1, :]
    a -= b


@given(st.sampled_from(list(VIEWS)), st.sampled_from(list(VIEWS)), st.booleans())
def test_views_that_may_share_memory(first, second, is_shared):
    a = numbers(19, 19)
    b = a if is_shared else numbers(19, 19, seed=1)
    agree(loops_and_slices, VIEWS[first](a), VIEWS[second](b))


@pytest.mark.parametrize(
    "body",
    [
        "a[1:] = a[:-1]; a[:, :-1] += a[:, 1:]; a[:] = a[::-1, ::-1]",
        "a[:3, :3] = a[:3, :3].T; a[0] = a[1] * a[0, 0]; a[..., -1] = 2",
        "a -= a[0]; a *= a[:, :1]; a[2][1:] = v[1:]",
        "return a + v, v[:, None] * v, -v, a.T[::2], a[None, 1, ..., None], a[1:1]",
        "return a * np.float32(2), a.astype(np.float32) * 0.1, (a > 0) & (v < 0), a ** 2, 1 / a",
        "return np.where(a > 0, a, 0), np.clip(a, -0.5, 0.5), np.minimum(a, v), abs(a) ** 0.5",
        "return np.zeros((2, len(v)), int), np.ones_like(v), np.full([2], 7), np.eye(3)",
        "return np.arange(len(v)), np.arange(9, 2, -3, np.int8), np.array([1, v[0]]), a.copy()",
        "return a.reshape(-1, 2), a.ravel()[3], a.T.flatten(), np.flip(a, 1), np.outer(v, v)",
        "return a.max(), a.min(axis=0), (a > 0).sum(1), (v > 0).any(), np.all(a < 2), a.size",
        "b = a.astype(np.int8) + 3; return b @ b.T, b[0].dot(b[1]), b.sum(), b < 300, b.dtype",
        "b = a[1]; b += 1; b = b + 1; b[0] = 9; x, y = v[:2]; return b, x - y",
        "np.add(a, v, out=a); v.fill(3); a[0] = np.add.outer(v, v)[1]; a[1] = a[2:3]",
        "return a - a.max(-1, keepdims=True), np.sum(a[None] > 0, axis=(2, 0))",
        "k = np.arange(-2, 3); return v[k] + 1, a[k[::-1]]",
        "a[1:, :-1] = a[:-1, 1:] * 2; a[:-1, 1:] += a[1:, :-1]; v[1:-1] = v[:-2] + v[2:]",
        "v[::-1][1:] = v[::-1][:-1]; a.T[1:, :-1] -= a.T[:-1, 1:]; v[2::2] = v[:-2:2] + v[1:-1:2]",
        "np.multiply(a, v, a); return v + np.add(v, v, v), np.transpose(a[None], axes=(2, 0, 1))",
        "return np.array([[1, 2], [3, v[0]]]), np.moveaxis(a[None], 0, -1), a.swapaxes(0, 1)",
        "np.asarray(a)[0] = 1; np.ascontiguousarray(a[1])[0] = 2; np.ascontiguousarray(a.T)[1] = 3",
        "z = a + 1j * v; return z.real * z.imag, a.real, a.imag, z.imag.copy()",
        "a[:, 1].reshape(-1, 1)[2] = 5; return v.reshape(1, -1).reshape(2, 3), a[1].ravel()",
        "a[:, 3] = a[1, :4]; a[2, :4] = a[:, 0]; a[::-1, 1] = a[2, 3::-1]; v[::2] = v[None, :3]",
        "return v[np.arange(7)]",
        "a[:, 0] = v",
        "return np.zeros(len(v) - 10)",
        "return v[:0].max()",
    ],
)
def test_array_statements(body):
    agree(define(f"def f(a, v):\n    {body}"), numbers(4, 6), numbers(6))


@polymlir.jit
def combine(a, b):
    return a * b + 1


@given(st.lists(st.integers(0, 3), min_size=4, max_size=4))
def test_broadcasting_is_decided_at_run_time(sizes):
    agree(combine, numbers(*sizes[:2]), numbers(*sizes[2:]))


@polymlir.jit
def shift(a, k, m):
    a[:-k, m:] = a[k:, : a.shape[1] - m]
    a[k:, m:] += a[:-k, : a.shape[1] - m]


@given(st.integers(-2, 6), st.integers(-2, 6))
def test_shifts_by_run_time_distances(k, m):
    agree(shift, numbers(5, 7), k, m)


def test_magnitudes_of_complex_arrays():
    parts = [0, -0.0, 1e-310, 3, -4, 1e308, np.inf, -np.inf, np.nan]
    agree(
        define("def f(z): return abs(z)"),
        np.array([complex(x, y) for x in parts for y in parts]),
        ulps=2,
    )


def test_a_view_of_real_parts_is_not_mistaken_for_a_copy():
    with pytest.raises(polymlir.UnsupportedError, match="copy it"):
        polymlir.jit(define("def f(z): z.real[1:] += 1"))(np.ones(3, complex))


def test_sums_of_floats_when_allowed():
    def f(a, v):
        return a @ v, v @ a.T, a @ a.T, a.sum(), a.mean(axis=0), v.mean()

    agree(polymlir.jit(fp="contract")(f), abs(numbers(5, 9)), abs(numbers(9)), ulps=16)


def swapping(a, steps):
    now, following = a, a.copy()
    for _ in range(steps):
        following[1:-1] = now[:-2] + now[2:]
        now, following = following, now
    return now


def shrinking(a, steps):
    for step in range(steps):
        a = a[1:] + a[:-1] if step % 2 else a[::-1]
    return a if steps else None


@pytest.mark.parametrize("function", [swapping, shrinking])
def test_a_loop_may_carry_arrays(function):
    function = polymlir.jit(function)
    for steps in range(5):
        agree(function, numbers(9), steps)


def test_results_share_memory_as_in_python():
    @polymlir.jit
    def f(a):
        b = a * 2
        return a, a[1:], b, b[::-1]

    a = np.arange(4.0)
    same, tail, fresh, backwards = f(a)
    assert same is a
    assert tail.base is a
    del fresh
    junk = [np.full(4, -1.0) for _ in range(100)]
    assert list(backwards) == [6, 4, 2, 0], junk


def test_temporaries_are_freed():
    @polymlir.jit(parallel=False)
    def f(a, steps, index):
        for _ in range(steps):
            scratch = a + 1
            a = scratch[::-1] * 0.5
        return a[index]

    a = np.ones(2**19)
    f(a, 2, 0)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    assert f(a, 150, 0) == 1
    for _ in range(100):
        with pytest.raises(IndexError):
            f(a, 1, len(a))
    # In KiB. A leak would be 400 MiB or more.
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 100_000


def test_a_failed_allocation_raises():
    @polymlir.jit
    def f(n):
        return np.empty(n)

    with pytest.raises(MemoryError):
        f(2**46)
    assert f(3).shape == (3,)
