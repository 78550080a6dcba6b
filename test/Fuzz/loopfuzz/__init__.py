"""Generates loop programs and checks that the optimiser keeps their results.

A program is written in a small subset of Python (`program`), drawn from real kernels
(`kernels`) and random nests (`random_nests`), and given a shape that a front end might
emit (`generate`). `footprint` runs its subscripts to size the arrays and to rule out
undefined behaviour, and `emit` prints it as MLIR. `differential` compiles it twice and
`execute` compares the two. `shrink` and `reproducer` turn a failure into a lit test.
"""
