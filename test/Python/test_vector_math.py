"""Math functions that the optimiser computes itself, against the C library and NumPy."""

import ctypes
import ctypes.util

import numpy as np
import pytest

import polymlir

LIBM = ctypes.CDLL(ctypes.util.find_library("m"))


def apply_libm(name, values):
    is_single = values.dtype == np.float32
    function = LIBM[name + "f" * is_single]
    function.restype = ctypes.c_float if is_single else ctypes.c_double
    function.argtypes = [function.restype]
    return np.array([function(value) for value in values.tolist()], values.dtype)


@pytest.mark.parametrize("element", ["f32", "f64"])
@pytest.mark.parametrize("width", [2, 3, 7, 24, 32, 33, 48, 64, 65, 130])
def test_exp_on_vectors_of_any_width_has_the_bits_of_libm(element, width):
    module = polymlir.compile(f"""
    func.func @apply(%x: memref<{width}x{element}>, %y: memref<{width}x{element}>) {{
      %c0 = arith.constant 0 : index
      %0 = vector.load %x[%c0] : memref<{width}x{element}>, vector<{width}x{element}>
      %1 = math.exp %0 : vector<{width}x{element}>
      vector.store %1, %y[%c0] : memref<{width}x{element}>, vector<{width}x{element}>
      return
    }}""")
    dtype, subnormal_argument = (np.float32, -90) if element == "f32" else (np.float64, -720)
    random = np.random.default_rng(width)
    for _ in range(20):
        # A lane whose result is subnormal calls the library.
        values = random.uniform(-3, 3, width) + subnormal_argument * random.integers(0, 2, width)
        values, actual = values.astype(dtype), np.zeros(width, dtype)
        module.apply(values, actual)
        assert actual.tobytes() == apply_libm("exp", values).tobytes()


@pytest.mark.parametrize("name", ["exp", "log", "tanh", "erf"])
def test_fast_polynomial_is_accurate_in_every_binade(name):
    module = polymlir.compile(
        f"""
        func.func @apply(%x: memref<?xf32>, %y: memref<?xf32>, %n: index) {{
          affine.for %i = 0 to %n {{
            %0 = affine.load %x[%i] : memref<?xf32>
            %1 = math.{name} %0 : f32
            affine.store %1, %y[%i] : memref<?xf32>
          }}
          return
        }}""",
        fp="fast",
    )
    sampled = np.arange(0, 2**32, 100_003).astype(np.uint32).view(np.float32)
    special = [0.0, -0.0, 1e-45, 1e-42, 1.0, 88.7, 88.8, 3.4e38, np.inf, -np.inf, np.nan]
    values = np.concatenate([sampled, np.array(special, np.float32)])
    actual = np.zeros_like(values)
    module.apply(values, actual, len(values))
    smallest_normal = np.finfo(np.float32).smallest_normal
    np.testing.assert_allclose(actual, apply_libm(name, values), rtol=1e-5, atol=smallest_normal)
