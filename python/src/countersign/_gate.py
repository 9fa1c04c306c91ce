"""The gate's protocol for one session. Every failure raises, so nothing runs without the server's word."""

import contextlib
import threading
import time
import uuid
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, get_args
from urllib.parse import quote

from ._errors import CallRefusedError, CountersignError
from ._http import Endpoint, JsonObject

LONG_POLL_SECONDS = 25
SHORTEST_REPEAT_SECONDS = 0.2
RENEW_EVERY_SECONDS = 60
WITHDRAW_TIMEOUT_SECONDS = 1
REPORT_WAIT_SECONDS = 2
# The server keeps fewer, and this many fit a request however JSON escapes them.
MAX_RESULT_CHARACTERS = 300_000

State = Literal["pending", "approved", "started", "executed", "failed", "unknown", "denied"]
WAITING = ("pending", "approved")


@dataclass(frozen=True)
class CallStatus:
    """`pending` waits for an answer, and `approved` for you to run it. Any other state is past running."""

    call_id: str
    state: State
    reason: str
    url: str | None
    expires_at: str | None


@dataclass(frozen=True)
class Attempt:
    """One process's try at a call. However many try, the gate starts one."""

    call_id: str
    tool: str
    input: JsonObject
    user_request: str | None
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    over: threading.Event = field(default_factory=threading.Event)


def text_of(value: object) -> str | None:
    return value if isinstance(value, str) else None


def call_path(call_id: str, action: str) -> str:
    return f"/gate/calls/{quote(call_id, safe='')}/{action}"


def refusal_of(status: CallStatus, answer: JsonObject) -> CallRefusedError:
    match status.state, answer.get("result"):
        case "denied", _:
            message = status.reason
        case "pending" | "approved", _:
            message = f"Waiting for approval{f' at {status.url}' if status.url else ''}. Nothing has run yet."
        case "executed" | "failed", {"content": content}:
            message = f"This call already ran, and was not run again. Its result:\n{content}"
        case _:
            message = (
                "This call was started before and may have run. Check what it did; do not retry it blindly."
            )
    return CallRefusedError(message, status.state, text_of(answer.get("cause")))


@dataclass(frozen=True)
class Gate:
    endpoint: Endpoint
    retry: float

    def ask(self, attempt: Attempt) -> CallStatus:
        return self._status_in(attempt.call_id, self._propose(attempt, start=False))

    def status(self, call_id: str) -> CallStatus | None:
        try:
            return self._status_in(call_id, self.endpoint.post(call_path(call_id, "status"), {}))
        except CountersignError as error:
            if error.code == "NOT_FOUND":
                return None
            raise

    def start(self, attempt: Attempt, wait: bool, on_waiting: Callable[[CallStatus], object] | None) -> None:
        """Returns only if the gate has started the call for this attempt, which must then be reported."""
        try:
            # The first request does not wait, so a hung server shows soon and the request's address is known.
            answer = self._propose(attempt)
            status = self._status_in(attempt.call_id, answer)
            if on_waiting and status.state in WAITING:
                on_waiting(status)
            while wait and status.state in WAITING and not attempt.over.is_set():
                asked_at = time.monotonic()
                answer = self._propose(attempt, wait=LONG_POLL_SECONDS)
                status = self._status_in(attempt.call_id, answer)
                if status.state in WAITING:
                    attempt.over.wait(asked_at + SHORTEST_REPEAT_SECONDS - time.monotonic())
        except BaseException as error:
            # After a conflict, the call with this id is another one, and not ours to withdraw.
            if wait and not (isinstance(error, CountersignError) and error.status == 409):
                self.withdraw(attempt)
            raise
        if attempt.over.is_set():
            self.withdraw(attempt)
            raise CallRefusedError("Cancelled before it ran.", "denied", "cancelled")
        if status.state != "started" or answer.get("run") is not True:
            raise refusal_of(status, answer)
        threading.Thread(target=self._keep_started, args=(attempt,), daemon=True).start()

    def withdraw(self, attempt: Attempt) -> None:
        """It never raises: a request that cannot be withdrawn expires."""
        attempt.over.set()
        hasty = replace(self.endpoint, timeout=WITHDRAW_TIMEOUT_SECONDS)
        with contextlib.suppress(CountersignError):
            if hasty.post(call_path(attempt.call_id, "cancel"), {}, retry=0).get("state") == "started":
                result = {"attempt": attempt.id, "is_error": True, "content": "Cancelled before it ran."}
                hasty.post(call_path(attempt.call_id, "result"), result, retry=0)

    def report(self, attempt: Attempt, is_error: bool, content: str) -> threading.Thread:
        """In a thread, since an absent server must not keep the result of a call from the agent."""

        def send() -> None:
            result = {"attempt": attempt.id, "is_error": is_error, "content": content[:MAX_RESULT_CHARACTERS]}
            try:
                self.endpoint.post(call_path(attempt.call_id, "result"), result, retry=self.retry)
            except CountersignError as error:
                warnings.warn(
                    f"Call {attempt.call_id} ran, but its result was not recorded. {error}", stacklevel=1
                )

        attempt.over.set()
        sender = threading.Thread(target=send)
        sender.start()
        return sender

    def end(self) -> None:
        try:
            self.endpoint.post("/gate/end", {})
        except CountersignError as error:
            if error.status != 401:
                raise

    def _keep_started(self, attempt: Attempt) -> None:
        """A started call that is not heard of turns `unknown`."""
        while not attempt.over.wait(RENEW_EVERY_SECONDS):
            with contextlib.suppress(CountersignError):
                self._propose(attempt)

    def _propose(self, attempt: Attempt, *, start: bool | None = None, wait: int = 0) -> JsonObject:
        proposal = {
            "call_id": attempt.call_id,
            "attempt": attempt.id,
            "tool": attempt.tool,
            "input": attempt.input,
            "user_request": attempt.user_request,
            "start": start,
            "wait_seconds": wait,
        }
        if wait:
            return self.endpoint.post("/gate/calls", proposal, wait=wait, retry=self.retry)
        return self.endpoint.post("/gate/calls", proposal)

    def _status_in(self, call_id: str, answer: JsonObject) -> CallStatus:
        for state in get_args(State):
            if answer.get("state") == state:
                reason = text_of(answer.get("reason")) or ""
                return CallStatus(
                    call_id, state, reason, text_of(answer.get("url")), text_of(answer.get("expires_at"))
                )
        raise self.endpoint.bad_answer("the answer names no known state")
