"""Serves one call of the API in this process, and runs the jobs that it starts."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import httpx
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.handlers.wsgi import WSGIRequest
from django.urls import Resolver404, resolve

from analysis.errors import InputError
from analysis.progress import Progress, silent
from annotation.api.authentication import IN_PROCESS
from jobs import actions, states
from jobs.models import Job
from jobs.sweeper import release_abandoned

CALLER = "Python on this machine"
PIECE = 1 << 20


def caller() -> User:
    """Whoever can open the data folder may do all, as with the commands.

    Studies and jobs need an account to name. The stored one has no rights and cannot sign in.
    """
    locked = {"is_active": False, "password": make_password(None)}
    user = User.objects.get_or_create(username=CALLER, defaults=locked)[0]
    user.is_active = user.is_superuser = True
    return user


def serve(request: httpx.Request, user: User, progress: Progress) -> httpx.Response:
    """Middleware is left out: it guards a site against the network, and there is none."""
    try:
        view = resolve(request.url.path)
    except Resolver404:
        return httpx.Response(404, json={"detail": f"The API has no {request.url.path}."})
    if request.method == "POST" or request.extensions["job"]:
        release_abandoned()  # No worker may be there to notice that a kernel was killed in a job.
    assert isinstance(request.stream, Iterable)
    with _spooled(request.stream) as body, actions.started_here() as jobs:
        asked = WSGIRequest(_environ(request, body) | {IN_PROCESS: user})
        asked.resolver_match = view
        try:
            reply = view.func(asked, *view.args, **view.kwargs)
        finally:
            asked.close()
        jobs += filter(None, [request.extensions["job"]])
        _run(jobs, progress)
    if hasattr(reply, "render"):
        reply.render()
    try:
        content = _spooled(_watched(reply, progress))
    finally:
        reply.close()
    return httpx.Response(reply.status_code, headers=list(reply.items()), content=_pieces(content))


def _run(jobs: list[int], progress: Progress) -> None:
    """A job may add to the list. One that fails has its error in its row, for the caller."""
    try:
        while jobs:
            if job := Job.objects.filter(pk=jobs.pop(0)).first():
                with suppress(InputError):
                    actions.carry_out(job, progress if job.cancellable else silent)
    except KeyboardInterrupt:
        for job in Job.objects.filter(pk__in=jobs):
            if job.cancellable:
                states.cancel(job)
            else:
                actions.carry_out(job)
        raise


def _environ(request: httpx.Request, body: IO[bytes]) -> dict[str, Any]:
    return {
        "REQUEST_METHOD": request.method,
        "PATH_INFO": request.url.path.encode().decode("latin-1"),
        "QUERY_STRING": request.url.query.decode(),
        "CONTENT_TYPE": request.headers.get("Content-Type", ""),
        "CONTENT_LENGTH": request.headers.get("Content-Length", ""),
        "HTTP_HOST": request.headers["Host"],
        "wsgi.url_scheme": request.url.scheme,
        "wsgi.input": body,
    }


def _watched(pieces: Iterable[bytes], progress: Progress) -> Iterator[bytes]:
    for piece in pieces:
        progress(0, 0, "")  # Where Ctrl+C stops a long export.
        yield piece


def _spooled(pieces: Iterable[bytes]) -> IO[bytes]:
    file = SpooledTemporaryFile(8 * PIECE)  # noqa: SIM115
    for piece in pieces:
        file.write(piece)
    file.seek(0)
    return file


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while piece := file.read(PIECE):
            yield piece
