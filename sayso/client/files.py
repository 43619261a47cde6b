"""The commands on a file, for rows in Python. Each runs its command, so both give the same."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, Literal, Unpack

import click
import orjson
import pandas as pd

from annotation import plain_yaml
from models_app.bots.served.function import given_as
from sayso.client.bots import Bot, Server, model_of
from sayso.client.connection import Json, without_none
from sayso.client.errors import Error, as_keywords, check_options, explained
from sayso.client.rows import Place, Rows, aligned, as_file, encoded, frame_of, pairs

Columns = Mapping[str, str] | None


def grade(
    rows: Rows,
    *,
    judge: Bot | None = None,
    config: Place | Mapping[str, Any] | None = None,
    task: str | None = None,
    method: Literal["default", "paper"] | None = None,
    grader: Place | None = None,
    nli: str | None = None,
    embedder: str | None = None,
    map: Columns = None,
    **server: Unpack[Server],
) -> pd.DataFrame:
    """Each row with its grades: `p_correct`, `predicted_confidence` and more.

    Rows have `question`, `answer`, and `gold_answers` or `sources`. A bot as `judge` takes any
    task, by the questions and guidelines in `config`, which is a study file or its content.
    """
    check_options(server, Server.__annotations__)
    model = None if judge is None else model_of(judge)
    options = {"judge": model, "config": config, "task": task, "method": method, "grader": grader}
    with given_as(model or "", judge if callable(judge) else None):
        return _frame(
            "models_app.grade", rows, map, **options, nli=nli, embedder=embedder, **server
        )


def topics(
    rows: Rows,
    *,
    taxonomy: Place | Mapping[str, Any] | Sequence[Any] | None = None,
    method: Literal["default", "paper"] | None = None,
    model: str | None = None,
    threshold: float | None = None,
    suggest: bool = False,
    map: Columns = None,
) -> pd.DataFrame:
    """Each row's `predicted_topic` and `predicted_subtopic`, from its `text` and any `context`.

    With `suggest`, new topics for the rows that fit none.
    """
    options = {"taxonomy": taxonomy, "method": method, "model": model, "threshold": threshold}
    return _frame("models_app.topics", rows, map, **options, suggest=suggest or None)


def distinct(
    rows: Rows,
    *,
    method: str | None = None,
    model: str | None = None,
    map: Columns = None,
    **server: Unpack[Server],
) -> pd.DataFrame:
    """How many different things each row's `answers` to its `questions` say."""
    check_options(server, Server.__annotations__)
    return _frame("models_app.distinct", rows, map, method=method, model=model, **server)


def agreement(
    votes: Rows,
    *,
    level: Literal["nominal", "ordinal", "interval", "set"] = "nominal",
    order: Sequence[str] | None = None,
    map: Columns = None,
) -> Json:
    """Raw agreement, alpha and kappa, from the columns `item`, `annotator` and `label`."""
    ranked = order if order is None or isinstance(order, str) else ",".join(str(x) for x in order)
    with _result("reports.agreement", votes, map, level=level, order=ranked) as file:
        return dict(orjson.loads(file.read()))


def pick(table: Rows, /, rows: int, *, seed: int = 0, map: Columns = None) -> pd.DataFrame:
    """Every row, with whether it is `picked` for people to label, and its `chance` of that.

    So many `rows` are picked, by the doubt in the column `predicted`.
    """
    with _result("reports.pick", table, map, rows=rows, seed=seed) as file:
        return aligned(frame_of(file), table)


def estimate(rows: Rows, *, map: Columns = None) -> Json:
    """The rate of `predicted`, corrected by the randomly drawn rows that have a `label`."""
    with _result("reports.estimate", rows, map) as file:
        return dict(orjson.loads(file.read()))


def _frame(name: str, rows: Rows, mapping: Columns, /, **options: Any) -> pd.DataFrame:
    with _result(name, rows, mapping, **options) as file:
        return frame_of(file) if options.get("suggest") else aligned(frame_of(file), rows)


@contextmanager
def _result(name: str, rows: Rows, mapping: Columns, /, **options: Any) -> Iterator[IO[bytes]]:
    command: click.Command = import_module(name.replace(".", ".file_commands.")).command
    flags = [flag for option in command.params for flag in option.opts]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="sayso-")))
        arguments = [f"--out={folder / 'result'}", *(f"--map={x}" for x in pairs(mapping or {}))]
        arguments += (_argument(*option, folder) for option in without_none(options).items())
        arguments += ["--", str(stack.enter_context(as_file(rows)))]
        try:
            with explained(flags), command.make_context(name, arguments) as context:
                command.invoke(context)
        except click.UsageError as error:
            raise Error(as_keywords(error.format_message(), flags)) from None
        yield stack.enter_context((folder / "result").open("rb"))


def _argument(name: str, value: Any, folder: Path) -> str:
    if isinstance(value, Mapping | list | tuple):  # In place of the file that would hold it.
        text, value = plain_yaml.dump(orjson.loads(encoded(value, name))), folder / name
        value.write_text(text, encoding="utf-8")
    flag = f"--{name.replace('_', '-')}"
    return flag if value is True else f"{flag}={value}"
