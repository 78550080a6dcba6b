# ruff: noqa: F821
"""The lit suite. `config` comes from lit, by way of lit.site.cfg.py."""

import os
import shlex

import lit.formats

config.name = "polymlir"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Benchmarks", "Fuzz", "Inputs", "Python", "Unit"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")

config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.build_dir, "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)
# LLVM's allocators poison memory only in our half of the program.
config.environment["ASAN_OPTIONS"] = "allow_user_poisoning=0"
if config.sanitized:
    config.available_features.add("sanitized")

runtime = ",".join(
    os.path.join(config.llvm_library_dir, name)
    for name in ("libmlir_c_runner_utils.so", "libmlir_runner_utils.so", "libomp.so")
)
runner = f"mlir-runner -e main --entry-point-result=void --shared-libs={shlex.quote(runtime)}"
config.substitutions += [
    ("%same-results", "bash %root/test/Inputs/same-results.sh %s %run"),
    (r"%run\b", f"{runner} -O2"),
    ("%unoptimised-run", f"{runner} -O0"),
    ("%aarch64", f"bash {shlex.quote(config.test_source_root)}/Integration/Inputs/run-aarch64.sh"),
    ("%build", shlex.quote(config.build_dir)),
    ("%cxx", shlex.quote(config.cxx_compiler)),
    ("%root", shlex.quote(config.source_dir)),
]
