"""The functions that the paths of `tool_formats` use beyond JMESPath's own."""

from itertools import zip_longest
from typing import Any

import jmespath
from jmespath.functions import Functions

from annotation.files.cells import parse_cell
from annotation.files.exchanges import messages_in
from annotation.files.rows import as_text
from annotation.files.scores import number_in
from annotation.tasks.messages import text_in

_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
"""Inspect's correct, partly correct, incorrect and no answer."""


def joined(separator: str, parts: list[Any]) -> str | None:
    texts = (as_text(part) for part in parts if part is not False)
    return separator.join(filter(None, texts)) or None


def text(value: Any) -> Any:
    """A list stays one, since it may be several right answers."""
    if isinstance(value, list) and all(isinstance(member, str) for member in value):
        return value
    return None if value is None else as_text(value)


def grade(score: Any) -> float | None:
    """A number, from one, a letter, true or false, or an object that holds any of them."""
    if isinstance(score, dict):
        score = score.get("value", score.get("score"))
    return _GRADES.get(as_text(score), number_in(score))


def by_name(scores: Any) -> dict[str, float | None]:
    if isinstance(scores, list):
        scores = {as_text(one["name"]): one for one in scores}
    graded: dict[str, float | None] = {}
    for name, score in (scores or {}).items():
        several = score.get("value") if isinstance(score, dict) else None
        parts = several if isinstance(several, dict) else {name: score}
        graded |= {key: grade(value) for key, value in parts.items()}
    return graded


def prompt_name(prompts: Any, label: Any) -> str | None:
    """promptfoo runs each provider with each prompt, so with several they name the bot together."""
    labels = list(dict.fromkeys(prompt.get("label") for prompt in prompts or ()))
    return f"prompt {labels.index(label) + 1}" if len(labels) > 1 and label in labels else None


def requests(arguments: Any) -> list[list[Any]]:
    """lm-eval's requests, saved in either way: each a prompt, and a continuation or settings."""
    listed = arguments.values() if isinstance(arguments, dict) else arguments
    each = [list(one.values()) if isinstance(one, dict) else one for one in listed]
    return [[one[0][0] if isinstance(one[0], list) else one[0], *one[1:]] for one in each]


def option(arguments: Any, responses: list[Any], index: Any) -> str | None:
    """In lm-eval's multiple choice: the option of that number, or with none the likeliest."""
    if not isinstance(responses[0][0], list):
        return None
    options = [as_text(request[1]).strip() for request in requests(arguments)]
    if index is None:
        likelihoods = [float(response[0][0]) for response in responses]
        return options[likelihoods.index(max(likelihoods))]
    return dict(zip(map(str, range(len(options))), options, strict=True)).get(as_text(index))


def first_metric(sample: dict[str, Any]) -> Any:
    names = sample.get("metrics") or ["exact_match", "acc"]
    return next((sample[name] for name in names if name in sample), None)


def chance_of_first(preference: Any) -> float | None:
    """AlpacaEval's preference runs from 1, the first output, to 2. An older draw is 0."""
    number = number_in(preference)
    return None if number is None else 0.5 if number == 0 else round(2 - number, 9)


def preferred(preference: Any) -> Any:
    if (chance := chance_of_first(preference)) is None or not 0 <= chance <= 1:
        return preference
    return "A" if chance > 0.5 else "B" if chance < 0.5 else "tie"


def up_to(conversation: Any, turn: Any) -> Any:
    """MT-Bench's people judged the first exchange and the second in rows of their own."""
    number, messages = number_in(turn), parse_cell(conversation)
    return messages[: 2 * int(number)] if number and isinstance(messages, list) else messages


def alternate(questions: list[Any], answered: list[Any] | None) -> list[dict[str, str]]:
    """Up to the first turn that has no answer."""
    messages = []
    for question, answer in zip_longest(questions, (answered or [])[: len(questions)]):
        messages.append({"role": "user", "content": text_in(question)})
        if answer is None:
            break
        messages.append({"role": "assistant", "content": text_in(answer)})
    return messages


def asked(body: Any) -> Any:
    """The body of a request to any API, with a bare prompt made a message."""
    prompt = (body.get("input") or body.get("prompt")) if isinstance(body, dict) else None
    if isinstance(prompt, str):
        return body | {"input": [{"role": "user", "content": prompt}]}
    return body if messages_in(body) else None


_OWN = {
    function.__name__: function
    for function in (
        *(joined, text, grade, by_name, prompt_name, requests, option, first_metric),
        *(chance_of_first, preferred, up_to, alternate, asked),
    )
}


class _WithOwn(Functions):  # type: ignore[misc]
    def call_function(self, function_name: str, resolved_args: list[Any]) -> Any:
        if function_name in _OWN:
            return _OWN[function_name](*resolved_args)
        return super().call_function(function_name, resolved_args)


_OPTIONS = jmespath.Options(custom_functions=_WithOwn())


def follow(path: str, record: dict[str, Any]) -> Any:
    return jmespath.search(path, record, _OPTIONS)
