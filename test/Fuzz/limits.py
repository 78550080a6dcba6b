"""Reports the optimiser's time and memory on very large programs. See docs/testing.md."""

import os
import subprocess
import tempfile

from loopfuzz.emit import Function
from loopfuzz.large import LARGE_PROGRAMS
from loopfuzz.toolchain import TOOL


def measure(text):
    """Returns processor seconds, peak MiB, and the remarks."""
    with tempfile.NamedTemporaryFile("w") as source, tempfile.TemporaryFile("w+") as remarks:
        source.write(text)
        source.flush()
        command = [TOOL, source.name, "--polymlir-optimize=report=true", "-o", os.devnull]
        _, status, usage = os.wait4(subprocess.Popen(command, stderr=remarks).pid, 0)
        remarks.seek(0)
        if status:
            raise SystemExit(remarks.read())
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, remarks.read()


def main():
    print("| Program | Size | Seconds | MiB | Nests raised |\n|---|---|---|---|---|")
    for build, limit in LARGE_PROGRAMS.items():
        for size in (limit // 10, limit // 2, limit):
            seconds, memory, remarks = measure(Function(build(size)).named("kernel"))
            nests = remarks.count(": remark: ")
            raised = nests - remarks.count(": remark: not raised")
            name = build.__name__.replace("_", " ")
            print(
                f"| {name} | {size} | {seconds:.2f} | {memory:.0f} | {raised} of {nests} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
