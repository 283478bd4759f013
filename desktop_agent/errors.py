"""Failures that a user can act on. Each message says what happened and what to do next."""


class DesktopAgentError(Exception):
    """The base of every failure that is not a bug. Its text is fit to show as it is."""


class InvalidInputError(DesktopAgentError):
    """Text, an argument or a file that cannot be used. Nothing was changed."""


class NotFoundError(DesktopAgentError):
    """No such memory, message or conversation in this space."""


class StoreError(DesktopAgentError):
    """The memory file cannot be opened, read or written."""


class RefusedStoreError(StoreError):
    """A file is damaged, foreign or from a newer version, and has been left as it was."""


class ModelError(DesktopAgentError):
    """A model cannot be loaded or run."""


class ModelMissingError(ModelError):
    """A model has not been downloaded or chosen yet."""


class ModelCrashedError(ModelError):
    """A model's process died. The next call starts a new one."""


class UnreadableOutputError(ModelError):
    """The model wrote something other than what it was asked for."""


class MessageTooLongError(DesktopAgentError):
    """A message does not fit in the model's context. It is still stored."""


class DownloadError(DesktopAgentError):
    """A model could not be fetched."""


class StoppedError(DesktopAgentError):
    """Work was cancelled before it finished."""
