"""The exceptions of the package."""


class CompileError(Exception):
    """MLIR that does not parse or verify, a wrong option, or a pass that failed."""

    __module__ = "polymlir"


class UnsupportedError(CompileError):
    """Python that `jit` cannot compile. The message shows the line."""

    __module__ = "polymlir"


class ScheduleError(CompileError):
    """A step that is not legal or names no loop, or a saved schedule that is damaged or stale."""

    __module__ = "polymlir"
