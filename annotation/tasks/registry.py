"""Finds the task types in this package, so that adding one edits no list."""

import importlib
import pkgutil
from collections.abc import Mapping
from functools import cache
from typing import Any

from analysis.errors import InputError
from annotation import tasks
from annotation.tasks.base import Task
from annotation.tasks.translation import ENGLISH


@cache
def task_types() -> dict[str, type[Task]]:
    modules = (
        importlib.import_module(f"{tasks.__name__}.{found.name}")
        for found in pkgutil.iter_modules(tasks.__path__)
    )
    return {m.TASK.name: m.TASK for m in modules if hasattr(m, "TASK")}


def get_task(name: str, config: Mapping[str, Any] | None = None, language: str = ENGLISH) -> Task:
    if name not in task_types():
        raise InputError(f"There is no task {name!r}. Choose from {', '.join(task_types())}.")
    return task_types()[name](config or {}, language)
