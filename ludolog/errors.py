"""The errors that Ludolog raises on purpose. Each message names the cause and the way out."""


class LudologError(Exception):
    """Base of every expected failure; `exit_status` is what the command line returns for it."""

    exit_status = 1


class InputError(LudologError):
    """A file, an argument or a setting cannot be used as it is."""

    exit_status = 2


class SetupError(LudologError):
    """Something that Ludolog needs is not installed."""

    exit_status = 2


class TooLargeError(LudologError):
    """The work is past one of the stated limits."""


class BackendError(LudologError):
    """A model could not be called. It says nothing about the model's answers."""

    exit_status = 3

    def __init__(self, message: str, kind: str = "failed") -> None:
        super().__init__(message)
        self.kind = kind

    @property
    def of_one_request(self) -> bool:
        """The back end is there and working, and may well answer another request."""
        return self.kind in ("context", "filtered", "no-choice", "limit")


class Cancelled(LudologError):
    """The user stopped the work."""

    exit_status = 130

    def __init__(self, message: str = "Stopped.") -> None:
        super().__init__(message)
