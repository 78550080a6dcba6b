"""Derives C and MLIR from the Python text of a kernel."""
