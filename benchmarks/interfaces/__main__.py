"""Times every feature that needs no language model, by each way that users reach it.

Each way has an installation of its own, and takes the same steps on the same made-up study, with
three simulated votes an item. A line of JSON for each step gives its `seconds`, and how many of
them were `silent`: before the first progress line, reply or page. `web_megabytes` is
the most that any web process has held so far.
"""

import json
from importlib import import_module

import click

from annotation.tasks.registry import task_types
from benchmarks.installation import database_option, machine
from benchmarks.interfaces.data import write_files
from benchmarks.interfaces.steps import Clock

WAYS = ("pages", "api", "commands", "python")


@click.command(help=__doc__)
@click.option("--items", multiple=True, type=int, default=[200, 100_000], show_default=True)
@click.option("--way", "ways", multiple=True, type=click.Choice(WAYS), default=WAYS)
@click.option("--task", type=click.Choice(list(task_types())), default="confidence")
@click.option("--seed", default=0)
@click.option("--skip", multiple=True, metavar="FEATURE", help="Leave this step out.")
@database_option
def main(
    items: list[int], ways: list[str], task: str, seed: int, skip: list[str], database: str
) -> None:
    with machine(database) as here:
        for count in items:
            files = write_files(here.folder, task, count, seed)
            for way in ways:
                clock, about = Clock(), {"items": count, "way": way}
                steps = import_module(f"benchmarks.interfaces.{way}").steps
                for feature, step in steps(here.installation(), files, clock):
                    if feature not in skip:
                        click.echo(json.dumps(about | {"feature": feature} | clock.time(step)))


if __name__ == "__main__":
    main()
