"""The functions that are written in Python, and subscripts that hold an array."""

import numpy as np
import pytest

import polymlir
from python_oracle import agree, define, numbers


def function_of(body, **options):
    return polymlir.jit(**options)(define(f"def f(a, v, k):\n    {body}"))


def arguments():
    a, v = numbers(4, 6), numbers(6, dtype=np.float32)
    a[1, 2] = a[1, 4] = np.nan
    a[2, 1] = a[2, 3] = 1
    return a, v, np.array([2, -1, 0, 2], np.int8)


@pytest.mark.parametrize(
    "body",
    [
        "return v[v > 0], a[a < 0], a[k > 0], a[:, v < 0], a[1, v > 9]",
        "a[a < 0] = 0; v[v > 0] *= 2; a[k > 0] = v; a[:, v < 0] = 7",
        "m = v > 0; m[m[::-1]] = False; v[m] = v[m][::-1]; return m",
        "return a[:, k], a[1, k], a[k, 1:], a[None][0, :, k], a[..., k], v[k.reshape(2, 2)]",
        "v[k] = a[:, 0]; a[k, 1] += 1; a[:, k] = v[:4]; k[k] = k[::-1]",
        "v[k + 4] = 0",
        "v[k > 0] = 0",
        "v[v > 0] = a[0]",
        "return sum(v), sum(k, 5), sum((1, 2.5)), any(k), all(k), min(v), max(a[1]), max(k)",
        "return max(v[:0])",
        "return math.gcd(k[0] * 6, -18), math.gcd(0, k[2])",
        "return a.argmax(), np.argmin(a, 0), a.argmax(axis=1), k.argmax(), (v > 0).argmin()",
        "return v[:0].argmax()",
        "return a.cumsum(), np.cumsum(a, 0), k.cumprod(), np.cumsum(v > 0), np.cumprod(v)",
        "return np.diff(a), np.diff(a, axis=0), np.diff(v > 0), np.diff(v[:1])",
        "return np.roll(a, 7), np.roll(a, k[1], 0), np.roll(v, -2), np.roll(v[:0], 1)",
        "return np.nonzero(k), np.where(a > 0), np.count_nonzero(a > 0, 1), np.count_nonzero(k)",
        "s = np.arange(3); return np.searchsorted(s, k), s.searchsorted(k, 'right')",
        "return np.searchsorted(np.array([0, 1, np.nan]), a), np.searchsorted(v[:0], 0.5)",
        "return np.bincount(k + 1), np.bincount(abs(k), v[:4], minlength=5)",
        "return np.bincount(k)",
        "return np.concatenate((v, k, a[0])), np.concatenate([a, a[:, :2]], axis=-1)",
        "return np.hstack((a, a)), np.vstack((v, a)), np.stack((v, v), 1), np.column_stack((k, a))",
        "return np.vstack((a, k))",
        "return np.triu(a), np.tril(a, -1), np.triu(a[None], k[0]), np.trace(k.reshape(2, 2))",
        "return np.linspace(0, 1), np.linspace(v[0], 3, 7), np.linspace(k[0], -1, 3, False)",
        "return np.linspace(a[0, 0], a[0, 0], 2), np.linspace(1, 2, k[2]), np.linspace(1, 2, 1)",
        "return np.arange(0, 1, 0.1), np.arange(a[0, 0], -3, -0.3)",
        "return np.arange(v[0], 3, v[1] ** 2), np.arange(1, 2, 1e308), np.arange(2.5)",
        "return k.sum(dtype=np.int8), (k * 50).prod(0, np.uint8)",
        "return np.arange(-1.0), v.itemsize, np.ones((2, 3), int, 'F')",
        "return np.round(a * 9), v.round(3), np.round(k * 9, -1), np.round(k), np.round(v[0], 1)",
    ],
)
def test_as_in_numpy(body):
    agree(function_of(body), *arguments())


def test_statistics_when_sums_may_be_reordered():
    body = "return a.var(), np.std(a, 0, ddof=1), k.std(), np.linalg.norm(a), np.angle(a + 1j)"
    agree(function_of(body, fp="contract"), numbers(5, 9), 0, arguments()[2], ulps=16)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return np.diff(a, 2)", "this form of the call"),
        ("return v.std()", "order of its own"),
        ("return a[k, k]", "one array"),
    ],
)
def test_an_error_shows_the_users_line_alone(body, message):
    with pytest.raises(polymlir.UnsupportedError, match=message) as caught:
        function_of(body)(*arguments())
    assert body in str(caught.value)
    assert str(caught.value).count("File") == 1
