"""The site as a WSGI application."""

import sys
from importlib import import_module

from sayso.slots import Application
from sayso.startup import collect_static, start_django

# A vote gives up the interpreter at every query. Beside a thread that computes, such as an export,
# it would wait the default 5 ms each time to get it back, with its locks held.
sys.setswitchinterval(0.0005)

start_django()

# The REST framework loads these wherever it can, for features that Sayso does not use.
hidden = [name for name in ("pygments", "jinja2") if name not in sys.modules]
sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
import_module("rest_framework.views")
for name in hidden:
    del sys.modules[name]

collect_static()
application = Application()
