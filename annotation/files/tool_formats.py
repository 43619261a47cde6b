"""Other tools' results, each described by how it is recognised and a JMESPath for each column.

`tool_results` reads them all. `tool_paths` has the functions that are not JMESPath's own.
`_outer` is what a document says before its records.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from annotation.files.chats import BY_REPLY


@dataclass(frozen=True)
class ToolFormat:
    name: str
    when: str
    """True of the file's first record."""
    columns: Mapping[str, str]
    """A question or an answer may be a text or messages. `score` is the tool's main one."""
    spread: tuple[str, ...] = ()
    """Objects whose members become columns: each metric's score, the user's own variables."""
    flat: bool = False
    """Lists and objects that no path names are the user's columns too."""
    needs: str = ""
    """A field without which a task reads the file as any other."""
    same: str = ""
    """Only records in which this is as in the first are read: the others repeat them."""
    join: "Join | None" = None
    warning: Mapping[str, str] = field(default_factory=dict)
    """For a path, what to say of the records in which it is true."""


@dataclass(frozen=True)
class Join:
    """Requests and replies come in two files, which can be put end to end.

    The paths find a reply's request under `request`. A request with no reply is there alone.
    """

    key: str
    is_request: str
    lacking: str
    """What to say of a reply with no request."""
    needed: bool = False


_NOT_OURS = "!question && !a"
_TEST_CASE = {
    "score": "grade(success)",
    "reason": "join(' ', (metricsData || metrics_data || `[]`)[?reason].reason)",
    "bot": "_outer.hyperparameters.model",
}
_METRICS = ("by_name(metricsData || metrics_data)", "additionalMetadata || metadata")
_EXPECTING = "['equals', 'contains', 'icontains', 'factuality', 'similar']"
_INSTRUCTION = "joined('\n\n', [instruction, input])"

