"""Failures that a user can act on. Each message says what happened and what to do next."""

import traceback


class DesktopAgentError(Exception):
    """The base of every failure that is not a bug. Its text is fit to show as it is."""


class InvalidInputError(DesktopAgentError):
    """Text, an argument or a file that cannot be used. Nothing was changed."""


class FileInTheWayError(InvalidInputError):
    """Saving would replace a file that holds something of the user's. It has been left as it was."""


class NotFoundError(DesktopAgentError):
    """No such memory, message or conversation in this space."""


class OutdatedPreviewError(DesktopAgentError):
    """What a preview showed is no longer what is stored. Nothing was erased, and a new preview is needed."""


class StoreError(DesktopAgentError):
    """The memory file cannot be opened, read or written."""


class RefusedStoreError(StoreError):
    """A file is damaged, foreign or from a newer version, and has been left as it was."""


class DamagedStoreError(RefusedStoreError):
    """A memory file cannot be trusted any more. A backup can take its place."""


class MissingMemoryError(DamagedStoreError):
    """A data folder that has backups has lost its memory file. No new one was made."""


class LockedError(StoreError):
    """A memory or a backup is locked, and needs its passphrase or its recovery code."""


class WrongPassphraseError(LockedError):
    """What was given is neither the passphrase nor the recovery code. Nothing was read or changed."""


class BusyStoreError(StoreError):
    """Another program is in the way. Trying again later may work."""


class UnfinishedErasureError(StoreError):
    """Something is gone from the memory, but a copy is still on a disk. It will be erased as soon as it can be."""


class ModelError(DesktopAgentError):
    """A model cannot be loaded or run."""


class ModelMissingError(ModelError):
    """A model has not been downloaded or chosen yet."""


class ModelCrashedError(ModelError):
    """A model's process died. The next call starts a new one."""


class MessageTooLongError(DesktopAgentError):
    """A message does not fit in the model's context. It is still stored."""


class DownloadError(DesktopAgentError):
    """A model could not be fetched."""


class StoppedError(DesktopAgentError):
    """Work was cancelled before it finished."""


def fault_report(error: BaseException) -> str:
    """A traceback that is fit for a log. It leaves out each exception's message, which may quote the user."""
    chain: list[BaseException] = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    return "\nwhich led to\n".join(
        "".join(traceback.format_tb(one.__traceback__)) + type(one).__qualname__ for one in reversed(chain)
    )
