"""A tool behind the gate, with nothing but HTTP and the standard library.

COUNTERSIGN_URL=... COUNTERSIGN_KEY=... python3 examples/plain_http.py
"""

import contextlib
import http.client
import json
import os
import time
import urllib.error
import urllib.request
import uuid
import warnings

URL = os.environ["COUNTERSIGN_URL"].strip().rstrip("/")
KEY = os.environ["COUNTERSIGN_KEY"].strip()


class NotRun(Exception):
    """The gate did not let the call run. The message is for the model."""


def post(path, token, body, retry_seconds=2):
    """Every request here is safe to repeat, so a restart of the server is waited out."""
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    request = urllib.request.Request(URL + path, json.dumps(body).encode(), headers)
    give_up_at = None
    while True:
        try:
            with urllib.request.urlopen(request, timeout=body.get("wait_seconds", 0) + 10) as response:
                return json.load(response)
        except (OSError, http.client.HTTPException) as error:
            if isinstance(error, urllib.error.HTTPError) and error.code not in (429, 502, 503, 504):
                raise RuntimeError(f"Countersign answered {error.code}: {error.read().decode()}") from None
            give_up_at = give_up_at or time.monotonic() + retry_seconds
            if time.monotonic() > give_up_at:
                raise
            time.sleep(0.5)


def call_tool(token, tool, tool_input, run):
    """Runs `run(**tool_input)` only if the gate starts the call. Any failure before that raises."""
    call_id, attempt = str(uuid.uuid4()), str(uuid.uuid4())
    call = {"call_id": call_id, "attempt": attempt, "tool": tool, "input": tool_input}
    try:
        answer = post("/gate/calls", token, call)
        if answer["state"] == "pending":
            print("Waiting for approval at", answer.get("url"), flush=True)
        while answer["state"] in ("pending", "approved"):
            answer = post("/gate/calls", token, {**call, "wait_seconds": 25}, retry_seconds=60)
    except BaseException:
        with contextlib.suppress(Exception):
            post(f"/gate/calls/{call_id}/cancel", token, {})
        raise

    if answer["state"] == "denied":
        raise NotRun(answer["result"]["content"])
    if answer["state"] != "started" or answer["run"] is not True:
        raise NotRun("This call may have run already. Do not retry it blindly.")

    def report(is_error, content):
        result = {"attempt": attempt, "is_error": is_error, "content": content[:100_000]}
        try:
            post(f"/gate/calls/{call_id}/result", token, result, retry_seconds=60)
        except Exception as error:  # The call has run, so this must not look like its failure.
            warnings.warn(f"The result was not recorded: {error}", stacklevel=1)

    try:
        output = run(**tool_input)
    except Exception as error:
        report(True, str(error))
        raise
    report(False, json.dumps(output))
    return output


def create_task(title):
    return {"id": 1, "title": title}


if __name__ == "__main__":
    session = {"title": "Python example", "external_id": str(uuid.uuid4())}
    gate_token = post("/v1/attached-sessions", KEY, session)["gate_token"]
    try:
        task = call_tool(gate_token, "create_task", {"title": "Renew the domain"}, create_task)
        print("The tool said:", json.dumps(task))
    except NotRun as refusal:
        print("Not run:", refusal)
    finally:
        post("/gate/end", gate_token, {})
