import json
import os
import re
from pathlib import Path
from urllib.parse import urlsplit

from ._errors import CountersignError

LOOPBACK = re.compile(r"(localhost|127(\.\d+){3}|\[::1\])(:|/|$)", re.IGNORECASE)


def not_configured(message: str) -> CountersignError:
    return CountersignError(message, "NOT_CONFIGURED")


def server_url(typed: str) -> str:
    """A server's address as a person types it, in the one form that is compared."""
    text = typed.strip()
    scheme = "" if "://" in text else "http://" if LOOPBACK.match(text) else "https://"
    try:
        url = urlsplit(scheme + text)
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and "@" not in url.netloc:
            return f"{url.scheme}://{url.netloc.lower()}{url.path.rstrip('/')}"
    except ValueError:
        pass
    raise not_configured("The server's address must look like https://countersign.example.com.")


def stored_credentials() -> tuple[str, str]:
    path = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "countersign/credentials.json")
    try:
        stored = json.loads(path.read_bytes())
        return server_url(stored["url"]), str(stored["key"])
    except FileNotFoundError:
        fix = "Run `countersign login`, or set COUNTERSIGN_URL and COUNTERSIGN_KEY."
        raise not_configured(f"Not logged in: there is no {path}. {fix}") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise not_configured(f"{path} is damaged. Run `countersign login` again.") from None


def find_credentials(url: str | None, key: str | None) -> tuple[str, str]:
    """What the caller gives, else the environment, else what `countersign login` stored."""
    url = (url or os.environ.get("COUNTERSIGN_URL", "")).strip()
    url = url and server_url(url)
    key = (key or os.environ.get("COUNTERSIGN_KEY", "")).strip()
    if not (url and key):
        stored_url, stored_key = stored_credentials()
        if url and url != stored_url:
            raise not_configured(
                f"The stored key is for {stored_url}. Set COUNTERSIGN_KEY, or log in to {url}."
            )
        url, key = stored_url, key or stored_key
    # The error that a bad header raises would quote the key.
    if re.search(r"[^!-~]", key):
        raise not_configured("The key has a space or another character that no key has.")
    return url, key
