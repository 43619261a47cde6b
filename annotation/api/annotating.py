"""The annotator's calls. They are plain Django views, as DRF would double their cost."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import orjson
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils import translation
from django.utils.translation import gettext
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_http_methods

from analysis.errors import InputError
from annotation.access import View
from annotation.identity import annotator_of, bearer_token, voter_by_token
from annotation.journey.actions import work_after_finish
from annotation.models import Annotator, Study
from annotation.queue import releasing
from annotation.queue.leasing import RETRY_AFTER, next_batch
from annotation.queue.opaque import item_id_of, opaque_id, shuffle_seed
from annotation.queue.voting import ClosedError, NotTheirsError, cast_vote

MAX_BODY = 200_000
MAX_REVISION = 2**62
MAX_SECONDS = 24 * 3600

Json = dict[str, Any]


def _reply(status: int, body: Json) -> HttpResponse:
    headers = {"Cache-Control": "no-store"}
    return HttpResponse(orjson.dumps(body), "application/json", status, headers=headers)


def _call(method: str) -> Callable[[Callable[..., Json]], View]:
    """Turns a function of the annotator and the request's JSON into a view."""

    def decorate(function: Callable[..., Json]) -> View:
        def answer(request: HttpRequest, slug: str, **arguments: str) -> HttpResponse:
            annotator = annotator_of(request, slug, voter_by_token)
            if annotator is None:
                return _reply(401, {"detail": "Open your link to this study again."})
            with translation.override(annotator.study.language):
                return serve(request, annotator, **arguments)

        def serve(request: HttpRequest, annotator: Annotator, **arguments: str) -> HttpResponse:
            if request.META.get("HTTP_X_ANNOTATOR", str(annotator.pk)) != str(annotator.pk):
                return _reply(403, {"detail": gettext("Somebody else has opened their link here.")})
            if annotator.stage != Annotator.Stage.QUALIFIED:
                why = gettext("Consent and the onboarding test come first.")
                return _reply(403, {"detail": why})
            try:
                body = _body(request)
                reply = _reply(200, function(annotator, body, **arguments))
            except InputError as error:
                status = {NotTheirsError: 404, ClosedError: 409}.get(type(error), 400)
                return _reply(status, {"detail": str(error)})
            # Only a page with no item in hand waits for the bytes. Packing more would slow votes.
            is_waiting = body.get("have") == [] and "HTTP_X_ANNOTATOR" in request.META
            return gzip_page(lambda _: reply)(request) if is_waiting else reply

        protected = csrf_protect(answer)

        @csrf_exempt  # A browser never sends a bearer token by itself.
        @require_http_methods([method])
        @wraps(function)
        def view(request: HttpRequest, **arguments: str) -> HttpResponseBase:
            return (protected if bearer_token(request) is None else answer)(request, **arguments)

        return view

    return decorate


@_call("POST")
def next_items(annotator: Annotator, body: Json) -> Json:
    study, have = annotator.study, body.get("have", [])
    if not isinstance(have, list) or not all(isinstance(one, str) for one in have):
        raise InputError("have must be a list of item ids.")
    if not isinstance(resume := body.get("resume", True), bool):
        raise InputError("resume must be true or false.")
    batch = next_batch(annotator, {item_id_of(study, one) or 0 for one in have})
    if batch.reason == "left":
        batch = work_after_finish(annotator, resume)
    items = [
        {**study.task_type.present(data, shuffle_seed(annotator, pk)), "id": opaque_id(study, pk)}
        | ({"skipped_before": True} if pk in batch.skipped_before else {})
        for pk, data in batch.items
    ]
    reply: Json = {"items": items, "progress": _progress(annotator)}
    if batch.reason:
        reply["reason"] = batch.reason
    if batch.reason == "all_held":
        reply["retry_after"] = RETRY_AFTER
    return reply


@_call("PUT")
def vote(annotator: Annotator, body: Json, item: str) -> Json:
    answer, revision, seconds = body.get("answer"), body.get("revision"), body.get("seconds")
    if not isinstance(answer, dict):
        raise InputError("answer must be an object with a value for each question.")
    if revision is not None and not _is_revision(revision):
        raise InputError("revision must be a whole number, 0 or more.")
    replaces = body.get("replaces")
    if replaces is not None and not (type(replaces) is list and all(map(_is_revision, replaces))):
        raise InputError("replaces must be a list of revisions.")
    if seconds is not None and (type(seconds) not in (int, float) or seconds < 0):
        raise InputError("seconds must be a number, 0 or more.")
    seconds = None if seconds is None else min(seconds, MAX_SECONDS)
    marks, comment = body.get("marks"), body.get("comment")
    # A page that was opened while they were allowed must not lose its vote by them.
    if (marks or comment) and not (annotator.study.marks_and_comments or body.get("offered")):
        raise InputError("This study takes no marks or comments. Its owner can allow them.")
    item_id = _item_id(annotator, item)
    receipt = cast_vote(annotator, item_id, answer, revision, seconds, replaces, marks, comment)
    annotator.votes_cast = receipt.votes_cast
    return {"saved": True, "revision": receipt.revision, "progress": _progress(annotator)}


@_call("PUT")
def skip(annotator: Annotator, body: Json, item: str) -> Json:
    releasing.skip(annotator, _item_id(annotator, item))
    return {"saved": True, "progress": _progress(annotator)}


@_call("PUT")
def flag(annotator: Annotator, body: Json, item: str) -> Json:
    reason = body.get("reason") or ""
    if not isinstance(reason, str):
        raise InputError("reason must be a text.")
    releasing.report_broken(annotator, _item_id(annotator, item), reason)
    return {"saved": True, "progress": _progress(annotator)}


def _body(request: HttpRequest) -> Json:
    if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_BODY:
        raise InputError(f"The request is over {MAX_BODY:,} bytes.")
    if request.content_type == "multipart/form-data":
        return {}
    try:
        body = orjson.loads(request.body or b"{}")
    except orjson.JSONDecodeError as error:
        raise InputError(f"The request is not JSON: {error}.") from None
    if not isinstance(body, dict):
        raise InputError("The request must be a JSON object.")
    return body


def _is_revision(value: Any) -> bool:
    return type(value) is int and 0 <= value < MAX_REVISION


def _item_id(annotator: Annotator, opaque: str) -> int:
    item_id = item_id_of(annotator.study, opaque)
    if item_id is None:
        raise NotTheirsError
    return item_id


def _progress(annotator: Annotator) -> Json:
    return {
        "votes": annotator.votes_cast,
        "limit": annotator.study.item_limit,
        "guidelines": annotator.study.guidelines_version,
        "earned": f"{annotator.earned:.2f}",
        "closed": annotator.study.status == Study.Status.CLOSED,
    }
