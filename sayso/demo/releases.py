"""A made-up support bot: two releases compared, and one over twelve weeks. All is simulated."""

import csv
import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib.auth.models import User
from django.db import transaction

from annotation.actions.items import NewItem, add_items
from annotation.actions.studies import create_study, set_status
from annotation.actions.votes import NewVote, add_votes
from annotation.files.source import Source
from annotation.models import Study
from annotation.transfer.predictions import import_predictions
from reports.sampling import draw_sample

RELEASES, TREND = "example-releases", "example-trend"
RUBRIC = {
    "questions": [{"name": "solved", "title": "Problem solved", "kind": "yes_no", "better": "yes"}]
}
AREAS = {
    # A customer's question, an answer that solves it, and one that does not.
    "delivery": (
        "Where is my order {}?",
        "It left our warehouse yesterday, and arrives on Thursday.",
        "Orders usually arrive soon. Thank you for your patience!",
    ),
    "refunds": (
        "I sent order {} back. When do I get my money?",
        "We refunded it today. Your bank will show it within three days.",
        "Refunds matter to us, and you can read all about them on our site.",
    ),
    "invoices": (
        "Can I have an invoice for order {}?",
        "Yes. I have sent it to the address on your account.",
        "An invoice is a document that lists what you have bought.",
    ),
    "accounts": (
        "Why is order {} not in my account?",
        "You placed it as a guest. I have added it to your account now.",
        "Please try turning your device off and on again.",
    ),
}
COMMENTS = {
    "delivery": "It gives no date, though the order has one.",
    "refunds": "It sends the customer to the website and does not look up the refund.",
    "invoices": "It explains a word in place of doing what was asked.",
    "accounts": "The advice has nothing to do with the question.",
}
"""What simulated people write on an answer that fails. Copies need no model to be grouped."""


@dataclass(frozen=True)
class _Reply:
    """`passed` is the simulated judge's verdict, and `solved` what simulated people make of it."""

    item: NewItem
    solved: bool
    passed: bool


def add_release_examples(owner: User) -> None:
    """Those that are not there yet."""
    if not Study.objects.filter(slug=TREND).exists():
        words = "The bot gets worse after six weeks, and its judge grows lenient and hides it."
        _add(TREND, "a trend over twelve weeks", words, list(_weeks()), 300, owner)
    if not Study.objects.filter(slug=RELEASES).exists():
        words = "The new release is worse at refunds, but its judge likes it."
        _add(RELEASES, "two releases compared", words, list(_releases()), 160, owner)


def _releases() -> Iterator[_Reply]:
    rng = random.Random(1)
    for number in range(400):
        area, hardness = rng.choice(list(AREAS)), rng.random()
        skills = {"release-1": 0.8, "release-2": 0.3 if area == "refunds" else 0.8}
        for bot, lenience in (("release-1", 0.1), ("release-2", 0.6)):
            solved = hardness + rng.gauss(0, 0.08) < skills[bot]
            yield _reply(number, bot, area, solved, rng.random() < lenience, {})


def _weeks() -> Iterator[_Reply]:
    rng = random.Random(2)
    for number in range(720):
        day = date(2026, 1, 5) + timedelta(days=number * 84 // 720)
        skill, lenience = (0.85, 0.1) if number < 360 else (0.6, 0.65)
        area, solved = rng.choice(list(AREAS)), rng.random() < skill
        yield _reply(number, "support", area, solved, rng.random() < lenience, {"date": str(day)})


def _reply(
    number: int, bot: str, area: str, solved: bool, lenient: bool, columns: dict[str, str]
) -> _Reply:
    question, good, bad = AREAS[area]
    data = {"question": question.format(4100 + number), "answer": good if solved else bad}
    item = NewItem(f"{bot}-{number}", data | {"bot": bot}, {"topic": area, **columns})
    return _Reply(item, solved, solved or lenient)


@transaction.atomic
def _add(slug: str, name: str, story: str, replies: list[_Reply], sample: int, owner: User) -> None:
    study = create_study(
        slug,
        "rubric",
        owner,
        config=RUBRIC,
        name=f"Example: {name}",
        description=f"Made-up answers, with a simulated judge and simulated votes. {story}",
        simulated=True,
        votes_per_item=1,
        seed=1,
    )
    add_items(study, (reply.item for reply in replies))
    with TemporaryDirectory() as folder:
        path = Path(folder) / "Simulated judge.csv"
        with path.open("w", newline="") as file:
            verdicts = ((reply.item.key, "yes" if reply.passed else "no") for reply in replies)
            csv.writer(file).writerows([("item", "solved"), *verdicts])
        import_predictions(study, Source(path))
    by_key = {reply.item.key: reply for reply in replies}
    asked = draw_sample(study, sample).items.order_by("pk").values_list("pk", "key")
    add_votes(study, [_vote(pk, by_key[key]) for pk, key in asked])
    set_status(study, "closed")


def _vote(item_id: int, reply: _Reply) -> NewVote:
    comment = "" if reply.solved else COMMENTS[reply.item.extra["topic"]]
    who = f"simulated-{item_id % 3 + 1}"
    return NewVote(item_id, who, {"solved": reply.solved}, comment=comment)
