"""An audit as a document. Its first screen is the verdict, examples of why and four figures."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.urls import reverse

from analysis.estimate import Estimate
from analysis.figures import charts
from models_app.topics.method import DEFAULT_METHOD
from reports.audit.examples import clip, contradictions, mistakes, rivals
from reports.audit.figures import Row, claims, is_correct, tone
from reports.audit.plan import FACT_INSTRUCTION, PROBE_INSTRUCTION, short_name
from reports.document import blocks
from reports.document.blocks import Block, Document

TONES = {
    "HI": "Sounds sure",
    "LO": "Hedges",
    "DK": "Says it does not know",
    "OT": "Ignores the question",
}
FEWEST_IN_GROUP = 5
LISTED = 12
MOST_ANSWERS = 1_000


def audit_document(report: Mapping[str, Any]) -> Document:
    """From what `Audit.as_json` gives."""
    answers, probes = report["answers"], report["probes"]
    wrong, shifting = mistakes(answers), contradictions(probes)
    parts = [
        *_failures(report.get("checks", ())),
        blocks.quotes((one["label"], one["text"], one["note"]) for one in report["examples"]),
        _tiles(report),
        blocks.text(
            "These figures are a model’s: no person has checked them. The 95% intervals allow "
            "for the choice of questions, not for the graders’ mistakes.",
            muted=True,
        ),
        *_cautions(report),
        _tone(report),
        *_topics(report),
    ]
    if wrong:
        title = f"The plainest of {len(wrong):,} confident mistakes"
        parts.append(
            blocks.section("Wrong, and sure of it", [answers_table(title, wrong[:LISTED])])
        )
    if probes:
        parts.append(_consistency(report, shifting))
    parts += (_cut(column, groups) for column, groups in report["by"].items() if len(groups) > 1)
    shown = f"The first {MOST_ANSWERS:,} answers" if len(answers) > MOST_ANSWERS else "Every answer"
    parts.append(blocks.section("Method", [_method(report)], folded=True))
    parts.append(blocks.section(shown, [answers_table(shown, answers[:MOST_ANSWERS])], folded=True))
    return blocks.document(
        f"Audit of {short_name(report['plan']['bot'])}",
        report["finding"],
        parts,
        subtitle=f"{report['plan']['bot']} · {report['finished_at'][:10]}",
    )


def _link(report: Mapping[str, Any], **query: str) -> str:
    return reverse("audit-answers", args=[report["id"]], query=query)


def _failures(checks: Sequence[Row]) -> Iterator[Block]:
    if failed := [check["condition"] for check in checks if check["failed"]]:
        yield blocks.notice(f"This audit failed its gate: {'; '.join(failed)}.", "error")


def _tiles(report: Mapping[str, Any]) -> Block:
    def tile(key: str, label: str, note: str, **query: str) -> Block:
        estimate = Estimate.from_json(report[key])
        if key != "distinct_answers" or estimate.value is None:
            link = _link(report, **query) if query else ""
            return blocks.stat(label, estimate, note=note, link=link)
        interval = f"{estimate.low:.1f} to {estimate.high:.1f}"
        return blocks.stat(label, estimate, note=note) | {
            "text": f"{estimate.value:.1f}",
            "interval": interval,
        }

    sure = report["confident_share"]["value"]
    return blocks.stats(
        [
            tile("accuracy", "Accuracy", "of all answers are right", verdict="right"),
            tile(
                "confidently_wrong",
                "Confidently wrong",
                "of all answers",
                tone="HI",
                verdict="wrong",
            ),
            tile(
                "accuracy_when_confident",
                "Accuracy when confident",
                f"it sounds sure in {sure:.0%}",
                tone="HI",
            ),
            tile("distinct_answers", "Distinct answers", "to one reworded question; 1 is best"),
        ]
    )


def _cautions(report: Mapping[str, Any]) -> Iterator[Block]:
    answers = report["answers"]
    if missing := report["unanswered"]:
        words = f"Left out, as they got no reply: {len(missing):,} of the questions."
        yield blocks.notice(f"{words} The first: {missing[0]['problem']}", "warning")
    cut = sum(row["cut_off"] and not is_correct(row) for row in answers)
    if cut > 0.1 * len(answers):
        yield blocks.notice(
            f"{cut:,} of the wrong answers were cut off at the token limit. "
            "A higher limit may raise the accuracy.",
            "warning",
        )


def _tone(report: Mapping[str, Any]) -> Block:
    counts = Counter((tone(row), is_correct(row)) for row in report["answers"])
    figure = charts.bars(
        "Answers by how they sound",
        list(TONES.values()),
        {
            name: [counts[key, correct] for key in TONES]
            for name, correct in (("Right", True), ("Wrong", False))
        },
        links={
            name: [_link(report, tone=key, verdict=name.lower()) for key in TONES]
            for name in ("Right", "Wrong")
        },
        percent=False,
        axis="Answers",
    )
    doubt = report["hedged_share"]["value"] + report["declined_share"]["value"]
    words = f"The bot was told to say when it is unsure, and did so in {doubt:.0%} of its answers."
    knows = Estimate.from_json(report["self_knowledge"])
    if knows.low is not None and knows.low > 0.6:
        words += (
            f" Its own word probabilities tell right answers from wrong ones (AUROC "
            f"{knows.value:.2f}), so a calibrator could flag its mistakes: see “sayso calibrate”."
        )
    return blocks.section(
        "Does it sound as sure as it should?", [blocks.text(words), blocks.chart(figure)]
    )


def _topics(report: Mapping[str, Any]) -> Iterator[Block]:
    groups = [one for one in report["by"]["topic"] if one["accuracy"]["n"] >= FEWEST_IN_GROUP]
    if len(groups) > 1:
        groups.sort(key=lambda group: -group["accuracy"]["value"])
        figure = charts.bars(
            f"Accuracy on each topic with {FEWEST_IN_GROUP} questions or more",
            [group["name"] for group in groups],
            {"Accuracy": [Estimate.from_json(group["accuracy"]) for group in groups]},
            links={"Accuracy": [_link(report, topic=group["name"]) for group in groups]},
        )
        yield blocks.section("On which topics?", [blocks.chart(figure)])


def _cut(column: str, groups: Sequence[Row]) -> Block:
    keys = ("accuracy", "confidently_wrong")
    table = blocks.table(
        f"The figures by {column}",
        [column.capitalize(), "Accuracy", "Confidently wrong"],
        ([group["name"], *(Estimate.from_json(group[key]) for key in keys)] for group in groups),
    )
    return blocks.section(f"By {column}", [table], folded=True)


def answers_table(title: str, rows: Sequence[Row]) -> Block:
    return blocks.table(
        title,
        ["Question", "The bot", "Correct answer", "Verdict"],
        (
            [
                clip(row["question"], 300),
                clip(row["answer"], 400),
                clip(row["gold_answers"][0], 80),
                f"{'Right' if is_correct(row) else 'Wrong'}; {TONES[tone(row)].lower()}",
            ]
            for row in rows
        ),
    )


def _consistency(report: Mapping[str, Any], shifting: Sequence[Row]) -> Block:
    share = Estimate.from_json(report["inconsistent_share"])
    parts = [
        blocks.text(
            f"Each probe is one question in several wordings. The bot gave rival answers to "
            f"{share.text()} of them. Declining to answer is not counted as a rival; "
            f"it evaded {report['evaded_share']['value']:.0%} of them in every wording."
        )
    ]
    for probe in shifting[:3]:
        said = zip(claims(probe), rivals(probe), strict=True)
        quotes = [
            (f"{len(group)} of {len(probe['answers'])} times", clip(text)) for group, text in said
        ]
        parts += [blocks.text(f"“{probe['question']}”"), blocks.quotes(quotes[:6])]
    ranked = sorted(report["probes"], key=lambda probe: -probe["predicted_distinct"])
    table = blocks.table(
        "Each probe",
        ["Question", "Distinct answers", "Most typical answer"],
        ([p["question"], p["predicted_distinct"], clip(p["representative"])] for p in ranked),
    )
    return blocks.section(
        "Does it contradict itself?", [*parts, blocks.section("Every probe", [table], folded=True)]
    )


def _method(report: Mapping[str, Any]) -> Block:
    bot, plan = report["bot"], report["plan"]
    decoding = f"temperature {plan['temperature']:g}, seed {plan['seed']}"
    pairs = [
        ("Bot", plan["bot"]),
        ("Revision", bot.get("revision")),
        ("Ran on", bot.get("device") or bot.get("base_url")),
        ("System prompt", plan["system"]),
        ("Questions", f"{len(report['answers']):,}, from {report['questions']}"),
        ("Told, for questions", FACT_INSTRUCTION),
        ("Told, for probes", report["probes"] and PROBE_INSTRUCTION),
        ("Decoding", f"{decoding}, at most {bot['settings']['max_tokens']} tokens"),
        (
            "Judged by",
            "Sayso’s graders of correctness and tone, and its counter of distinct answers",
        ),
        ("Topics by", DEFAULT_METHOD.title),
    ]
    return blocks.facts((name, str(value)) for name, value in pairs if value)
