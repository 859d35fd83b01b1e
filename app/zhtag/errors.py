"""Every error that zhtag raises on purpose. Messages are written for the user."""


class ZhtagError(Exception):
    """The root of the tree."""


class InputError(ZhtagError, ValueError):
    """A text, option or dictionary entry cannot be used."""


class FileError(ZhtagError):
    """A user's file cannot be read. The message names the file, and the line where there is one."""


class ModelError(ZhtagError):
    """A model folder or checkpoint is unusable, or a run of the model failed."""


class DeviceError(ZhtagError):
    """The device or precision that was asked for is not available."""
