"""The steps that a notebook can take, on lists in memory. Imports are not timed."""

from analysis.aggregation import dawid_skene
from analysis.agreement import agreement
from analysis.correction import corrected_rate
from analysis.votes import Votes
from annotation.files.cells import parse_list
from annotation.files.reading import read_column_lists
from benchmarks.installation import Installation
from benchmarks.interfaces.data import Files
from benchmarks.interfaces.steps import Clock, Steps
from models_app.graders.answered import Answered
from models_app.graders.grade import grade
from reports.label_files import read_predictions


def steps(home: Installation, files: Files, clock: Clock) -> Steps:
    if not files.gradable:
        return
    columns = read_column_lists(files.labels, ["item", "annotator", "label"]).values()
    yield "agreement in a file", lambda: agreement(Votes.of(*columns), "nominal")
    yield "Dawid-Skene", lambda: dawid_skene(Votes.of(*columns))
    predictions = read_predictions(files.predictions, {})
    yield "correct a rate", lambda: corrected_rate(*predictions)
    items = read_column_lists(files.items, ["question", "gold_answers", "answer"]).values()
    answers = [
        Answered(question, tuple(parse_list(gold) or [gold]), answer)
        for question, gold, answer in zip(*items, strict=True)
    ]
    yield "grade a file", lambda: grade(answers)
