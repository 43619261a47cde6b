"""Judging by a local model. Sayso writes the form, and the model weighs each blank's options."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from analysis.errors import InputError
from analysis.progress import Progress
from models_app.bots.storable import storable
from models_app.judges.llm.briefing import Briefing, answer_tokens
from models_app.judges.llm.form import Blank, Form, Odds, Path, spelt
from models_app.judges.llm.outcomes import NOT_ASKED, UNREADABLE, no_verdict
from models_app.judges.protocol import Verdict

if TYPE_CHECKING:
    from models_app.bots.scoring import Batch, Scorer

TEXT_TOKENS = 64
LARGEST_COUNT = 99


@dataclass
class Draft:
    form: Form
    given: dict[str, Any] = field(default_factory=dict)
    odds: dict[Path, Odds] = field(default_factory=dict)

    def options(self, blank: Blank) -> Sequence[Any]:
        """Empty for a text that the model is to write. Optional remarks are left to the reason."""
        question = blank.question
        if self.form.skips(question, self.given):
            return [None]
        if question.kind == "text":
            return [] if question.required else [None]
        if question.kind == "grouping":
            return range(1, max(self.given.get(question.name, {}).values(), default=0) + 2)
        if question.kind == "count":
            return range(LARGEST_COUNT + 1)
        return self.form.allowed(blank, self.given)

    def put(self, path: Path, value: Any) -> None:
        within = self.given.setdefault(path[0], {}) if len(path) > 1 else self.given
        within[path[-1]] = value

    def up_to(self, path: Path) -> str:
        """The reply so far, to the colon before this blank."""
        self.put(path, None)
        return spelt(self.given).removesuffix(" null" + "}" * len(path))

    def verdict(self) -> Verdict:
        try:
            answer = self.form.answer(self.given)
        except InputError as error:
            return no_verdict(UNREADABLE, f"The judge’s answers do not fit the task. {error}")
        return Verdict(answer, self.form.chances(self.odds, answer), self.given[self.form.reason])


@dataclass(frozen=True)
class Scoring:
    scorer: "Scorer"
    briefing: Briefing

    def verdicts(self, forms: Sequence[Form], progress: Progress) -> list[Verdict]:
        prompts = self.scorer.tokenize([self.briefing.prompt(form) for form in forms])
        found: dict[int, Verdict] = {}
        replies = [_longest_reply(form) for form in forms]
        for at, (prompt, reply) in enumerate(zip(prompts, replies, strict=True)):
            if len(prompt) > (room := self.scorer.context - reply):
                found[at] = no_verdict(
                    NOT_ASKED,
                    f"With the guidelines the item has {len(prompt):,} tokens, and this model "
                    f"has room for {max(room, 0):,}. Choose a judge with a longer context.",
                )
        fitting = {at: prompt for at, prompt in enumerate(prompts) if at not in found}

        def report() -> None:
            progress(len(found), len(forms), "")

        for batch in self.scorer.batches(fitting, max(replies, default=0), report):
            drafts = {at: Draft(forms[at]) for at in batch.prompts}
            _fill(drafts, batch)
            found |= {at: draft.verdict() for at, draft in drafts.items()}
        report()
        return [found[at] for at in range(len(forms))]


def _longest_reply(form: Form) -> int:
    texts = 1 + sum(question.kind == "text" and question.required for question in form.questions)
    return 2 * answer_tokens(form) + TEXT_TOKENS * texts


def _fill(drafts: dict[int, Draft], batch: "Batch") -> None:
    """Blank by blank, so that each answer is weighed in the light of those before it."""
    for step in range(max(len(draft.form.blanks) for draft in drafts.values())):
        blanks = {at: b for at, d in drafts.items() for b in d.form.blanks[step : step + 1]}
        options = {at: drafts[at].options(blank) for at, blank in blanks.items()}
        asks = {
            at: (drafts[at].up_to(blanks[at].path), [f" {spelt(value)}," for value in own])
            for at, own in options.items()
            if own
        }
        for at, chances in batch.weigh(asks).items():
            odds = drafts[at].odds[blanks[at].path] = dict(zip(options[at], chances, strict=True))
            drafts[at].put(blanks[at].path, max(odds, key=odds.__getitem__))
        _write(drafts, {at: blank.path for at, blank in blanks.items() if at not in asks}, batch)
    _write(drafts, {at: (draft.form.reason,) for at, draft in drafts.items()}, batch)


def _write(drafts: dict[int, Draft], paths: dict[int, Path], batch: "Batch") -> None:
    begun = {at: f'{drafts[at].up_to(path)} "' for at, path in paths.items()}
    for at, text in batch.write(begun, TEXT_TOKENS).items():
        drafts[at].put(paths[at], storable(text))
