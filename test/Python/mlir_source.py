"""Short MLIR sources for tests, and a way to run a test's code in a process of its own."""

import os
import subprocess
import sys
import textwrap

import polymlir

ALIASES = """
!v = memref<?xi64>
!m = memref<?x?xi64>
!s = memref<?xi64, strided<[?], offset: ?>>
"""

CONSTANTS = """
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
"""


def make_source(signature, body, declarations=""):
    """Returns a module whose function `f` has `body`, and returns nothing unless `body` does."""
    ending = "" if "return" in body else "return"
    return f"{ALIASES}{declarations}\nfunc.func @f{signature} {{{CONSTANTS}{body}\n{ending}\n}}"


def compile_function(signature, body, declarations="", **options):
    return polymlir.compile(make_source(signature, body, declarations), **options).f


def run_script(directory, source, **environment):
    """Runs `source` in a new interpreter, expects status 0, and returns its output."""
    path = directory / "script.py"
    imports = "import numpy as np\nimport polymlir\nfrom mlir_source import *\n"
    path.write_text(imports + textwrap.dedent(source))
    process = subprocess.run(
        [sys.executable, path],
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1", **environment},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout
