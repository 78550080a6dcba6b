"""The cache of compiled code on disk."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import polymlir
from polymlir import _cache, _compiler


def triple(x):
    return 3 * x


@pytest.fixture
def directory(tmp_path, monkeypatch):
    monkeypatch.setenv("POLYMLIR_CACHE_DIR", str(tmp_path / "caché"))
    return tmp_path / "caché"


@pytest.fixture
def builds(monkeypatch):
    calls = []
    original = _compiler._build
    monkeypatch.setattr(_compiler, "_build", lambda *a: calls.append(a) or original(*a))
    return calls


def test_the_key_covers_the_code_the_options_and_the_compiler(directory, builds, monkeypatch):
    assert [polymlir.jit(triple)(2) for _ in range(2)] == [6, 6]
    assert len(builds) == 1
    polymlir.jit(triple)(2.0)
    polymlir.jit(fp="fast")(triple)(2)
    monkeypatch.setattr(_cache, "_compiler", lambda: "another version or CPU")
    polymlir.jit(triple)(2)
    assert len(builds) == len(list(directory.iterdir())) == 4


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:-200] + b"\xff" * 9 + b[-191:]]
)
def test_a_damaged_entry_is_replaced(directory, builds, damage):
    polymlir.jit(triple)(2)
    [entry] = directory.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [polymlir.jit(triple)(2) for _ in range(2)] == [6, 6]
    assert len(builds) == 2


def test_writers_at_the_same_time(directory):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda x: polymlir.jit(triple)(x), range(16)))
    assert results == list(range(0, 48, 3))
    [entry] = directory.iterdir()
    assert _cache.load(entry.name)


def test_no_cache_or_no_room_for_one(directory):
    assert polymlir.jit(cache=False)(triple)(2) == 6
    assert not directory.exists()
    directory.write_text("a file where the directory would be")
    assert polymlir.jit(triple)(2) == 6
