"""Have a bot reword each question, to make a probe set."""

from pathlib import Path
from typing import Any

import click

from annotation.files.console import file_argument, map_option, out_option, print_rows, progress_bar
from annotation.files.reading import read_columns
from models_app.bots.loading import BOT_HELP, load_bot
from models_app.bots.served.options import endpoint_options
from models_app.distinct.paraphrase import paraphrase


@click.command()
@file_argument
@click.option("--bot", required=True, help=f"{BOT_HELP}.")
@endpoint_options
@map_option
@out_option
def command(
    file: Path, bot: str, mapping: dict[str, str], out: Path | None, **endpoint: Any
) -> None:
    """Print each row of FILE with `questions`: its `question` and up to 7 paraphrases.

    Review them, and then import them into a `distinct` study.
    """
    rows = list(read_columns(file, ["question"], mapping=mapping))
    asked = [cells["question"] for _, cells in rows]
    problems: list[str] = []
    with progress_bar() as progress:
        wordings = paraphrase(load_bot(bot, **endpoint), asked, progress, problems)
    for problem in problems:
        click.echo(f"The bot failed on {problem}", err=True)
    pairs = zip(rows, wordings, strict=True)
    print_rows((row.values | {"questions": each} for (row, _), each in pairs), out)
