"""What a check of the set-up found."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Diagnosis:
    """Unless all is well, `message` says how to mend it. A warning stops nothing from working."""

    subject: str
    level: Literal["ok", "warning", "failed"]
    message: str
