"""Headers that protect every reply."""

from csp.middleware import CSPMiddleware
from django.http import HttpRequest, HttpResponseBase

from sayso.refusals import View


def secure_over_https(get_response: View) -> View:
    """Cookies set over HTTPS stay on HTTPS, whether or not SAYSO_URL names the proxy."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if response.cookies and request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response

    return middleware


class ContentPolicy(CSPMiddleware):  # type: ignore[misc]
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> object:
        # JSON may load nothing at all, and building a page's policy would cost a tenth of a vote.
        if response.get("Content-Type") == "application/json":
            response["Content-Security-Policy"] = "default-src 'none'; frame-ancestors 'none'"
            return response
        return super().process_response(request, response)
