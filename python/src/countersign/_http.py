import http.client
import json
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from ._errors import CountersignError

MAX_BODY_BYTES = 4 * 1024 * 1024
PASSING_STATUSES = (429, 502, 503, 504)

JsonObject = Mapping[str, object]


@dataclass(frozen=True)
class Endpoint:
    """It follows no redirect and uses no proxy, so the token goes only to the server."""

    url: str
    token: str = field(repr=False)
    timeout: float

    def post(self, path: str, body: JsonObject, *, wait: float = 0, retry: float = 2) -> JsonObject:
        """Every request is safe to repeat, so a server that is away is tried for `retry` seconds."""
        payload = json.dumps({name: value for name, value in body.items() if value is not None}).encode()
        if len(payload) > MAX_BODY_BYTES:
            raise CountersignError(
                "The request is larger than Countersign's limit of 4 MiB.", "PAYLOAD_TOO_LARGE"
            )
        give_up_at = None
        pause = 0.05
        while True:
            sent_at = time.monotonic()
            try:
                return self._post_once(path, payload, wait)
            except CountersignError as error:
                # A long poll may have been healthy until now.
                give_up_at = give_up_at or (time.monotonic() if wait else sent_at) + retry
                is_passing = error.code == "UNREACHABLE" or error.status in PASSING_STATUSES
                if not is_passing or time.monotonic() + pause > give_up_at:
                    raise
            time.sleep(pause)
            pause = min(pause * 2, 1)

    def bad_answer(self, fault: str, status: int | None = None) -> CountersignError:
        return CountersignError(
            f"{self.url} did not answer as Countersign does: {fault}.", "BAD_ANSWER", status
        )

    def _post_once(self, path: str, payload: bytes, wait: float) -> JsonObject:
        url = urlsplit(self.url)
        connect = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        try:
            with closing(connect(url.netloc, timeout=wait + self.timeout)) as connection:
                connection.request("POST", url.path + path, payload, headers)
                response = connection.getresponse()
                status, text = response.status, response.read()
        except (OSError, http.client.HTTPException) as error:
            raise CountersignError(
                f"Cannot reach Countersign at {self.url}: {error}.", "UNREACHABLE"
            ) from None
        return self._read(status, text)

    def _read(self, status: int, text: bytes) -> JsonObject:
        try:
            body = json.loads(text)
        except ValueError:
            body = None
        match body:
            case dict() if 200 <= status < 300:
                return body
            case {"error": {"code": str(code), "message": message}}:
                raise CountersignError(f"Countersign answered {status}: {message}", code, status)
        raise self.bad_answer(f"status {status}", status)
