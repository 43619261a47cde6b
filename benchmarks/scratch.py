"""A site of its own for a benchmark that makes studies."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from sayso.startup import prepare_database, start_django


@contextmanager
def scratch_site() -> Iterator[None]:
    """Starts Django on an empty data folder, which is deleted afterwards."""
    with TemporaryDirectory() as home:
        os.environ["SAYSO_HOME"] = home
        os.environ.pop("DATABASE_URL", None)
        start_django()
        prepare_database()
        yield
