"""Running a judge in a test."""

from models_app.judges.site.actions import judge_here, start_judge
from models_app.judges.site.kinds import draft_for


def grade_here(study, method="default", **options):
    return judge_here(draft_for(study, None, method, **options))


def start_grading(study, method="default", user=None, **options):
    return start_judge(draft_for(study, user, method, **options), user)
