"""Times `polymlir.jit` beside Numba, on the benchmark's kernels as they are written."""
