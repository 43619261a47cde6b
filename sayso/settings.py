"""Django's settings, derived from a few environment variables (docs/settings.md)."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from csp.constants import NONE, SELF

from annotation.tasks.translation import ENGLISH
from annotation.tasks.translation import LANGUAGES as STUDY_LANGUAGES
from sayso import environment, logs

SAYSO_HOME = environment.home()
SECRET_KEY = environment.secret_key(SAYSO_HOME)
DEBUG = False

INSTALLED_APPS = [
    "reports",
    "models_app",
    "annotation",
    "jobs",
    "sayso.presses",
    "sayso.admin.SuperuserAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "sayso.monitoring.observe",
    "sayso.headers.ContentPolicy",
    "annotation.journey.language.visitors_language",
    "sayso.limits.size_limit",
    "sayso.limits.rate_limit",
    "sayso.headers.secure_over_https",
    "sayso.presses.middleware.once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "sayso.refusals.Outages",
]

ROOT_URLCONF = "sayso.urls"
WSGI_APPLICATION = "sayso.wsgi.application"
LANGUAGE_CODE = ENGLISH
LANGUAGES = list(STUDY_LANGUAGES.items())
TIME_ZONE = "UTC"

# Data

DATABASES = {"default": environment.database(SAYSO_HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REDIS_URL = environment.redis_url()
MEDIA_ROOT = SAYSO_HOME / "files"
DATA_UPLOAD_MAX_MEMORY_SIZE = 5_000_000
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedStaticFilesStorage"},
}

# Pages

# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
_assets = _package if (_package / "templates").is_dir() else _package.parent
_plotly = find_spec("plotly")
assert _plotly is not None and _plotly.origin is not None

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["annotation.pages.older"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "annotation.pages.rendering.Renderer"
STATIC_URL = "/static/"
STATIC_ROOT: Path | None = SAYSO_HOME / "static"
STATICFILES_DIRS = [_assets / "static", ("plotly", Path(_plotly.origin).parent / "package_data")]

# Where the site is reached

_url = environment.public_url()
_https = _url is not None and _url.scheme == "https"

SAYSO_URL = _url.geturl() if _url else ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += os.environ.get("SAYSO_ALLOWED_HOSTS", "").replace(",", " ").split()
if _url and _url.hostname:
    ALLOWED_HOSTS.append(_url.hostname)
    CSRF_TRUSTED_ORIGINS = [SAYSO_URL]

# The site itself speaks no TLS, so an https address means that a proxy stands before it.
SAYSO_PROXIED = _https
# A client that forges this header changes only the links in its own reply.
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if _https else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _https
SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^readyz$", r"^metrics$"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:", "blob:"],  # Plotly's "download as PNG" draws through both.
        "object-src": [NONE],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
        "form-action": [SELF, "https://app.prolific.com"],
    }
}

# Signing in

LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "studies"
LOGOUT_REDIRECT_URL = "sign-in"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
# By name and address together: a stranger cannot lock a user out, nor one user a whole campus.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False
AXES_CLIENT_IP_CALLABLE = "sayso.limits.client_address"
AXES_LOCKOUT_CALLABLE = "sayso.refusals.locked_out"

# The REST API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.api.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PARSER_CLASSES": [
        "sayso.limits.ShallowJSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_PAGINATION_CLASS": "annotation.api.paging.Paging",
    "EXCEPTION_HANDLER": "annotation.api.errors.handle",
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Sayso",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "POSTPROCESSING_HOOKS": ["annotation.api.schema.add_annotator_calls"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = logs.configuration()
