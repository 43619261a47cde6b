"""Make links for annotators."""

from pathlib import Path

import click
from django.conf import settings

from annotation.actions.annotators import add_annotators
from annotation.actions.studies import find_study
from annotation.files.console import out_option, output
from annotation.files.rows import to_json
from annotation.files.saving import WriteError


@click.group()
def command() -> None:
    pass


@command.command()
@click.argument("slug")
@click.option("--count", default=0, help="How many links, under made-up names.")
@click.option("--name", "names", multiple=True, help="One more link, under this name.")
@click.option("--qualified", is_flag=True, help="They skip consent and onboarding, as scripts do.")
@click.option("--site", help="What links start with.  [default: SAYSO_URL, or this machine's]")
@out_option
def add(
    slug: str,
    count: int,
    names: tuple[str, ...],
    qualified: bool,
    site: str | None,
    out: Path | None,
) -> None:
    """Print a line of JSON for each new annotator: name, link and token."""
    study, site = find_study(slug), site or settings.SAYSO_URL or "http://127.0.0.1:8000"
    made = []
    try:
        with output(out) as file:
            made = add_annotators(study, count, names=names, qualified=qualified)
            file.writelines(to_json(invitation.as_json(site)) + b"\n" for invitation in made)
    except (WriteError, KeyboardInterrupt):
        # A link that was not written down is lost, and its name would stay taken.
        ids = [invitation.annotator.pk for invitation in made]
        study.annotators.filter(pk__in=ids, last_seen_at=None, consented_at=None).delete()
        raise
