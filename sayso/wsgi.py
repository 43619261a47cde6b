"""The site as a WSGI application."""

from django.core.handlers.wsgi import WSGIHandler

from sayso.startup import collect_static, start_django

start_django()
collect_static()
application = WSGIHandler()
