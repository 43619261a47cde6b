"""Starting, finding and deleting audits."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from analysis.progress import Progress, silent
from jobs import actions as jobs
from models_app.bots.site.actions import check_place
from models_app.models import Endpoint
from reports.audit.plan import Fact, Plan
from reports.audit.work import audit_bot
from reports.models import Audit


def audits_of(user: User) -> QuerySet[Audit]:
    """An audit is seen by whoever started it, and by site admins."""
    audits = Audit.objects.defer("facts", "evidence")
    return audits if user.is_superuser else audits.filter(user=user)


def start_audit(
    plan: Plan, facts: Sequence[Fact], questions: str, endpoint: Endpoint | None, user: User
) -> Audit:
    """`questions` says where the facts came from."""
    check_place(plan.bot, endpoint, user)
    with transaction.atomic():
        audit = _create(plan, facts, questions, user)
        params = {"audit": audit.pk, "server": endpoint.options() if endpoint else {}}
        audit.job = jobs.start(audit_bot, params, title=str(audit)[:200], user=user)
        audit.save(update_fields=["job"])
    return audit


def audit_here(
    plan: Plan,
    facts: Sequence[Fact],
    questions: str,
    server: Mapping[str, Any],
    progress: Progress = silent,
) -> Audit:
    """In this process. `server` holds `load_bot`'s keywords. A failure leaves no audit behind."""
    audit = _create(plan, facts, questions, None)
    params = {"audit": audit.pk, "server": dict(server)}
    try:
        jobs.run_here(audit_bot, params, title=str(audit)[:200], progress=progress)
    except BaseException:
        audit.delete()
        raise
    audit.refresh_from_db()
    return audit


def delete_audit(audit: Audit) -> None:
    """A study that was made from it stays."""
    if audit.job:
        jobs.cancel(audit.job)
    audit.delete()


def _create(plan: Plan, facts: Sequence[Fact], questions: str, user: User | None) -> Audit:
    return Audit.objects.create(
        plan=plan.as_json(), facts=[asdict(f) for f in facts], questions=questions[:300], user=user
    )
