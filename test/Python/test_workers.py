"""Functions that travel to other processes."""

import multiprocessing
import pickle

import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster

import polymlir
from python_oracle import define, numbers


@polymlir.jit(force=True)
def squares(a):
    return a * a


def blur_from_a_notebook():
    """No worker can import this function, what it calls, or the globals that it reads."""
    weigh = define("def f(x, y, z, *, edge=0.25):\n    return edge * (x + z) + 0.5 * y")
    source = """
        def f(a: "unknown", rounds=2):
            for _ in range(rounds):
                out = np.zeros_like(a)
                for i in range(1, len(a) - 1):
                    out[i] = gain[0] * weigh(a[i - 1], a[i], a[i + 1])
                a = out
            return a
    """
    return polymlir.jit(define(source, weigh=polymlir.jit(weigh), gain=np.array([2.0])))


def test_pickling():
    assert pickle.loads(pickle.dumps(squares)) is squares
    blur, a = blur_from_a_notebook(), numbers(9)
    copy = pickle.loads(pickle.dumps(blur))
    np.testing.assert_array_equal(copy(a), blur.py_func(a))
    assert pickle.loads(pickle.dumps(blur)) is copy


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_multiprocessing_after_a_threaded_call(method):
    blocks = [numbers(100_000, seed=seed) for seed in range(3)]
    assert "omp.parallel" in str(squares.ir(blocks[0]).optimize(force=True))
    squares(blocks[0])
    blur = blur_from_a_notebook()
    with multiprocessing.get_context(method).Pool(2) as pool:
        for function in (squares, blur):
            results = pool.map_async(function, blocks).get(timeout=120)
            np.testing.assert_array_equal(results, [function(block) for block in blocks])


def test_dask():
    blur, a = blur_from_a_notebook(), numbers(60, 7)
    chunks = da.from_array(a, chunks=(20, 7))
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster):
        squared = chunks.map_blocks(squares, meta=a).compute()
        blurred = chunks.map_overlap(blur, depth={0: 2}, boundary="none", meta=a).compute()
    np.testing.assert_array_equal(squared, a * a)
    np.testing.assert_array_equal(blurred, blur.py_func(a))
