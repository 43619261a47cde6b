"""A finished example study for each task. Its items are made up and its votes are simulated."""

import random
from collections.abc import Sequence
from contextlib import suppress

from django.contrib.auth.models import User
from django.db import transaction

from analysis.errors import InputError
from analysis.progress import silent
from annotation.actions.items import NewItem, add_items
from annotation.actions.studies import create_study, set_status
from annotation.actions.votes import NewVote, add_votes
from annotation.models import Study
from annotation.tasks.base import Answer, Data, Example, Task
from annotation.tasks.registry import get_task, task_types
from models_app.judges.site.kinds import draft_for
from models_app.judges.site.running import run_inline
from reports.sampling import draw_sample
from reports.stored import compute
from sayso.demo.made_up import made_up_answers

SLIPS = (0.04, 0.05, 0.07, 0.08, 0.1, 0.12, 0.15, 0.18)
"""How often each simulated annotator gives another item's answer."""
SAMPLE = 180


def add_examples(owner: User) -> None:
    """Those that are not there yet. The confidence study comes last, and so heads the list."""
    for name in sorted(task_types(), key=lambda name: name == "confidence"):
        if not Study.objects.filter(slug=f"example-{name}").exists():
            _add_example(get_task(name), owner)


@transaction.atomic
def _add_example(task: Task, owner: User) -> None:
    rng = random.Random(task.name)
    examples: Sequence[tuple[dict[str, str], Example]] = [({}, one) for one in task.demo()]
    if task.name == "confidence":
        examples = [
            ({"subject": question.subject, "difficulty": question.difficulty}, example)
            for question, example in made_up_answers(rng)
        ]
    if not examples:
        return
    study = create_study(
        f"example-{task.name}",
        task.name,
        owner,
        name=f"Example: {task.title.lower()}",
        description="Made-up items with simulated votes, to show a finished study.",
        simulated=True,
        seed=1,
    )
    add_items(study, (NewItem(str(n), e.item, extra) for n, (extra, e) in enumerate(examples, 1)))
    if task.name == "confidence":
        # The rules, since the example must open at once and with no download.
        run_inline(draft_for(study, None, "paper"), silent)
        draw_sample(study, SAMPLE)
    pool = [example.answer for _, example in examples]
    add_votes(
        study,
        [
            NewVote(
                item.pk,
                f"simulated-{who + 1}",
                _vote(task, item.data, pool[int(item.key) - 1], pool, SLIPS[who], rng),
                seconds=round(rng.lognormvariate(2.1, 0.4), 1),
            )
            for item in study.items.filter(target__gt=0).order_by("pk")
            for who in rng.sample(range(len(SLIPS)), item.target)
        ],
    )
    set_status(study, "closed")
    compute(study)


def _vote(
    task: Task, data: Data, right: Answer, pool: list[Answer], slip: float, rng: random.Random
) -> Answer:
    if rng.random() < slip:
        with suppress(InputError):  # Another item's answer may not fit this one.
            return task.clean_answer(rng.choice(pool), data)
    return right
