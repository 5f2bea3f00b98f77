"""Says what went wrong with a call, in words that blame neither the model nor its Prolog."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from ludolog.backends.keys import redact
from ludolog.errors import BackendError

_MAX_DETAIL = 240
_PREFIXES = re.compile(r"^(\s*(litellm\.)?\w*(Error|Exception|Timeout)\w*\s*[:-]\s*|Error code: \d+ - )+")


@dataclass(frozen=True)
class Failure:
    kind: str
    message: str
    detail: str = ""
    """What the server said, with no key in it."""
    passing: bool = False
    """Worth another try."""
    retry_after: float | None = None

    def error(self) -> BackendError:
        return BackendError(
            self.message + (f" The server said: {self.detail}" if self.detail else ""), self.kind
        )


def explain(error: Exception, name: str, where: str, key: str | None, key_advice: str) -> Failure:
    """`where` is the provider or the server's address."""
    if isinstance(error, BackendError):
        return Failure(error.kind, f"{name}: {error} Check that {where} serves this model.", passing=True)
    kinds = {kind.__name__ for cause in _causes(error) for kind in type(cause).__mro__}
    status = getattr(error, "status_code", None)
    said = " ".join(_PREFIXES.sub("", redact(str(error), [key])).partition("Traceback (most")[0].split())
    is_page = "<html" in said.lower() or "<!doctype" in said.lower()
    detail = "" if is_page else said[:_MAX_DETAIL]
    if status == 402 or re.search("insufficient_quota|exceeded your current quota|credit balance", said):
        return Failure("quota", f"The account at {where} has no credit left for {name}. Add some.", detail)
    if status in (401, 403) or re.search(r"API key not valid|API_KEY_INVALID", said):
        verdict = "did not accept the key" if key else "wants a key"
        return Failure("key", f"{where} {verdict} for {name}. {key_advice}", detail)
    if status == 429:
        message = f"{where} has reached its rate limit for {name}. Wait a little, then try again."
        return Failure("rate-limit", message, detail, True, _retry_after(error))
    if "ContextWindowExceededError" in kinds:
        return Failure("context", f"The request is too long for {name}. Shorten the text.", detail)
    if status == 404:
        return Failure("not-found", f"{where} has no model {name}. Check the name and the address.", detail)
    if kinds & {"Timeout", "TimeoutException", "APITimeoutError"}:
        return Failure("outage", f"{where} did not answer in time. Try again later.", passing=True)
    if kinds & {"ConnectError", "ConnectionRefusedError", "ProxyError"} or "Connection error" in said:
        message = f"Cannot connect to {where}. Check the network, the address, and that the server runs."
        return Failure("outage", message, passing=True)
    if kinds & {"RemoteProtocolError", "ReadError"} or "before a finish_reason" in said:
        return broken_off(where)
    if status in (400, 413, 422):
        return Failure("bad-request", f"{where} refused the request for {name}.", detail)
    if "invalid response" in said.lower() or kinds & {"JSONDecodeError", "AssertionError", "KeyError"}:
        return Failure("bad-reply", f"{where} did not answer as a model server does. Check the address.")
    message = f"{where} has an outage, or is overloaded. Try again later."
    return Failure("outage", message, detail, True, _retry_after(error))


def broken_off(where: str) -> Failure:
    return Failure(
        "outage", f"The connection to {where} broke in the middle of the reply. Try again.", passing=True
    )


def _causes(error: BaseException) -> list[BaseException]:
    chain = [error]
    while len(chain) < 10 and (cause := chain[-1].__cause__ or chain[-1].__context__):
        chain.append(cause)
    return chain


def _retry_headers(error: Exception) -> Iterator[str]:
    for cause in _causes(error):
        response = getattr(cause, "response", None)
        for headers in (getattr(cause, "litellm_response_headers", None), getattr(response, "headers", None)):
            if headers and headers.get("retry-after"):
                yield str(headers["retry-after"])


def _retry_after(error: Exception) -> float | None:
    for value in _retry_headers(error):
        with suppress(ValueError):
            return max(0.0, float(value))
        with suppress(ValueError, TypeError):
            return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return None
