class CountersignError(Exception):
    """Countersign could not be reached or understood, or it refused the request itself.

    `code` is `UNREACHABLE`, `BAD_ANSWER`, `NOT_CONFIGURED`, or the server's own error code.
    """

    def __init__(self, message: str, code: str = "", status: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.status = status


class CallRefusedError(Exception):
    """The gate did not let this call run. The message is written for the model.

    `state` is `denied`, `pending` with `wait=False`, or that of an earlier call with the same id.
    A denial's `cause` is `person`, `expired`, `policy` or `cancelled`.
    """

    def __init__(self, message: str, state: str = "denied", cause: str | None = None) -> None:
        super().__init__(message)
        self.state = state
        self.cause = cause
