"""The exceptions, one for each kind of failure. A cancelled statement raises whatever cancelled it."""

from ._rows import Rows


class Error(Exception):
    """Any failure of vazhe's. Its text gives the place, the cause and the remedy."""

    def __init__(
        self,
        text: str,
        message: str | None = None,
        remedy: str | None = None,
        file: str | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(text)
        self.message = message or text
        """The cause alone."""
        self.remedy = remedy
        self.file = file
        self.line = line
        """The line of `file` at fault, from 1."""
        self.rows = Rows()
        """What the script had read before it failed, such as the findings of `VERIFY`."""


class StatementError(Error):
    """The statement or call is malformed, or asks for something that the database does not have."""


class InputError(Error):
    """A file given to a statement is malformed or over a limit."""


class FileError(Error, OSError):
    """The operating system refused a read or a write."""


class NotADatabaseError(Error):
    """The path holds no database, or one in a newer format."""


class DamagedError(Error):
    """Stored data fails its checksum or cannot be decoded."""


class LockedError(Error):
    """Another process or thread is writing."""


class ReadOnlyError(Error):
    """The statement would write or touch a file, and the call or the handle does not allow it."""
