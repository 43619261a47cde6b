"""Drafting, editing and exporting a persona, and giving it to a bot."""

import hashlib
from collections.abc import Iterable, Mapping
from itertools import islice

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpResponse

from analysis.errors import InputError
from annotation.actions.items import NewItem, add_items
from annotation.actions.log import log
from annotation.files.writing import write_csv, write_jsonl
from jobs.models import Job
from models_app.bots.site.actions import latest_jobs
from models_app.bots.site.asks import open_asks
from models_app.bots.site.prompting import answers_in_sets, has_questions, sources
from models_app.distinct.persona import as_prompt, check_prompt, clean_entries, draft_persona
from models_app.distinct.site.actions import SORTABLE
from models_app.distinct.site.probes.actions import (
    probe_item,
    start_probing,
    study_for_answers,
    twin,
)
from models_app.distinct.site.views import finished_runs
from models_app.models import Bot, Persona, PersonaTrial, Run

MAX_ENTRIES = 300
FORMATS = {"txt": "text/plain", "csv": "text/csv", "jsonl": "application/jsonl"}


def create_persona(run: Run, bot: str, user: User | None = None) -> Persona:
    """From the bot's least consistent questions, which need it most."""
    findings = run.findings.standing().filter(bot=bot)[:MAX_ENTRIES]
    if not (entries := draft_persona((each.question, each.count) for each in findings)):
        raise InputError("That bot gave no answer to build a persona from.")
    persona = Persona.objects.create(study=run.study, source=bot, entries=entries)
    log(run.study, user, f"drafted a persona of {bot or 'the bot'}")
    return persona


def edit_persona(
    persona: Persona, entries: Iterable[Mapping[str, str]], user: User | None = None
) -> None:
    cleaned = clean_entries(entries)
    if len(cleaned) > MAX_ENTRIES:
        raise InputError(f"A persona holds at most {MAX_ENTRIES} answers.")
    persona.entries = cleaned
    persona.save(update_fields=["entries"])
    log(persona.study, user, f"edited the persona of {persona.source or 'the bot'}")


def remove_persona(persona: Persona, user: User | None = None) -> None:
    log(persona.study, user, f"removed a persona of {persona.source or 'the bot'}")
    persona.delete()


@transaction.atomic
def give_persona(persona: Persona, bot: Bot, user: User | None = None) -> Job:
    """Adds a twin of the bot that has the persona, and has both answer the same questions.

    A chat log has none to put to a bot, so those found in it go into a study of their own.
    """
    study = origin = persona.study
    if bot.study_id != study.pk:
        raise InputError("Choose one of this study’s bots.")
    if not (answers_in_sets(study) and has_questions(study)):
        study = study_for_answers(origin, f"{origin.slug[:30]}-persona-{persona.pk}", user)
        add_items(study, _questions_behind(persona))
        bot = twin(bot, study)
    system = check_prompt(persona.entries, bot.system)
    # An edited persona makes another bot, since a bot never changes.
    version = hashlib.blake2b(system.encode(), digest_size=3).hexdigest()
    after = twin(bot, study, name=f"{bot.name[:270]} + persona {version}", system=system)
    PersonaTrial.objects.get_or_create(after=after, defaults={"persona": persona, "before": bot})
    # Before and after compare only if both bots are asked as much.
    last = latest_jobs(study).get(bot.pk)
    samples, limit = (last.params["samples"], last.params["limit"]) if last else (1, None)
    asking = {"samples": samples, "limit": limit, "origin": origin.pk}
    if any(open_asks(bot, islice(sources(study), limit), samples)):
        start_probing(bot, user, **asking)
    return start_probing(after, user, **asking)


def _questions_behind(persona: Persona) -> list[NewItem]:
    """Each question that the persona's source was asked, in the words that users chose."""
    run = finished_runs(persona.study).filter(findings__bot=persona.source).first()
    findings = run.findings.standing().filter(bot=persona.source)[:MAX_ENTRIES] if run else ()
    items = [
        probe_item(each.question, each.questions[:SORTABLE])
        for each in findings
        if all(each.questions)
    ]
    if not items:
        raise InputError(
            "These answers came with no questions, so there is nothing to ask the bot."
        )
    return items


def export_persona(persona: Persona, kind: str) -> HttpResponse:
    """`txt` is a system prompt."""
    if kind not in FORMATS:
        raise Http404("A persona comes as txt, csv or jsonl.")
    body = {
        "txt": [as_prompt(persona.entries).encode()],
        "csv": write_csv(persona.entries, ["question", "answer"]),
        "jsonl": write_jsonl(persona.entries),
    }[kind]
    name = f"{persona.study.slug}-persona-{persona.pk}.{kind}"
    return HttpResponse(
        b"".join(body),
        f"{FORMATS[kind]}; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )
