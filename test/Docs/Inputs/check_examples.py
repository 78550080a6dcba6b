"""Runs the examples of a page of the manual.

An example is an `mlir` block that starts with `// polymlir-opt FLAGS`. The lines of the next
block must be in its output, in order; `...` stands for any text.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

COMMAND = "// polymlir-opt "


def check(source, shown):
    flags = shlex.split(source.splitlines()[0].removeprefix(COMMAND))
    result = subprocess.run(
        ["polymlir-opt", *flags], input=source, capture_output=True, text=True, check=False
    )
    output = result.stderr + result.stdout
    lines = iter(output.splitlines())
    for line in shown.splitlines():
        pattern = ".*".join(re.escape(part) for part in line.strip().split("..."))
        if not any(re.fullmatch(pattern, candidate.strip()) for candidate in lines):
            sys.exit(f"The page shows\n{line}\nbut the output is\n{output}")


def main():
    page = Path(sys.argv[1]).read_text(encoding="utf-8")
    blocks = re.findall(r"^```\w*\n(.*?)^```", page, flags=re.MULTILINE | re.DOTALL)
    examples = [index for index, block in enumerate(blocks) if block.startswith(COMMAND)]
    for index in examples:
        check(blocks[index], blocks[index + 1])
    print(f"{len(examples)} examples")


if __name__ == "__main__":
    main()
