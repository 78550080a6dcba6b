"""Runs polymlir-opt and LLVM's tools."""

import os
import re
import resource
import signal
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
TOOL = Path(os.environ.get("POLYMLIR_OPT", ROOT / "build/bin/polymlir-opt"))
LLVM = Path(os.environ.get("POLYMLIR_LLVM", "/usr/lib/llvm-22"))
LOWER = "--polymlir-lower-to-llvm"
RUNTIME = [LLVM / "lib/libmlir_c_runner_utils.so", LLVM / "lib/libomp.so"]

# Processor time tells a hang from a busy machine.
CPU_SECONDS = 60


class ToolFailure(Exception):
    """`kind` is error, crash or hang."""

    def __init__(self, command, status, stdout, stderr):
        self.kind = "hang" if status == -signal.SIGXCPU else "error" if status == 1 else "crash"
        self.stdout = stdout
        self.stderr = stderr
        self.name = Path(command[0]).name
        super().__init__(f"{self.name}: {self.kind} (status {status})\n{stderr[-4000:]}")

    @property
    def signature(self):
        """The same for failures that probably have one cause."""
        message = re.search(r"(?:error|ERROR): (.*)|Assertion (.*)", self.stderr)
        text = re.sub(r"-?\d+|<.*>", "_", message[0])[:100] if message else ""
        return f"{self.name} {self.kind} {text}".strip()


def run(command, text, cpu_seconds=CPU_SECONDS):
    """Returns standard output and standard error."""

    def limit():
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds + 1))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    environment = os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"}
    result = subprocess.run(
        command,
        input=text,
        capture_output=True,
        text=True,
        errors="replace",
        preexec_fn=limit,
        env=environment,
        check=False,
    )
    if result.returncode:
        raise ToolFailure(command, result.returncode, result.stdout, result.stderr)
    return result.stdout, result.stderr


def polymlir_opt(flags, text, **limits):
    return run([TOOL, *flags], text, **limits)


def compile_heap(directory):
    source, target = Path(__file__).with_name("guarded_heap.c"), directory / "heap.o"
    run([LLVM / "bin/clang", "-O1", "-fPIC", "-c", source, "-o", target], "")
    return target


def build_library(lowered, library, heap, level):
    """Compiles a file in the LLVM dialect. What it calls is bound when it is loaded."""
    flags = ["--mlir-to-llvmir", "--mlir-disable-threading"]
    code, _ = run([LLVM / "bin/mlir-translate", *flags, lowered], "")
    target = library.with_suffix(".o")
    options = [f"-O{level}", "-march=native", "-fPIC", "-w", "-c", "-x", "ir", "-", "-o", target]
    run([LLVM / "bin/clang", *options], code)
    wraps = [f"--wrap={name}" for name in ("malloc", "aligned_alloc", "free")]
    run([LLVM / "bin/ld.lld", "-shared", "--threads=1", *wraps, target, heap, "-o", library], "")
