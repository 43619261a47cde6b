"""Find the questions in a chat log that a bot answers in more than one way."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from analysis.errors import InputError
from annotation.files.console import file_argument, map_option, out_option, print_rows, progress_bar
from annotation.files.items import read_items
from annotation.files.rows import as_text
from models_app.bots.served.options import endpoint_options
from models_app.distinct.findings import Exchange, Inconsistencies, exchanges_of
from models_app.distinct.options import chosen_encoder, method_option, model_option, nli_option
from models_app.distinct.persona import draft_persona
from models_app.distinct.sets import SEVERAL, unread_warnings


@click.command()
@file_argument
@method_option
@click.option("--rows", is_flag=True, help="Print each turn with its group, in the file's order.")
@click.option("--persona", is_flag=True, help="Print each question's representative answer.")
@click.option("--regroup", is_flag=True, help="Group the questions even if the file has groups.")
@model_option
@nli_option
@endpoint_options
@map_option
@out_option
def command(
    file: Path,
    method: str,
    rows: bool,
    persona: bool,
    regroup: bool,
    model: str,
    nli: str,
    mapping: dict[str, str],
    out: Path | None,
    **endpoint: Any,
) -> None:
    """Print each question that FILE's bots answered twice or more, the most contradictory first.

    FILE is a chat log, a table of `question` and `answer`, or paraphrase sets. With questions
    alone, it prints their groups, as --rows does. `sayso import` takes what it prints.
    """
    if rows and persona:
        raise InputError("Give --rows or --persona, not both.")
    exchanges, sources = _read(file, mapping, regroup)
    # scikit-learn takes seconds to import, which --help and a faulty file need not wait for.
    from models_app.distinct.pipeline import find_inconsistencies

    with progress_bar() as progress:
        found = find_inconsistencies(
            exchanges, method, chosen_encoder(model, endpoint), progress, nli
        )
    several = sum(finding.count.distinct >= SEVERAL for finding in found.findings)
    click.echo(
        f"Turns: {len(exchanges):,}. Different questions: {len(found.groups):,}. Answered twice "
        f"or more: {len(found.findings):,}. In more than one way: {several:,}.",
        err=True,
    )
    for warning in unread_warnings([finding.count for finding in found.findings]):
        click.echo(warning, err=True)
    if persona:
        print_rows(_personas(found), out)
    elif rows or all(exchange.answer is None for exchange in exchanges):
        print_rows(_turns(sources, found), out)
    else:
        print_rows((finding.as_json() for finding in found.findings), out)


def _read(
    file: Path, mapping: dict[str, str], regroup: bool
) -> tuple[list[Exchange], list[dict[str, Any]]]:
    """The exchanges in the file's order, and the input row of each."""
    read = []
    for item in read_items(file, "distinct", mapping):
        if not item.fields.get("questions") and len(item.fields["answers"]) == 1:
            raise item.row.error(
                "the answer has no question. Name its column with --map questions=COLUMN."
            )
        own = exchanges_of(item.fields, item.cluster)
        for exchange, row in zip(own, item.gathered or [item.row] * len(own), strict=True):
            values = row.values
            if len(own) > 1 and not item.gathered:
                values = {"id": item.id, "question": exchange.question, "answer": exchange.answer}
            group = "" if regroup else item.cluster if item.gathered else exchange.group
            topic = as_text(row.values.get("topic"))
            read.append((row.number, replace(exchange, group=group, topic=topic), values))
    read.sort(key=lambda each: each[0])
    return [exchange for _, exchange, _ in read], [values for _, _, values in read]


def _turns(sources: list[dict[str, Any]], found: Inconsistencies) -> Iterator[dict[str, Any]]:
    groups = {at: (n, group) for n, group in enumerate(found.groups) for at in group.exchanges}
    counts = {
        at: (finding.count.as_json(), cluster)
        for finding in found.findings
        for at, cluster in zip(finding.exchanges, finding.count.clusters, strict=True)
    }
    for at, values in enumerate(sources):
        number, group = groups.get(at, (None, None))
        count, cluster = counts.get(at, ({}, None))
        yield (
            values
            | {
                "predicted_group": number,
                "predicted_question": group.question if group else None,
                "predicted_distinct": count.get("predicted_distinct"),
                "predicted_cluster": cluster,
            }
            | ({"reason": count["reason"]} if "reason" in count else {})
        )


def _personas(found: Inconsistencies) -> Iterator[dict[str, str]]:
    for bot in sorted({finding.bot for finding in found.findings}):
        own = [(f.group.question, f.count) for f in found.findings if f.bot == bot]
        yield from ({"bot": bot} | entry for entry in draft_persona(own))
