"""Puts an agent's functions behind a Countersign approval gate."""

from ._errors import CallRefusedError, CountersignError
from ._gate import CallStatus
from ._session import Session

__all__ = ["CallRefusedError", "CallStatus", "CountersignError", "Session"]
