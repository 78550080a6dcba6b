"""The wheel works outside the checkout, with no LLVM."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import polymlir

ROOT = Path(__file__).parents[2]

PROGRAM = """
import numpy as np
import polymlir

@polymlir.jit(force=True)
def double(a):
    a *= 2

a = np.ones(1000)
double(a)
print(polymlir.__file__, a.sum(), open("/proc/self/maps").read())
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def wheel(tmp_path):
    """Packs the extension module that is already built: compiling it again would take minutes."""
    package = Path(polymlir.__file__).parent
    command = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation"]
    run(
        *command,
        "-w",
        tmp_path,
        f"--config-settings=cmake.define.POLYMLIR_PREBUILT={package.parents[1]}",
        ROOT,
    )
    [path] = tmp_path.glob("polymlir-*.whl")
    return path


def test_the_wheel_is_small_and_self_contained(wheel, tmp_path):
    assert wheel.stat().st_size < 60e6
    assert "polymlir/py.typed" in zipfile.ZipFile(wheel).namelist()
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    python = tmp_path / "venv" / "bin" / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel)

    (tmp_path / "program.py").write_text(PROGRAM)
    environment = {**os.environ, "PYTHONPATH": str(Path(np.__file__).parents[1])}
    output = run(python, "program.py", cwd=tmp_path, env=environment)
    assert output.startswith(str(tmp_path / "venv"))
    assert " 2000.0 " in output
    assert "site-packages/polymlir/libomp.so.5" in output
    assert "libLLVM" not in output
    assert "libMLIR" not in output

    example = ROOT / "examples" / "matmul" / "matmul.mlir"
    tool = [python.with_name("polymlir-opt"), example, "--polymlir-optimize"]
    assert "vector.load" in run(*tool, env=environment)
    tool[1:] = [ROOT / "test/Tools/traits.mlir", "--polymlir-optimize"]
    assert "scf.if" not in run(*tool, env=environment)


@pytest.mark.parametrize(
    "pattern", ["python/polymlir/_native*.so", "bin/polymlir-opt", "lib/PolymlirPlugin.so"]
)
def test_binary_needs_no_newer_library_than_debian_12_has(pattern):
    ceilings = {"GLIBC": (2, 36), "GLIBCXX": (3, 4, 30), "CXXABI": (1, 3, 13), "GCC": (12, 0, 0)}
    [binary] = Path(polymlir.__file__).parents[2].glob(pattern)
    required = re.findall(r"Name: ([A-Z]+)_([\d.]+) ", run("readelf", "--version-info", binary))
    assert "GLIBC" in dict(required)
    for library, version in required:
        assert tuple(map(int, version.split("."))) <= ceilings.get(library, (22, 1)), library


def test_setup_names_a_compiler_and_a_cmake_that_are_too_old(tmp_path):
    for name, output in [("g++", "12.2.0"), ("g++-16", ""), ("cmake", "cmake version 3.25.1")]:
        (tmp_path / name).write_text(f"#!/bin/sh\necho {output}\n")
        (tmp_path / name).chmod(0o755)
    environment = {"PATH": f"{tmp_path}:/usr/bin:/bin"}
    done = subprocess.run(ROOT / "scripts/setup", capture_output=True, text=True, env=environment)
    assert done.returncode == 1
    assert "needs GCC 16 or later on the PATH; found g++ 12.2.0" in done.stderr
    assert "needs CMake 4.4 or later on the PATH; found cmake 3.25.1" in done.stderr


def test_a_source_build_with_no_llvm_names_the_packages(tmp_path):
    command = ["cmake", "-S", ROOT, "-B", tmp_path, "-DCMAKE_DISABLE_FIND_PACKAGE_MLIR=ON"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode != 0
    assert "libmlir-22-dev" in done.stderr
