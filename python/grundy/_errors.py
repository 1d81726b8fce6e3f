"""The exceptions."""


class GrundyError(Exception):
    """The base of grundy's exceptions."""


class InputError(GrundyError, ValueError):
    """Bad input. The message is the one that the command line gives, and its hint names keywords in place of options."""

    def __init__(
        self, message: str, line: int | None = None, column: int | None = None, excerpt: str | None = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.line = line
        self.column = column
        # Tracebacks show notes, so the line and its caret appear under the message.
        self.__notes__ = [excerpt] if excerpt else []


class Stopped(GrundyError):
    """The budget ran out in a call whose result has no `status` to say so."""
