"""A report or an audit: its JSON, which draws itself in a notebook."""

from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from annotation.files.saving import whole_file
from reports.gate import outcome
from sayso.client.connection import Connection
from sayso.client.errors import Error, explained
from sayso.client.rows import Place

ENDINGS = {
    ".html": "html",
    ".json": "json",
    ".md": "markdown",
    ".tex": "latex",
    ".zip": "svg",
    ".txt": "methods",
}


class Report(dict[str, Any]):
    """Indexed as the JSON that `sayso report` or `sayso audit` prints."""

    def __init__(
        self, figures: Mapping[str, Any], connection: Connection, path: str, query: dict[str, Any]
    ) -> None:
        super().__init__(figures)
        self._connection, self._path, self._query = connection, path, query
        self._files: dict[str, bytes] = {}

    @property
    def passed(self) -> bool:
        """Whether no condition of `fail_if` holds. In CI: `assert report.passed, report`."""
        if not self.get("checks"):
            raise Error("This report has no conditions to pass. Ask for it with fail_if=.")
        return not any(check["failed"] for check in self["checks"])

    def table(self) -> pd.DataFrame:
        """A row for each bot and figure, with its interval, its n and its source."""
        bots = self["bots"] if "bots" in self else {self["plan"]["bot"]: self}
        rows = [
            {"bot": bot, "figure": name} | figure
            for bot, own in bots.items()
            for name, figure in own.items()
            if isinstance(figure, dict) and "value" in figure
        ]
        columns = ["bot", "figure", "value", "low", "high", "n", "source", "reason"]
        return pd.DataFrame(rows, columns=columns)

    def save(self, path: Place, format: str | None = None) -> Path:
        """Writes .html, .json, .md, .tex (tables), .zip (SVG figures) or .txt (the methods)."""
        path = Path(path).expanduser()
        if not (format := format or ENDINGS.get(path.suffix.lower())):
            raise Error(f"Give {path.name} one of the endings {', '.join(ENDINGS)}, or a format.")
        with explained(), whole_file(path) as file:
            file.write(self._file(format))
        return path

    def _file(self, format: str) -> bytes:
        if format not in self._files:
            with self._connection.reading(self._path, **self._query, download=format) as reply:
                self._files[format] = reply.read()
        return self._files[format]

    def __repr__(self) -> str:
        finding = (self.get("checked") or self)["finding"]
        return "\n".join([finding, *map(outcome, self.get("checks", ()))])

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle or a copy is the plain figures, and never holds the token."""
        return dict, (dict(self),)

    def _repr_html_(self) -> str:
        """In a frame, so that neither its styles nor a bot's words can touch the notebook."""
        return (
            f'<iframe title="Sayso report" sandbox srcdoc="{escape(self._file("html").decode())}" '
            'style="width:100%;height:720px;border:0;resize:vertical"></iframe>'
        )
