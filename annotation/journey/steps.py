"""Where an annotator stands, and how their visit ends."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from annotation.crowd.entrances.actions import return_address
from annotation.models import Annotator, Study

Stage = Annotator.Stage
Step = Literal["not_open", "consent", "onboarding", "work", "end"]
Outcome = Literal["completed", "no_work", "declined", "failed", "withdrawn"]


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    code: str = ""
    onward: str = ""
    """Where the crowd platform takes the code."""


def step_of(annotator: Annotator) -> Step:
    """The one step that is open to the annotator. Every page goes by this."""
    status = annotator.study.status
    if annotator.stage == Stage.QUALIFIED:
        # Even in a closed study, since their device may still hold votes to send.
        return "end" if annotator.finished_at else "work"
    if annotator.stage not in (Stage.NEW, Stage.CONSENTED) or status == Study.Status.CLOSED:
        return "end"
    if status == Study.Status.DRAFT:
        return "not_open"
    return "consent" if annotator.stage == Stage.NEW else "onboarding"


def ending_of(annotator: Annotator) -> Ending:
    study = annotator.study
    outcome: Outcome
    match annotator.stage:
        case Stage.WITHDRAWN:
            return Ending("withdrawn")
        case Stage.DECLINED:
            outcome, code = "declined", study.no_consent_code
        case Stage.FAILED:
            outcome, code = "failed", study.failed_onboarding_code
        case _ if annotator.votes_cast:
            outcome, code = "completed", study.completion_code
        case _:
            outcome, code = "no_work", study.no_work_code
    return Ending(outcome, code, return_address(annotator).replace("{code}", quote(code, safe="")))
