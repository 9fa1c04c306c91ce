import asyncio
import functools
import inspect
import threading
import time
import uuid
from collections.abc import Awaitable, Callable
from typing import ParamSpec, TypeVar, cast

from ._credentials import find_credentials
from ._gate import REPORT_WAIT_SECONDS, Attempt, CallStatus, Gate
from ._http import Endpoint, JsonObject
from ._threads import in_own_thread
from ._values import describe, input_of, snapshot

# The server ends a session after 24 idle hours; attaching again before then finds the same one.
REATTACH_AFTER_IDLE_SECONDS = 23 * 60 * 60

Parameters = ParamSpec("Parameters")
Output = TypeVar("Output")


class Session:
    """One conversation of an agent that runs in this process. It reaches the server when first used.

    `agent` or `profile` says whose rules apply. Opening an `external_id` again, from any process, finds
    the same session. `timeout` is how long the server may take to answer, and `retry` how long it may
    be away while a call waits. `on_waiting` is called once for each call that has to wait.
    """

    def __init__(
        self,
        *,
        url: str | None = None,
        key: str | None = None,
        agent: str | None = None,
        profile: str | None = None,
        title: str | None = None,
        external_id: str | None = None,
        user_request: str | None = None,
        on_waiting: Callable[[CallStatus], object] | None = None,
        timeout: float = 10,
        retry: float = 60,
    ) -> None:
        self.user_request = user_request
        self._server = Endpoint(*find_credentials(url, key), timeout)
        external_id = external_id or str(uuid.uuid4())
        self._attachment = {
            "agent_slug": agent,
            "profile_id": profile,
            "title": title,
            "external_id": external_id,
        }
        self._on_waiting = on_waiting
        self._retry = retry
        self._lock = threading.Lock()
        self._attached: tuple[str, Gate] | None = None
        self._last_call_at = 0.0
        self._has_ended = False
        self._reports: list[threading.Thread] = []

    @property
    def id(self) -> str:
        return self._attach()[0]

    def gated(
        self, tool: str | None = None
    ) -> Callable[[Callable[Parameters, Output]], Callable[Parameters, Output]]:
        """Puts a plain or async function behind the gate, as the tool of this name or else of its own."""
        if callable(tool):
            raise TypeError("Write @session.gated(), with brackets.")

        def decorate(function: Callable[Parameters, Output]) -> Callable[Parameters, Output]:
            if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
                raise TypeError("A generator does its work after it has returned, so it cannot be gated.")
            name, signature = tool or function.__name__, inspect.signature(function)

            def bind(
                *args: Parameters.args, **kwargs: Parameters.kwargs
            ) -> tuple[JsonObject, Callable[[object], Output]]:
                bound = signature.bind(*args, **kwargs)
                return input_of(bound), lambda _: function(*bound.args, **bound.kwargs)

            def plain(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Output:
                return self.run(name, *bind(*args, **kwargs))

            async def awaited(*args: Parameters.args, **kwargs: Parameters.kwargs) -> object:
                shown, call = bind(*args, **kwargs)
                return await self.arun(name, shown, cast(Callable[[object], Awaitable[object]], call))

            gated = awaited if inspect.iscoroutinefunction(function) else plain
            return cast(Callable[Parameters, Output], functools.wraps(function)(gated))

        return decorate

    def ask(self, tool: str, input: JsonObject, *, call_id: str | None = None) -> CallStatus:
        """Asks without waiting, and runs nothing. `run` with the same call id and input runs it later."""
        attempt = self._attempt(tool, input, call_id)
        return self._gate_for_call().ask(attempt)

    def status(self, call_id: str) -> CallStatus | None:
        """Where a call stands now. None if the session has no such call."""
        return self._attach()[1].status(call_id)

    def run(
        self,
        tool: str,
        input: JsonObject,
        function: Callable[[dict[str, object]], Output],
        *,
        call_id: str | None = None,
        wait: bool = True,
    ) -> Output:
        """Calls `function` with the approved input, if the gate starts the call. A call id runs at most once.

        With `wait=False` it raises `CallRefusedError` where it would wait, and leaves the request open.
        """
        if inspect.iscoroutinefunction(function):
            raise TypeError("An async function needs `await session.arun(…)`.")
        attempt = self._attempt(tool, input, call_id)
        gate = self._gate_for_call()
        gate.start(attempt, wait, self._on_waiting)
        try:
            output = function(snapshot(attempt.input))
        except BaseException as error:
            self._report(gate, attempt, True, str(error) or type(error).__name__)
            raise
        self._report(gate, attempt, False, describe(output))
        return output

    async def arun(
        self,
        tool: str,
        input: JsonObject,
        function: Callable[[dict[str, object]], Awaitable[Output]],
        *,
        call_id: str | None = None,
        wait: bool = True,
    ) -> Output:
        """As `run`, for an async function. Cancelling the task withdraws a call that waits."""
        attempt = self._attempt(tool, input, call_id)
        gate = await in_own_thread(self._gate_for_call)
        try:
            await in_own_thread(lambda: gate.start(attempt, wait, self._on_waiting))
        except asyncio.CancelledError:
            await in_own_thread(lambda: gate.withdraw(attempt))
            raise
        try:
            output = await function(snapshot(attempt.input))
        except BaseException as error:
            message = str(error) or type(error).__name__
            await in_own_thread(lambda: self._report(gate, attempt, True, message))
            raise
        await in_own_thread(lambda: self._report(gate, attempt, False, describe(output)))
        return output

    def end(self) -> None:
        """Ends the session, which withdraws the calls that still wait."""
        gate = self._attach()[1]
        self._has_ended = True
        for report in self._reports:
            report.join()
        gate.end()

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        if self._attached:
            self.end()

    def _attempt(self, tool: str, input: JsonObject, call_id: str | None) -> Attempt:
        return Attempt(call_id or str(uuid.uuid4()), tool, snapshot(input), self.user_request)

    def _attach(self) -> tuple[str, Gate]:
        with self._lock:
            is_idle = not self._has_ended and time.time() - self._last_call_at > REATTACH_AFTER_IDLE_SECONDS
            if self._attached and not is_idle:
                return self._attached
            match self._server.post("/v1/attached-sessions", self._attachment):
                case {"session_id": str(session_id), "gate_token": str(token)}:
                    endpoint = Endpoint(self._server.url, token, self._server.timeout)
                    self._attached, self._last_call_at = (
                        (session_id, Gate(endpoint, self._retry)),
                        time.time(),
                    )
                    return self._attached
            raise self._server.bad_answer("the new session has no token")

    def _gate_for_call(self) -> Gate:
        gate = self._attach()[1]
        self._last_call_at = time.time()
        return gate

    def _report(self, gate: Gate, attempt: Attempt, is_error: bool, content: str) -> None:
        report = gate.report(attempt, is_error, content)
        with self._lock:
            self._reports = [*filter(threading.Thread.is_alive, self._reports), report]
        report.join(REPORT_WAIT_SECONDS)
