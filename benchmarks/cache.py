"""Where builds, reference results and peers' times are kept between runs."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


@cache
def cpu_description() -> dict[str, str]:
    first_core = Path("/proc/cpuinfo").read_text().split("\n\n")[0]
    fields = (line.partition(":") for line in first_core.splitlines())
    wanted = ("model name", "flags", "CPU part", "Features")
    return {k.strip(): v.strip() for k, _, v in fields if k.strip() in wanted}


class Cache:
    """Entries appear whole or not at all, so several runs may share one cache."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve() / digest(cpu_description())
        self.root.mkdir(parents=True, exist_ok=True)

    def directory(self, kind: str, key: str, fill: Callable[[Path], object]) -> Path:
        """The entry's directory, which `fill` writes if there is none yet."""
        entry = self.root / f"{kind}-{key}"
        if not entry.exists():
            draft = Path(tempfile.mkdtemp(dir=self.root))
            try:
                fill(draft)
                if not entry.exists():
                    draft.rename(entry)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
        return entry

    def recall(self, kind: str, key: str) -> Any:
        path = self.root / f"{kind}-{key}.json"
        return json.loads(path.read_text()) if path.exists() else None

    def remember(self, kind: str, key: str, value: object) -> None:
        draft = self.root / f"draft-{os.getpid()}"
        draft.write_text(json.dumps(value))
        draft.replace(self.root / f"{kind}-{key}.json")
