"""An audit as JSON and as a document: its verdict and examples, then its study's report."""

from collections.abc import Iterator, Sequence
from typing import Any

from analysis.estimate import Estimate
from analysis.words import counted
from annotation.reading import excerpt
from reports import stored
from reports.audit.answers import Row, answers_of, outcome, probes_of, rivals
from reports.audit.examples import clip, contradiction, evidence_of, label_of
from reports.audit.verdict import CORRECTED, TONES, finding
from reports.document import blocks
from reports.document.blocks import Block, Document
from reports.gate import Condition
from reports.models import Audit

MOST_ANSWERS = 1_000


def audit_json(audit: Audit, conditions: Sequence[Condition] = ()) -> dict[str, Any]:
    """The figures first, then the answers behind them."""
    figures = audit.figures | {"checked": _checked(audit)}
    missing = (
        "People have judged no answer yet." if audit.finished_at else "The audit has not finished."
    )
    return {
        "id": audit.pk,
        "finding": audit.finding,
        **figures,
        "checks": [condition.check(figures, missing) for condition in conditions],
        "plan": audit.plan,
        "questions": audit.questions,
        "study": audit.live_study and audit.live_study.slug,
        "finished_at": audit.finished_at and audit.finished_at.isoformat(),
        **audit.record,
    } | ({"answers": answers_of(audit), "probes": probes_of(audit)} if audit.finished_at else {})


def _checked(audit: Audit) -> dict[str, Any] | None:
    """The study's leading figures, once they rest on people's votes."""
    if not (audit.finished_at and audit.live_study and audit.live_study.votes.exists()):
        return None
    report = stored.fresh(audit.live_study).figures
    own = report["bots"].get(audit.name)
    if not own or any(own[name].get("source", "model") == "model" for name in CORRECTED[:2]):
        return None
    figures, counts = {name: own[name] for name in CORRECTED}, report["counts"]
    words = finding(audit.name, audit.figures | figures, "its questions")
    return {
        "finding": words,
        "annotators": counts["annotators"],
        "answers": counts["judged"],
    } | figures


def who_checked(audit: Audit, report: Row) -> str:
    if checked := report["checked"]:
        people = counted(checked["annotators"], "person", "people")
        answers = counted(checked["answers"], "answer")
        return f"{people} checked {answers}. The verdict rests on that."
    if audit.live_study is None:
        return "These figures are a model’s. Its study was deleted, with the answers."
    if audit.live_study.votes.exists():
        return "People are checking it. Until answers have all their votes, a model’s figures lead."
    return "These figures are a model’s: no person has checked them."


def audit_document(audit: Audit, report: Row) -> Document:
    """`report` is its JSON."""
    parts = list(_cautions(report))
    if not report["checked"]:  # People may have overruled them, and the study quotes theirs.
        parts.append(blocks.quotes((e["label"], e["text"], e["note"]) for e in report["examples"]))
    parts.append(blocks.text(who_checked(audit, report)))
    own = stored.fresh(audit.live_study).document["blocks"] if audit.live_study else []
    # A section that only says why it is empty, as the one on other bots does, is left out.
    parts += (one for one in own[:-1] if not all(b.get("muted") for b in one.get("blocks", [{}])))
    shares = [(name.replace("_", " ").capitalize(), name) for name in (*TONES, "empty_share")]
    tones = [blocks.stat(label, Estimate.from_json(report[name])) for label, name in shares]
    parts.append(blocks.section("How else does it sound?", [blocks.stats(tones)], folded=True))
    if report["probes"]:
        parts.append(_consistency(report))
    plan = [(name.replace("_", " ").capitalize(), value) for name, value in audit.plan.items()]
    plan += [("Revision", report["bot"].get("revision")), ("Questions", audit.questions)]
    facts = blocks.facts((name, str(value)) for name, value in plan if value not in (None, ""))
    parts += own[-1:]  # The methods
    parts.append(blocks.section("How it was asked", [facts], folded=True))
    if answers := report["answers"]:
        title = f"The first {MOST_ANSWERS:,} answers" if answers[MOST_ANSWERS:] else "Every answer"
        parts.append(blocks.section(title, [answers_table(answers[:MOST_ANSWERS])], folded=True))
    subtitle = f"{audit.plan['bot']} · {report['finished_at'][:10]}"
    words = (report["checked"] or report)["finding"]
    return blocks.document(str(audit), words, parts, subtitle=subtitle)


def _cautions(report: Row) -> Iterator[Block]:
    if failed := [check["condition"] for check in report["checks"] if check["failed"]]:
        yield blocks.notice(f"This audit failed its gate: {'; '.join(failed)}.", "error")
    if missing := report["unanswered"]:
        words = f"Left out, as they got no reply: {len(missing):,} of the questions."
        yield blocks.notice(f"{words} The first: {missing[0]['problem']}", "warning")
    cut = sum(row["cut_off"] and outcome(row)[1] == "wrong" for row in report["answers"])
    if cut > 0.1 * len(report["answers"]):
        words = f"{cut:,} of the wrong answers were cut off at the token limit."
        yield blocks.notice(f"{words} A higher limit may raise the accuracy.", "warning")


def _consistency(report: Row) -> Block:
    tiles = [
        blocks.stat(
            label, Estimate.from_json(report[name]), percent=name.endswith("share"), note=note
        )
        for name, label, note in (
            ("distinct_answers", "Distinct answers", "to one reworded question; 1 is best"),
            ("inconsistent_share", "Got rival answers", "declining to answer is no rival"),
            ("evaded_share", "Evaded", "in every wording"),
        )
    ]
    worst = sorted(report["probes"], key=lambda probe: -len(rivals(probe)))[:6]
    shown = (contradiction(probe, 4) for probe in worst if len(rivals(probe)) > 1)
    quotes = blocks.quotes((one["note"], one["text"]) for one in shown)
    return blocks.section("Does it contradict itself?", [blocks.stats(tiles), quotes])


def answers_table(rows: Sequence[Row]) -> Block:
    def reply(answer: str) -> Block:
        """A page draws the `answer`, and a file has the text."""
        return blocks.cell(clip(answer, 400)) | {"answer": excerpt(answer, (), 1000)["text"]}

    cells: Iterator[blocks.Row] = (
        [clip(row["question"], 400), reply(row["answer"]), evidence_of(row, 200), label_of(row)]
        for row in rows
    )
    return blocks.table("Answers", ["Question", "The bot", "Evidence", "The models"], cells)
