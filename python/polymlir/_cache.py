"""Compiled code on disk. An entry is written whole or not at all, and checked when read."""

import contextlib
import functools
import hashlib
import os
import tempfile
from pathlib import Path

from polymlir import _native

_DIGEST_SIZE = hashlib.sha256().digest_size


def _directory() -> Path:
    if chosen := os.environ.get("POLYMLIR_CACHE_DIR"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "polymlir")


@functools.cache
def _compiler() -> str:
    """Tells apart builds of one version too."""
    status = Path(_native.__file__).stat()
    return f"{status.st_size} {status.st_mtime_ns} {_native.describe_host()}"


def key_for(source: bytes, *settings: str) -> str:
    return hashlib.sha256(repr((_compiler(), settings)).encode() + source).hexdigest()


def _digest(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


def load(key: str) -> bytes | None:
    try:
        entry = (_directory() / key).read_bytes()
    except OSError:
        return None
    digest, content = entry[:_DIGEST_SIZE], entry[_DIGEST_SIZE:]
    return content if digest == _digest(key, content) else None


def store(key: str, content: bytes) -> None:
    """Does nothing if the directory cannot be written: the cache only saves time."""
    directory = _directory()
    with contextlib.suppress(OSError):
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=directory) as private:
            draft = Path(private, key)
            draft.write_bytes(_digest(key, content) + content)
            draft.replace(directory / key)
