"""Why a change was refused."""

from agents.errors import FootnoteError


class Invalid(FootnoteError):
    """The input is wrong. `field` names the part, as the API spells it."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class NotAllowed(FootnoteError):
    """The user may see the report but not do this to it."""


class Conflict(FootnoteError):
    """The report or approval is no longer in a state that allows this."""


def status_of(error: FootnoteError) -> int:
    """The HTTP status with which a page or the API refuses."""
    if isinstance(error, NotAllowed):
        return 403
    return 409 if isinstance(error, Conflict) else 422
