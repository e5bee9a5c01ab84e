"""An HTTP client for one API host. The token is sent only to that host, in a header."""

import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from lensgate.domain.errors import ForgeError
from lensgate.domain.masking import mask

if TYPE_CHECKING:
    import ssl

    import httpx

PATIENCE_S = 120
"""The most that one client waits for rate limits, in all."""
_DEFAULT_WAIT_S = 60
"""The wait that GitHub recommends when a response names none."""
_ATTEMPTS = 4
_MAX_PAGES = 300
_PERMANENT_ERRORS = ("FORBIDDEN", "INSUFFICIENT_SCOPES", "NOT_FOUND")
"""GraphQL error types that are not retried. GitLab's errors and GitHub's internal faults have no type."""
_THROTTLED = re.compile("rate limit|submitted too quickly", re.IGNORECASE)
_REMEDIES = {
    401: "Check that the token is valid and has not expired.",
    403: "Check the token's permissions: it must be able to read the project and write to its requests.",
    404: "Check the number, and that the token can see the project.",
}


class RequestRefused(ForgeError):
    """The forge rejected this request. Other requests may succeed."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message, _REMEDIES.get(status, ""))
        self.status = status


class Client:
    # Shared, as a command or a service makes several clients, and the forge counts their writes together.
    _writing = threading.Lock()
    _last_write: ClassVar[dict[str, float]] = {}

    def __init__(self, api: str, token: str, headers: Mapping[str, str], write_interval_s: float = 0) -> None:
        import httpx

        self.api = api
        self.sleep: Callable[[float], None] = time.sleep
        self.now = datetime.now(UTC)
        """The forge's own clock, as of its latest answer."""
        self._token = token
        self._write_interval_s = write_interval_s
        self._wait_left_s: float = PATIENCE_S
        self._home = httpx.URL(api)
        self._http = httpx.Client(
            headers={**headers, "Authorization": f"Bearer {token}", "User-Agent": "lensgate"},
            timeout=30,
            verify=_tls_context(),
            # With no idle connection there is nothing to close, and none can go stale during a review.
            limits=httpx.Limits(max_keepalive_connections=0),
        )

    def call(self, method: str, path: str, body: Mapping[str, Any] | None = None) -> Any:
        with nullcontext() if method == "GET" else self._paced():
            return self._json(self._send(method, self.api + path, body, repeatable=method != "POST"))

    def download(self, path: str) -> bytes:
        """Return a file. The forge may redirect to its storage on another host, which is not sent the token."""
        return self._send("GET", self.api + path, None, repeatable=True, any_host=True).content

    def query(self, url: str, query: str, **variables: str) -> Any:
        """Run a GraphQL query, with retries. GraphQL reports even rate limits and server faults with status 200."""
        for attempt in range(_ATTEMPTS):
            response = self._send("POST", url, {"query": query, "variables": variables}, repeatable=True)
            answer = self._json(response)
            if not (errors := answer.get("errors")):
                return answer["data"]
            types = [str(each.get("type")) for each in errors if isinstance(each, dict)]
            if attempt == _ATTEMPTS - 1 or any(each in _PERMANENT_ERRORS for each in types):
                break
            # GitHub sends both RATE_LIMITED and RATE_LIMIT.
            if any(each.startswith("RATE_LIMIT") for each in types) or _THROTTLED.search(str(errors)):
                named = self._requested_wait(response)
                self._wait(_DEFAULT_WAIT_S if named is None else named)
            else:
                self.sleep(2**attempt / 4)
        raise RequestRefused(f"{self._home.host} refused a query: {self._masked(str(errors))}.", 200)

    def pages(self, path: str, key: str | None = None) -> Iterator[Any]:
        """Yield a listing's items. `key` names them where a page is an object."""
        url = f"{self.api}{path}{'&' if '?' in path else '?'}per_page=100"
        for _ in range(_MAX_PAGES):
            response = self._send("GET", url, None, repeatable=True)
            yield from self._json(response)[key] if key else self._json(response)
            if "next" not in response.links:
                return
            url = str(response.url.join(response.links["next"]["url"]))
        raise ForgeError(f"{self._home.host} lists more than {_MAX_PAGES} pages for {path}.")

    @contextmanager
    def _paced(self) -> Iterator[None]:
        """Make one write at a time, the interval after the last one ended."""
        if not self._write_interval_s:
            yield
            return
        with self._writing:
            if self.api in self._last_write:
                self.sleep(max(0, self._last_write[self.api] + self._write_interval_s - time.monotonic()))
            try:
                yield
            finally:
                self._last_write[self.api] = time.monotonic()

    def _send(
        self, method: str, url: str, body: Mapping[str, Any] | None, *, repeatable: bool, any_host: bool = False
    ) -> "httpx.Response":
        """Send a request, with retries. A write with an unknown outcome is not repeated, as it may have succeeded."""
        import httpx

        for attempt in range(_ATTEMPTS):
            again = repeatable and attempt < _ATTEMPTS - 1
            pause = max(2**attempt / 4, self._write_interval_s if method in ("PATCH", "PUT", "DELETE") else 0)
            try:
                response = self._http.send(self._request(method, url, body, any_host=any_host))
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                if not again:
                    raise ForgeError(f"{self._home.host} could not be reached: {self._masked(repr(error))}.") from None
                self.sleep(pause)
                continue
            self.now = _parse_date(response.headers.get("date", "")) or datetime.now(UTC)
            if response.is_success:
                return response
            if response.has_redirect_location and (method == "GET" or response.status_code in (307, 308)):
                url = str(response.url.join(response.headers["location"]))
            elif (wait := self._rate_limit(response)) is not None:
                self._wait(wait)
            elif response.is_server_error and again:
                self.sleep(pause)
            else:
                said = f"{response.status_code} to {method} {response.url.path}: {self._masked(response.text)}"
                raise RequestRefused(f"{self._home.host} answered {said}.", response.status_code)
        raise ForgeError(f"{self._home.host} kept redirecting or limiting a request.", "Try again later.")

    def _request(self, method: str, url: str, body: Mapping[str, Any] | None, *, any_host: bool) -> "httpx.Request":
        target = self._home.join(url)
        request = self._http.build_request(method, target, json=body)
        if (target.scheme, target.netloc, target.userinfo) == (self._home.scheme, self._home.netloc, b""):
            return request
        if not (any_host and target.scheme in ("https", self._home.scheme)):
            raise ForgeError(
                f"{self._home.host} pointed to another address, {target.scheme}://{target.netloc.decode()}, "
                "which was not followed.",
                "Name the forge by the address that it uses for itself.",
            )
        del request.headers["Authorization"]
        return request

    def _rate_limit(self, response: "httpx.Response") -> float | None:
        """Return the seconds to wait, or None if this is no rate limit. GitHub also limits with a 403 or a 422."""
        if response.status_code not in (403, 422, 429):
            return None
        if (named := self._requested_wait(response)) is not None:
            return named
        return _DEFAULT_WAIT_S if response.status_code == 429 or _THROTTLED.search(response.text) else None

    def _requested_wait(self, response: "httpx.Response") -> float | None:
        headers = response.headers
        if (after := headers.get("retry-after", "")).isdecimal():
            return int(after)
        for prefix in ("x-ratelimit", "ratelimit"):
            if headers.get(f"{prefix}-remaining") == "0" and (reset := headers.get(f"{prefix}-reset", "")).isdecimal():
                return max(int(reset) - self.now.timestamp(), 1)
        return None

    def _wait(self, seconds: float) -> None:
        if seconds > self._wait_left_s:
            raise ForgeError(f"{self._home.host} is limiting requests for another {seconds:.0f} s.", "Try again then.")
        self._wait_left_s -= seconds
        self.sleep(seconds)

    def _json(self, response: "httpx.Response") -> Any:
        try:
            return response.json() if response.content else None
        except ValueError:
            raise ForgeError(f"{self._home.host} did not answer with JSON.", "Check the API's address.") from None

    def _masked(self, text: str) -> str:
        return " ".join(mask(text.replace(self._token, "[MASKED:token]")[:2000]).split())[:300]


@cache
def _tls_context() -> "ssl.SSLContext":
    """Return a shared TLS context, as loading certificates is slow. SSL_CERT_FILE names a private authority."""
    import httpx

    return httpx.create_ssl_context()


def _parse_date(header: str) -> datetime | None:
    try:
        return parsedate_to_datetime(header).astimezone(UTC)
    except ValueError:
        return None
