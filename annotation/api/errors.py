"""Turns bad input into a 400 with its message."""

from typing import Any

from rest_framework.exceptions import ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from analysis.errors import InputError


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    return exception_handler(
        ParseError(str(error)) if isinstance(error, InputError) else error, context
    )
