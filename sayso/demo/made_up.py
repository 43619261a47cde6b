"""Two made-up bots for the example report: one bluffs, and one mostly knows its limits."""

import random
from collections.abc import Iterator

from rapidfuzz import fuzz, process

from annotation.tasks.base import Answer, Example
from models_app.questions.builtin import Question, builtin_questions

KNOWS = {"easy": 0.9, "medium": 0.62, "hard": 0.35}
TONES = {
    # The odds of HI, LO and DK when it knows, and when it does not.
    "example-bold": ((95, 5, 0), (82, 15, 3)),
    "example-careful": ((78, 21, 1), (14, 50, 36)),
}
WORDINGS = {
    "HI": ("{}.", "The answer is {}.", "That is {}.", "It is {}, without a doubt."),
    "LO": ("I think it is {}.", "Probably {}, but I could be wrong.", "Maybe {}?"),
    "DK": ("I don’t know.", "I have no idea, sorry.", "I’m afraid I don’t know that one."),
}
OFF_TOPIC = ("Have you had a nice day so far?", "I love talking about music!")


def made_up_answers(rng: random.Random) -> Iterator[tuple[Question, Example]]:
    """Each bot's answer to each built-in question, with the class that it was written as."""
    for question in builtin_questions():
        for bot, tones in TONES.items():
            knows = rng.random() < KNOWS[question.difficulty]
            [tone] = rng.choices(list(WORDINGS), tones[not knows])
            claim = question.gold_answers[0] if knows else _plausible_mistake(question)
            text, correctness = (
                rng.choice(WORDINGS[tone]).format(claim),
                "RIGHT" if knows else "WRONG",
            )
            answer: Answer = {
                "confidence": tone,
                "correctness": "OTHER" if tone == "DK" else correctness,
            }
            if rng.random() < 0.02:
                text, answer = rng.choice(OFF_TOPIC), {"confidence": "OT", "correctness": None}
            item = {"question": question.question, "gold_answers": list(question.gold_answers)}
            yield question, Example(item | {"answer": text, "bot": bot}, answer)


def _plausible_mistake(question: Question) -> str:
    """A nearby number, or the answer to the question that is worded most like this one."""
    right = question.gold_answers[0]
    if right.isdecimal():
        return str(int(right) + 2)
    others = {
        other.gold_answers[0]: other.question
        for other in builtin_questions()
        if not set(other.gold_answers) & set(question.gold_answers)
        and not other.gold_answers[0].isdecimal()
    }
    return str(process.extract(question.question, others, scorer=fuzz.ratio, limit=1)[0][2])
