"""Says what went wrong with a call, in words that blame neither the model nor its Prolog."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from ludolog.backends.keys import redact
from ludolog.errors import BackendError

_MAX_DETAIL = 300
_MAX_READ = 8000
_PREFIXES = re.compile(r"^(\s*(litellm\.)?\w*(Error|Exception|Timeout)\w*\s*[:-]\s*|Error code: \d+ - )+")
_OVERFLOW = re.compile(
    r"context (length|size|window|limit)|context (the )?overflows|n_ctx\b|max_model_len|prompt is too long"
    r"|`inputs` tokens \+",
    re.IGNORECASE,
)
_NO_MODEL = re.compile(
    r"\bmodel\b\W+\S+\W+(does not exist|not found)|invalid model|not a valid model|model_not_found",
    re.IGNORECASE,
)
_DELAY = re.compile(r"retryDelay\W+([\d.]+)(s)|(?:retry|try again) in ([\d.]+) ?(ms|s)", re.IGNORECASE)
_BROKEN_ENDINGS = ("insufficient_system_resource", "error", "network_error", "abort", "aborted")


@dataclass(frozen=True)
class Failure:
    kind: str
    message: str
    detail: str = ""
    """What the server said, with no key in it."""
    passing: bool = False
    """Worth another try."""
    retry_after: float | None = None
    timed_out: bool = False

    def error(self) -> BackendError:
        quoted = f" The server said: {self.detail[:_MAX_DETAIL]}" if self.detail else ""
        return BackendError(self.message + quoted, self.kind)


def explain(error: Exception, name: str, where: str, key: str | None, key_advice: str) -> Failure:
    """`where` is the provider or the server's address."""
    if isinstance(error, BackendError):
        return Failure(error.kind, f"{name}: {error} Check that {where} serves this model.", passing=True)
    kinds = {kind.__name__ for cause in _causes(error) for kind in type(cause).__mro__}
    status = getattr(error, "status_code", None)
    said = " ".join(_PREFIXES.sub("", redact(str(error), [key])).partition("Traceback (most")[0].split())
    is_page = "<html" in said.lower() or "<!doctype" in said.lower()
    detail = "" if is_page else said[:_MAX_READ]
    if spent := _spent_allowance(detail, status, name, where):
        return Failure("quota", spent, detail)
    if status in (401, 403) or re.search(r"API key not valid|API_KEY_INVALID", said):
        verdict = "did not accept the key" if key else "wants a key"
        return Failure("key", f"{where} {verdict} for {name}. {key_advice}", detail)
    if status == 429:
        message = f"{where} has reached its rate limit for {name}. Wait a little, then try again."
        return Failure("rate-limit", message, detail, True, _retry_after(error, detail))
    if "ContextWindowExceededError" in kinds or _OVERFLOW.search(detail):
        return Failure(
            "context", f"The request is too long for the context of {name}. Shorten the text.", detail
        )
    if status == 404 or _NO_MODEL.search(detail):
        return Failure("not-found", f"{where} has no model {name}. Check the name and the address.", detail)
    if status == 405 or "Unexpected endpoint" in detail:
        return _no_model_server(where, detail)
    if midway := re.search(r"response from Ollama: \{.error.: .(.*).\}", detail):
        return Failure("outage", f"{where} failed in the middle of the reply. Try again.", midway[1], True)
    if kinds & {"Timeout", "TimeoutException", "APITimeoutError"}:
        return Failure(
            "outage", f"{where} did not answer in time. Try again later.", "", True, timed_out=True
        )
    if kinds & {"ConnectError", "ConnectionRefusedError", "ProxyError"} or "Connection error" in said:
        message = f"Cannot connect to {where}. Check the network, the address, and that the server runs."
        return Failure("outage", message, passing=True)
    if kinds & {"RemoteProtocolError", "ReadError"} or "before a finish_reason" in said:
        return _broken_off(where)
    if status in (400, 413, 422) or "ErrorInReply" in kinds:
        return Failure("bad-request", f"{where} refused the request for {name}.", detail)
    if "invalid response" in said.lower() or kinds & {"JSONDecodeError", "AssertionError", "KeyError"}:
        return _no_model_server(where, "")
    message = f"{where} has an outage, or is overloaded. Try again later."
    return Failure("outage", message, detail, True, _retry_after(error, detail))


def ending_failure(where: str, text: str, reason: str | None, *, streamed: bool) -> Failure | None:
    """What is wrong with a reply that came with no error, by the way in which it ended."""
    if not reason:
        return (
            Failure("no-stream", f"{where} sent an empty stream.")
            if streamed and not text
            else _broken_off(where)
        )
    if reason.lower() in _BROKEN_ENDINGS:
        return Failure(
            "outage", f"{where} gave up in the middle of the reply. Try again later.", reason, True
        )
    if reason == "content_filter":
        return Failure("filtered", f"{where} withheld the reply under its content rules. Reword the text.")
    return None


def _spent_allowance(said: str, status: object, name: str, where: str) -> str | None:
    """Gemini words a limit for each minute as OpenAI words an empty account."""
    if status == 429 and re.search(r"limit: 0\b|quota(Value|_limit_value)\W+0\b", said):
        return f"The plan at {where} allows no calls to {name}. Choose another model, or another plan."
    if status == 429 and re.search("per ?day|daily", said, re.IGNORECASE):
        return f"The daily limit at {where} is used up for {name}. Try again tomorrow, or raise the limit."
    passes = _DELAY.search(said) or "RESOURCE_EXHAUSTED" in said
    if status == 402 or (
        not passes and re.search("insufficient_quota|your current quota|credit balance", said)
    ):
        return f"The account at {where} has no credit left for {name}. Add some."
    return None


def _no_model_server(where: str, detail: str) -> Failure:
    return Failure("bad-reply", f"{where} did not answer as a model server does. Check the address.", detail)


def _broken_off(where: str) -> Failure:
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


def _retry_after(error: Exception, said: str) -> float | None:
    for value in _retry_headers(error):
        with suppress(ValueError):
            return max(0.0, float(value))
        with suppress(ValueError, TypeError):
            return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    if found := _DELAY.search(said):
        with suppress(ValueError):
            return float(found[1] or found[3]) / (1000 if found[4] == "ms" else 1)
    return None
