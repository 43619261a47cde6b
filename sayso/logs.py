"""One line for each event, as text or JSON, with no secret in it."""

import json
import logging
import os
import re
from datetime import UTC, datetime
from typing import Any

from django.http import HttpRequest

from analysis.errors import InputError

LEVELS = ("debug", "info", "warning", "error")
OUR_LOGGERS = ("sayso", "reports", "models_app", "annotation", "jobs", "analysis")
NOT_FIELDS = {*vars(logging.makeLogRecord({})), "message", "request", "data"}
CREDENTIALS = re.compile(r"(?<=://)[^/@\s]+(?=@)|(?:(?<=Bearer )|(?<=Token ))[\w.~+/=-]{16,}")
SECRET_VARIABLE = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")


def route(request: HttpRequest) -> str:
    """The pattern of an address stands in for it, since a personal link is a password."""
    return f"/{request.resolver_match.route}" if request.resolver_match else "(not routed)"


class Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self.as_json = as_json
        self.secrets = [
            value
            for name, value in os.environ.items()
            if SECRET_VARIABLE.search(name) and len(value) >= 8
        ]

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        fields = {name: value for name, value in vars(record).items() if name not in NOT_FIELDS}
        message = self.clean(record.getMessage(), record)
        trace = self.clean(self.formatException(record.exc_info), record) if record.exc_info else ""
        if self.as_json:
            head = {"time": time, "level": record.levelname.lower(), "logger": record.name}
            tail = {"traceback": trace} if trace else {}
            return json.dumps(head | {"message": message} | fields | tail, default=str)
        pairs = "".join(f" {name}={value}" for name, value in fields.items())
        return f"{time} {record.levelname} {record.name}: {message}{pairs}\n{trace}".rstrip()

    def clean(self, text: str, record: logging.LogRecord) -> str:
        request = getattr(record, "request", None)
        if isinstance(request, HttpRequest) and request.path != "/":
            # Django writes the path with its special characters escaped.
            for path in (request.path.encode("unicode_escape").decode(), request.path):
                text = text.replace(path, route(request))
        for secret in self.secrets:
            text = text.replace(secret, "***")
        return CREDENTIALS.sub("***", text)


def configuration() -> dict[str, Any]:
    level = os.environ.get("SAYSO_LOG_LEVEL", "").lower() or "warning"
    style = os.environ.get("SAYSO_LOG_FORMAT", "").lower() or "text"
    if level not in LEVELS:
        raise InputError(f"SAYSO_LOG_LEVEL is {level!r}. Use one of {', '.join(LEVELS)}.")
    if style not in ("text", "json"):
        raise InputError(f"SAYSO_LOG_FORMAT is {style!r}. Use text or json.")
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"line": {"()": "sayso.logs.Formatter", "as_json": style == "json"}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            # Other libraries stay at WARNING: below it they log addresses and headers.
            **{name: {"level": level.upper()} for name in OUR_LOGGERS},
            "django": {"handlers": [], "level": "WARNING"},
            "django.request": {"level": "ERROR"},
            "_granian": {"handlers": []},
        },
    }
