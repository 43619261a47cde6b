"""The real settings, in a throwaway data folder. DATABASE_URL and REDIS_URL apply as usual."""

# ruff: noqa: E402

import atexit
import os
import shutil
import tempfile

os.environ["SAYSO_HOME"] = tempfile.mkdtemp(prefix="sayso-test-")
atexit.register(shutil.rmtree, os.environ["SAYSO_HOME"], ignore_errors=True)

from sayso.settings import *  # noqa: F403
from sayso.settings import DATABASES, SAYSO_HOME

_database = DATABASES["default"]
if "sqlite" in _database["ENGINE"]:
    # On disk, so that threads and child processes share it.
    _database["TEST"] = {"NAME": str(SAYSO_HOME / "sayso.sqlite3")}
else:
    # A name of its own, so that several runs can share one server.
    _database["TEST"] = {"NAME": f"test_sayso_{os.getpid()}"}

PASSWORD_HASHERS = ["tests.hashers.QuickHasher"]
STATIC_ROOT = None
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = True

# A child process reaches these services only through the `site_env` fixture, which names the
# test database. Any other gets SQLite in its own data folder.
DATABASE_URL = os.environ.pop("DATABASE_URL", "")
os.environ.pop("REDIS_URL", None)
