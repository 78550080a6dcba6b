"""Translates a Python function to MLIR, for one set of argument types.

The translator walks the syntax tree as an interpreter would. What it knows at compile time it
evaluates, and for the rest it emits operations. From the bottom up:

    affine, builder     affine forms and their projection; MLIR text
    checks              run-time checks, moved in front of loops where possible
    values, forms       what a variable can hold; how two paths' values meet
    source, bindings    a function's verified text; what is read at compile time
    integers, ufuncs    arithmetic on Python's integers and on NumPy's types
    totals, overflow    bounds on the integers that loops carry; NumPy's overflow warnings
    intervals, domains  ranges of floats; the errors of Python's floats
    powers              constant powers of floats
    conversions, exact  one scalar type to another; ints beside floats, with no rounding
    control, loops      branches and versions; loops
    loop_types          the type that a variable has after a loop
    scalars             type promotion
    views, selection    subscripts, without and with an array in them
    overlap, arrays     shared memory; allocation, broadcasting and assignment
    layouts, buffers    reshaping and contiguity; `bytes` and its like
    invariants          indices from memory, loaded before the loops that keep them
    speculation         math errors, tested outside a loop nest
    operations          operators on scalars and arrays alike
    reductions, creation, builtin_functions, numpy_functions, iteration
    library, callees    more functions, written in Python; which function a call means
    structure           break, continue and return as flags; liveness
    expressions, statements, results, translate
"""
