"""The names of a study's settings, and a study file read as far as it needs no database."""

from typing import Any

from analysis.errors import InputError
from annotation import plain_yaml
from annotation.tasks.base import Task
from annotation.tasks.registry import get_task, task_types

SETTINGS = (
    *("name", "description", "language", "config", "phase"),
    *("votes_per_item", "third_vote_on_split", "batch_size", "lease_minutes", "marks_and_comments"),
    *("item_limit", "check_share", "consent", "content_warning", "contact"),
    *("guidelines", "onboarding"),
    *("completion_code", "no_consent_code", "failed_onboarding_code", "no_work_code"),
    *("pay_per_vote", "hourly_rate", "currency"),
)
"""What `change_study` may change. `create_study` also takes `seed` and `simulated`."""


def read_settings(text: str, task: str | None = None) -> tuple[Task, dict[str, Any]]:
    """The task with its own settings, which need no `config:`, and the file's others, unchecked."""
    given = plain_yaml.load(text)
    known = (*SETTINGS, "seed", "slug", "task")
    bare = task_types().get(task or "", Task).bare_setting
    if bare and given and not any(k in given for k in (*known, bare)):
        given = {bare: given}
    if not isinstance(given, dict):
        raise InputError("This is not a study. It should have lines such as “task: confidence”.")

    named = given.pop("task", None)
    if task and named and named != task:
        raise InputError(f"This is a {named!s:.40} study, not a {task} one.")
    if not isinstance(task := task or named, str):
        raise InputError("task is missing.")

    config = given.pop("config", None) or {}
    if not isinstance(config, dict):
        raise InputError("config must be a mapping of the task’s settings.")
    config |= {name: given.pop(name) for name in list(given) if name not in known}
    return get_task(task, get_task(task, config).clean_config()), given
