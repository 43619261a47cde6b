"""Cookies that are set over HTTPS stay on HTTPS, whether or not SAYSO_URL names the proxy."""

from django.http import HttpRequest, HttpResponseBase

from sayso.refusals import View


def secure_over_https(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if response.cookies and request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response

    return middleware
