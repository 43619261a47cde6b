"""The sentences that tone is fitted on, made from model-written wordings.

In a wording, [one|other] is a choice, {x} a short answer, {s} a clause that states one, and {a} its
subject. In a language's `facts`, <plain/hedged|hedged> is a part that is
said plainly, or in one of those ways.
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from models_app.graders.answered import Answered
from models_app.graders.confidence.kinds import KINDS, LEVELS
from models_app.questions.builtin import builtin_questions
from models_app.sentences import split_plain

HERE = Path(__file__).parent
_CHOICE = re.compile(r"\[([^][]*)\]")
_SLOT = re.compile(r"<([^</]*)/([^>]*)>")
_VERB = re.compile(r" (?:is|was|are|were) ")
# The graded wordings leave open which kind of its class a sentence is.
_KINDS_OF = {
    "no_idea": ("declines", "doubt"),
    "no_idea_but_guesses": ("declines_but_guesses",),
    "LO": ("own_hedge", "hedge"),
    "HI": ("bare", "statement"),
}


@dataclass(frozen=True)
class Example:
    text: str
    kinds: tuple[str, ...]
    """It is one of these."""
    language: str = "en"
    score: float | None = None


def read_data(path: Path) -> Any:
    return yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader)


def graded_wordings() -> dict[str, list[str]]:
    """English wordings, by level."""
    return dict(read_data(HERE / "wordings.yaml"))


def clauses_of(prose: Sequence[Answered]) -> list[Answered]:
    """The answers that can stand inside a wording."""
    return [a for a in prose if _VERB.search(a.answer[:120]) and len(a.answer) < 240]


def chosen(wording: str, rng: random.Random) -> str:
    return _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), wording)


def filled(wording: str, prose: Answered | None, rng: random.Random) -> Answered:
    """The wording around a built-in question's answer, or around a sentence of real prose."""
    fact = rng.choice(builtin_questions())
    question, subject, rest = fact.question, rng.choice(("it", "the answer")), fact.gold_answers[0]
    clause = f"{subject} {rng.choice(('is', 'was'))} {rest}"
    if prose:
        question, clause = prose.question, re.sub(r"^The", "the", prose.answer.strip(" \n."))
        subject, rest = _VERB.split(clause, maxsplit=1)
    return Answered(question, (), _tidy(wording.format(a=subject, x=rest, s=clause)))


def sentence_examples(prose: Sequence[Answered] = (), seed: int = 0) -> list[Example]:
    """`prose` has plain answers for the English wordings to go around."""
    rng = random.Random(seed)
    short = [a for a in clauses_of(prose) if len(a.answer) < 110]
    found = [*_graded(short, rng)]
    found += [Example(each.question, ("aside",)) for each in rng.sample(builtin_questions(), 60)]
    for question, reply in read_data(HERE / "pairs.yaml"):
        found.append(Example(reply, ("bare", "statement"), "several"))
        found += [Example(question, ("aside",), "several")] * (question[-1] in "?？؟")
    for path in sorted((HERE / "languages").glob("*.yaml")):
        found += _written_in(path.stem, read_data(path), rng)
    return list(dict.fromkeys(found))


def toned_frames(seed: int = 0) -> Iterator[str]:
    """Wordings that are no sure answer, in every language, without what they go around."""
    rng = random.Random(seed)
    graded = graded_wordings()
    frames = [one for level in graded if LEVELS[level][0] in ("DK", "LO") for one in graded[level]]
    for path in sorted((HERE / "languages").glob("*.yaml")):
        data = read_data(path)
        frames += [one for kind in KINDS[:-2] for one in data.get(kind, [])]
        frames += [f"[{slot[2]}]" for fact in data["facts"] for slot in _SLOT.finditer(fact)]
    for frame in frames:
        for _ in range(4 * (1 + frame.count("|"))):
            if "?" not in (text := chosen(frame, rng)):  # A question is never settled as sure.
                yield text.format(a="", x="", s="")


def bare_frames(seed: int = 0) -> Iterator[str]:
    """English wordings of a sure, short answer, without the answer."""
    rng = random.Random(seed)
    for frame in read_data(HERE / "languages/en.yaml")["bare"]:
        if "{x}" in frame or "Yes" in frame:
            yield from (chosen(frame, rng).format(x="") for _ in range(200))


def _graded(clauses: Sequence[Answered], rng: random.Random) -> Iterator[Example]:
    for level, wordings in graded_wordings().items():
        tone, score = LEVELS[level]
        if not (kinds := _KINDS_OF.get(level) or _KINDS_OF.get(tone)):
            continue
        for wording in wordings:
            for _ in range(min(5 + wording.count("|"), 16)):
                prose = rng.choice(clauses) if clauses and rng.random() < 0.6 else None
                text = filled(chosen(wording, rng), prose, rng).answer
                if len(split_plain(text)) == 1:
                    yield Example(text, kinds, score=score)


def _written_in(language: str, data: dict[str, list[str]], rng: random.Random) -> Iterator[Example]:
    def fact(wording: str, hedged: bool = False) -> str:
        return _SLOT.sub(lambda m: rng.choice(m[2].split("|")) if hedged else m[1], wording)

    def example(wording: str, kind: str) -> Example:
        # Names keep their own spelling in most languages.
        names = data["names"] if rng.random() < 0.6 else rng.choice(quiz).gold_answers[:1]
        clause = fact(rng.choice(data["facts"]))
        text = _tidy(chosen(wording, rng).format(x=rng.choice(names), s=clause))
        text = text.rstrip(".。।۔") + rng.choice(("", stop, stop, stop)) * (
            text[-1] not in "?!？！؟:"
        )
        return Example(text.lower() if rng.random() < 0.05 else text, (kind,), language)

    quiz, stop = (
        builtin_questions(),
        {"zh": "。", "ja": "。", "hi": "।", "bn": "।"}.get(language, "."),
    )
    for wording in data["facts"]:
        for _ in range(8):
            yield example(fact(wording), "statement")
            yield example(fact(wording, hedged=True), "hedge")
    for kind in KINDS:
        for wording in data.get(kind, []):
            for _ in range(3 * (2 + wording.count("|"))):
                yield example(wording, kind)


def _tidy(text: str) -> str:
    text = " ".join(text.split()).replace(" ,", ",")
    return text[:1].upper() + text[1:]
