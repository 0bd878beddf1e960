"""The exceptions and the warning of the package."""


class LandformError(Exception):
    """The base of every exception that the package raises for a failure of its own."""


class InputError(LandformError, ValueError):
    """A scene, an argument or a file's contents were refused."""


class FileError(LandformError, OSError):
    """A file could not be read or written."""


class GpuError(LandformError, RuntimeError):
    """No adapter could be opened, or the device failed or was lost."""


class OutOfMemoryError(GpuError):
    """The adapter has too little memory. A smaller grid may fit."""


class LandformWarning(UserWarning):
    """Something was assumed in reading an input, a setting may be a mistake, or a member of an ensemble failed."""
