"""Drafting, editing and exporting a persona, and giving it to a bot."""

import hashlib
from collections.abc import Iterable, Mapping

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpResponse

from analysis.errors import InputError
from annotation.actions.log import log
from annotation.files.writing import write_csv, write_jsonl
from jobs.models import Job
from models_app.bots.site.prompting import sources, unanswered
from models_app.distinct.persona import as_prompt, check_prompt, clean_entries, draft_persona
from models_app.distinct.site.probes.actions import start_probing, twin
from models_app.models import Bot, Persona, PersonaTrial, Run

MAX_ENTRIES = 300
FORMATS = {"txt": "text/plain", "csv": "text/csv", "jsonl": "application/jsonl"}


def create_persona(run: Run, bot: str, user: User | None = None) -> Persona:
    """From the bot's least consistent questions, which need it most."""
    findings = run.findings.filter(bot=bot)[:MAX_ENTRIES]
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
    """Adds a twin of the bot that has the persona, and has it answer the study's questions."""
    study = persona.study
    if study.task != "distinct" or next(sources(study), None) is None:
        raise InputError("A persona is tried on the questions of a study of distinct answers.")
    if bot.study_id != study.pk:
        raise InputError("Choose one of this study’s bots.")
    system = check_prompt(persona.entries, bot.system)
    # An edited persona makes another bot, since a bot never changes.
    version = hashlib.blake2b(system.encode(), digest_size=3).hexdigest()
    if next(unanswered(bot, 1, None), None) is not None:
        start_probing(bot, user, open_study=False)
    after = twin(bot, study, f"{bot.name[:270]} + persona {version}", system)
    PersonaTrial.objects.get_or_create(after=after, defaults={"persona": persona, "before": bot})
    return start_probing(after, user, open_study=False)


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
