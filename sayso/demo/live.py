"""The demo's open study, in which a real model answers the built-in questions."""

from django.contrib.auth.models import User
from django.db import transaction

from annotation.actions.annotators import Invitation, add_annotators
from annotation.actions.studies import create_study, set_status
from annotation.models import Study
from models_app.bots.site.actions import add_bot, add_builtin_questions, start_generation

SLUG = "demo"


@transaction.atomic
def prepare_study(owner: User, model: str) -> Invitation:
    """Safe to repeat: the bot answers what is left, and one more annotator gets a link."""
    study = Study.objects.filter(slug=SLUG).first()
    if study is None:
        description = "A small real model answers the built-in questions, for you to judge."
        study = create_study(SLUG, "confidence", owner, name="Try it", description=description)
        add_builtin_questions(study)
        set_status(study, "open")
    bot = add_bot(study, model, brief=True)
    if study.items.filter(bot=bot.name).count() < study.items.filter(kind="question").count():
        start_generation(bot, owner)
    return add_annotators(study, 1)[0]
