"""Runs a contender's commands, and measures their time and memory."""

import hashlib
import json
import os
import resource
import shutil
import signal
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path

from benchmarks.cache import Cache, digest
from benchmarks.contenders import CLANG, LIBRARY, Command, Contender

SECONDS_LIMIT = 120


@dataclass(frozen=True)
class Cost:
    """Processor time and peak memory, and why there is no library if there is none."""

    seconds: float
    mebibytes: float
    error: str | None


@dataclass(frozen=True)
class Build:
    contender: Contender
    directory: Path
    cost: Cost

    @property
    def library(self) -> Path:
        return self.directory / LIBRARY

    @property
    def fingerprint(self) -> str:
        """Equal for equal code, as when Polly finds nothing to do."""
        return hashlib.sha256(self.library.read_bytes()).hexdigest()


def _limit_processor_time() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_LIMIT, SECONDS_LIMIT))


def run_commands(commands: tuple[Command, ...], directory: Path) -> Cost:
    seconds, mebibytes = 0.0, 0.0
    for command in commands:
        log = directory / "build.log"
        with log.open("a") as output:
            start = output.tell()
            process = subprocess.Popen(
                command,
                cwd=directory,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                preexec_fn=_limit_processor_time,
            )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        seconds += usage.ru_utime + usage.ru_stime
        mebibytes = max(mebibytes, usage.ru_maxrss / 1024)
        # A process that the limit stopped can be accounted just under it.
        if seconds > SECONDS_LIMIT - bool(process.returncode):
            return Cost(seconds, mebibytes, f"over {SECONDS_LIMIT} s")
        if process.returncode in (-signal.SIGINT, -signal.SIGTERM):
            raise KeyboardInterrupt
        if process.returncode:
            lines = log.read_bytes()[start:].decode(errors="replace").splitlines()
            errors = [line for line in lines if "error" in line.lower()] + lines
            cause = errors[0] if errors else f"exit status {process.returncode}"
            return Cost(seconds, mebibytes, f"{Path(command[0]).name}: {cause}")
    return Cost(seconds, mebibytes, None)


def build(contender: Contender, source: str, directory: Path) -> Build:
    directory.mkdir(parents=True, exist_ok=True)
    (directory / f"kernel{contender.suffix}").write_text(source)
    return Build(contender, directory, run_commands(contender.commands, directory))


def cached_build(contender: Contender, source: str, cache: Cache) -> Build:
    """Builds once for each source, command and tool. Failures are kept too."""

    def fill(directory: Path) -> None:
        cost = build(contender, source, directory).cost
        (directory / "cost.json").write_text(json.dumps(asdict(cost)))

    tools = [shutil.which(command[0]) or command[0] for command in contender.commands]
    versions = [Path(tool).stat().st_mtime_ns for tool in tools]
    directory = cache.directory("build", digest(source, contender.commands, versions), fill)
    return Build(contender, directory, Cost(**json.loads((directory / "cost.json").read_text())))


def support_library(source: str, cache: Cache, *flags: str) -> Path:
    """Builds C that belongs to the benchmark itself, where a failure is fatal."""
    command = (CLANG, "-O2", *flags, "kernel.c", "-shared", "-fPIC", "-o", LIBRARY)
    result = cached_build(Contender("support", ".c", (command,)), source, cache)
    if result.cost.error:
        raise RuntimeError(f"{result.directory}: {result.cost.error}")
    return result.library
