"""Which language an annotator's page is in. The team's own pages are English."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.utils import translation

_THEIRS = ("/annotate/", "/join/")


def visitors_language(
    get_response: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    """For pages that know no study, such as a bad link or an outage, and must not ask for one.

    They go by the cookie that the study's link set, or else by the browser's wish. A view that has
    the study overrides this with its language.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path.startswith(_THEIRS):
            return get_response(request)
        with translation.override(translation.get_language_from_request(request)):
            return get_response(request)

    return middleware