TOOL_FORMATS = (
    ToolFormat(
        "Inspect log",
        "_outer.eval.model || (epoch && (messages || target) && output)",
        {
            "id": "joined('-', [_outer.eval.task, id, grade(epoch) > `1` && epoch, "
            "_outer.eval.model "
            "|| output.model])",
            # A solver's template is no part of the question, unless it lists the choices.
            "question": "(choices || contains(messages[].content || `[]`, input)) && messages "
            "|| input",
            "gold_answers": "target",
            "answer": "(output.choices || !error) && (messages[?role == 'assistant'] && messages "
            "|| output.choices[0].message) || `null`",
            "bot": "_outer.eval.model || output.model",
            "sample": "id",
            "score": "grade(values(scores || `{}`)[0])",
            "reason": "values(scores || `{}`)[0].explanation",
        },
        spread=("by_name(scores)", "metadata"),
        warning={"error": "In {}, the run failed."},
    ),
    ToolFormat(
        "promptfoo results",
        "provider && (_outer.evalId || prompt.raw && (response || error || vars))",
        {
            "id": "id",
            "question": "vars.question || vars.query || prompt.raw",
            "sources": "vars.context",
            "gold_answers": f"testCase.assert[?contains({_EXPECTING}, type)].value[] || `null`",
            "answer": "text(response.output)",
            "bot": "joined(' · ', [provider.label || provider.id "
            "|| provider, prompt_name(_outer.prompts, prompt.label)])",
            "full_prompt": "(vars.question || vars.query) && prompt.raw || `null`",
            "score": "response && grade(not_null(score, success)) || `null`",
            "reason": "gradingResult.reason",
        },
        spread=("by_name(namedScores)", "vars"),
        warning={"!response.output": "In {}, the provider gave no output."},
    ),
    ToolFormat(
        "lm-eval samples",
        "doc_id != null && resps && arguments",
        {
            "question": "type(resps[0][0]) == 'string' && (doc.question || doc.query) "
            "|| requests(arguments)[0][0]",
            "gold_answers": "option(arguments, resps, target) || text(target)",
            "answer": "option(arguments, resps, `null`) || text(resps[0][0])",
            "doc_id": "doc_id",
            "score": "grade(first_metric(@))",
        },
        spread=("doc",),
        same="filter",
    ),
    ToolFormat(
        "DeepEval conversations",
        "turns && (metricsData || metrics_data)",
        {"messages": "turns", **_TEST_CASE},
        spread=_METRICS,
    ),
    ToolFormat(
        "DeepEval results",
        "input && (actualOutput || metricsData || metrics_data)",
        {
            "question": "input",
            "gold_answers": "expectedOutput || expected_output",
            "answer": "not_null(actualOutput, actual_output)",
            "sources": "retrievalContext || retrieval_context || context",
            **_TEST_CASE,
        },
        spread=_METRICS,
    ),
    ToolFormat(
        "DeepEval data set",
        f"input && actual_output && {_NOT_OURS}",
        {"question": "input", "answer": "actual_output", "sources": "retrieval_context || context"},
        flat=True,
    ),
    ToolFormat(
        "AlpacaEval pairs",
        f"instruction != null && (output_1 || output_2) && {_NOT_OURS}",
        {
            "context": _INSTRUCTION,
            "a": "output_1",
            "b": "output_2",
            "bot_a": "generator_1",
            "bot_b": "generator_2",
            "preference": "preferred(preference)",
            "p_choice": "chance_of_first(preference)",
        },
        flat=True,
    ),
    ToolFormat(
        "AlpacaEval outputs",
        f"instruction != null && (generator || (input != null && output)) && {_NOT_OURS}",
        {"question": _INSTRUCTION, "answer": "output", "bot": "generator || bot || model"},
        flat=True,
    ),
    ToolFormat(
        "MT-Bench judgments",
        "question_id != null && judgment && model",
        {
            "id": "joined('-', [question_id, model, turn || `1`])",
            "score": "grade(score) >= `0` && score || `null`",
            "reason": "judgment",
        },
    ),
    ToolFormat(
        "side-by-side conversations",
        f"conversation_a && conversation_b && {_NOT_OURS}",
        {"a": "up_to(conversation_a, turn)", "b": "up_to(conversation_b, turn)"},
        flat=True,
    ),
    ToolFormat(
        "Arena votes",
        "winner_model_a != null && winner_tie != null",
        {
            "winner": "grade(winner_model_a) == `1` && 'A' || grade(winner_model_b) == `1` "
            "&& 'B' || grade(winner_tie) == `1` && 'tie' || `null`"
        },
        flat=True,
    ),
    ToolFormat(
        "MT-Bench",
        "question_id != null && (choices[0].turns || type(turns[0]) == 'string' "
        "|| turns && keys(turns[0]) == ['content'])",
        {
            "id": "joined('-', [request.question_id, model_id])",
            "messages": "alternate(request.turns, choices[0].turns)",
            "bot": "model_id",
            "category": "request.category",
            BY_REPLY: "request.reference[*].{gold_answers: @}",
        },
        join=Join(
            "question_id",
            "turns",
            "the file holds answers and no questions for them. Join the file of questions and "
            "this one, end to end, and import the two as one.",
            needed=True,
        ),
        warning={
            "!choices && request.turns[1]": "Of {} with no answers, only the first turn can be "
            "asked, so the later ones were left out.",
            "choices[1]": "Of {} with several sampled answers, only the first was read.",
        },
    ),
    ToolFormat(
        "batch of requests",
        "custom_id && (response || error || body || params || result.type)",
        {
            "id": "joined('-', [custom_id || request.custom_id])",
            "question": "asked(request.body || request.params)",
            "answer": "(response.body.choices || response.body.output) && response.body "
            "|| result.message",
            "bot": "response.body.model || result.message.model",
        },
        join=Join(
            "custom_id",
            "body || params",
            "The requests are not in this file. To have the questions, join the batch’s input "
            "file and this one, end to end, and import the two as one.",
        ),
        warning={
            "error || response.body.error || result.error": "In {}, the request failed.",
            "response.body.choices[1]": "Of {} with several answers, only the first was read.",
        },
    ),
    ToolFormat(
        "API requests and responses",
        f"asked(request) && response && !prompt && !input && {_NOT_OURS}",
        {
            "question": "asked(request)",
            "answer": "response",
            "bot": "bot || model || response.model || response.modelVersion || request.model",
        },
        needs="answer",
    ),
    ToolFormat(
        "API responses",
        f"(choices[0].message || candidates[0].content || object == 'response') && {_NOT_OURS}",
        {
            "question": "asked({messages: messages, contents: contents, input: input, prompt: "
            "prompt, instructions: instructions, system: system || systemInstruction})",
            "answer": "{choices: choices, candidates: candidates, output: output}",
            "bot": "bot || model || modelVersion",
        },
        needs="answer",
    ),
    ToolFormat(
        "Ragas conversations",
        "type(user_input) == 'array' && user_input[0].type && !response",
        {"messages": "user_input"},
        flat=True,
    ),
)
