"""The report's section on kinds of failure. It loads no model: `work` has stored the groups."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.utils.text import Truncator

from analysis.arrays import Bools, Floats
from analysis.estimate import Estimate, Source
from analysis.rates import rate
from analysis.words import counted
from annotation.models import Item
from reports.document.blocks import Block, Row, cell, quotes, section, table, text
from reports.failures.remarks import FEWEST_TEXTS, Remark, failed, remarks_of, to_group
from reports.models import Grouping
from reports.study.results import Part, Results
from reports.study.tasks.base import TaskReport

MOST_KINDS, FEWEST_MEMBERS, EXAMPLES, BOTS = 8, 3, 3, 3
OTHERS = "(all others)"


@dataclass(frozen=True)
class Kind:
    name: str
    remarks: list[Remark]
    """The most typical first."""


@dataclass(frozen=True)
class Side:
    """People or the judge. `failed` is given where the remarks are on other items too.

    `weights` has how many items each one stands for, since people read a sample.
    """

    title: str
    noun: str
    about: str
    source: Source
    weights: Floats
    failed: Bools | None = None


def failures_part(results: Results, task: TaskReport) -> Part:
    study, remarks = results.data.study, remarks_of(results, task)
    stored = Grouping.objects.filter(study=study).first() or Grouping()
    bad = failed(results, task, "people")
    who = "Simulated" if study.simulated else "People’s"
    data, about = results.data, "" if bad is None else " that it failed"
    # An item with only a note that it is broken has no weight of its own.
    voted = data.weights > 0
    weights = np.where(voted, data.weights, data.weights.sum() / voted.sum() if voted.any() else 1)
    sides = {
        "people": Side(f"{who} comments", "comment", "", data.source, weights, bad),
        "judge": Side("The judge’s reasons", "reason", about, "model", np.ones(len(weights))),
    }
    json, blocks = {}, []
    for name, side in sides.items():
        json[name], own = _side(results, side, remarks[name], stored.kinds.get(name, []))
        blocks += own
    if stored.problem and any(one["waiting"] for one in json.values()):
        blocks.append(text(f"Texts could not be grouped by meaning. {stored.problem}", muted=True))
    return Part({"failures": json}, [section("Kinds of failure", blocks)] if blocks else [])


def _side(
    results: Results, side: Side, remarks: list[Remark], groups: list[dict[str, Any]]
) -> tuple[dict[str, Any], list[Block]]:
    some, known = to_group(remarks), {key for group in groups for key in group["texts"]}
    few = len({one.key for one in some}) < FEWEST_TEXTS
    waiting = 0 if few else sum(one.key not in known for one in some)
    kinds, others = _kinds(some, groups, side)
    shown = [_examples(kind.remarks, EXAMPLES) for kind in kinds]
    shown.append(_examples(others, FEWEST_TEXTS))
    ids = results.data.ids
    wanted = [int(ids[one.row]) for own in shown for one in own]
    items = Item.objects.only("key", "bot", "data").in_bulk(wanted)
    examples = [[(one, items[pk]) for one in own if (pk := ids[one.row]) in items] for own in shown]
    listed = [[{"text": one.text, "item": item.key} for one, item in own] for own in examples]
    named = [*kinds, *[Kind(OTHERS, others)] * bool(others)]
    shares = _shares(results, side, named)
    described = [
        {"name": kind.name, **_counts(results, side, kind.remarks)}
        | {"share": share.as_json(), "examples": own}
        for kind, share, own in zip(kinds, shares, listed, strict=False)
    ]
    json: dict[str, Any] = _counts(results, side, remarks) | {
        "considered": len(some),
        "waiting": waiting,
        "kinds": described,
        "others": {"count": len(others), "examples": listed[-1]},
    }
    if not remarks:
        return json, []

    def link(own: list[Remark], name: str = "") -> str:
        rows = np.unique([one.row for one in own])
        return results.links.to(rows, side.title, Truncator(name).chars(80))

    def quoted(label: str, own: list[tuple[Remark, Item]]) -> list[Block]:
        task = results.data.study.task_type
        return [
            {"label": " · ".join(filter(None, [label, item.bot])), "text": one.text}
            | {"note": f"On: {Truncator(task.headline(item.data) or item.key).chars(120)}"}
            for one, item in own
        ]

    said = (
        f"{side.title}: {len(remarks):,} on {counted(json['items'], 'item')}{side.about}."
        + f" A random {len(some):,} of them are counted below." * (len(some) < len(remarks))
        + f" Not yet grouped by meaning: {waiting:,}." * bool(waiting)
    )
    blocks = [text(said, link=link(remarks), link_text="See the items")]
    if kinds:
        links = [link(kind.remarks, kind.name) for kind in named]
        blocks.append(_table(results, side, named, shares, links))
        labels = [*(f"Kind {n}" for n in range(1, len(kinds) + 1)), "Other"]
        each = [quotes(quoted(*pair)) for pair in zip(labels, examples, strict=True) if pair[1]]
        return json, [*blocks, section(f"Examples of {side.title.lower()}", each, folded=True)]
    return json, [*blocks, quotes(quoted(side.noun.capitalize(), examples[-1]))]


def _kinds(
    remarks: list[Remark], groups: list[dict[str, Any]], side: Side
) -> tuple[list[Kind], list[Remark]]:
    """The commonest on failed items, and the other remarks. A new text joins only its copies."""
    by_key = defaultdict(list)
    for one in remarks:
        by_key[one.key].append(one)
    kinds = []
    for group in groups:
        if own := [one for key in group["texts"] for one in by_key.pop(key, ())]:
            span = group["name"] if own[0].key == group["texts"][0] else None
            kinds.append(Kind(own[0].text[slice(*span or [None])], own))
    kinds += [Kind(own[0].text, own) for own in by_key.values()]

    def rank(kind: Kind) -> tuple[bool, float, float]:
        rows = [one.row for one in kind.remarks]
        failing = 0 if side.failed is None else side.weights[rows] @ side.failed[rows]
        return len(rows) >= FEWEST_MEMBERS, float(failing), side.weights[rows].sum()

    kinds.sort(key=rank, reverse=True)
    count = sum(len(kind.remarks) >= FEWEST_MEMBERS for kind in kinds[:MOST_KINDS])
    return kinds[:count], [one for kind in kinds[count:] for one in kind.remarks]


def _shares(results: Results, side: Side, kinds: list[Kind]) -> list[Estimate]:
    """Each kind's share of all that would be written if every item were read."""
    rows = np.array([one.row for kind in kinds for one in kind.remarks], dtype=np.intp)
    numbers = np.array([at for at, kind in enumerate(kinds) for _ in kind.remarks])
    clusters, weights = results.data.clusters[rows], side.weights[rows]
    return [
        rate(numbers == at, clusters, weights=weights, source=side.source)
        for at in range(len(kinds))
    ]


def _examples(remarks: list[Remark], most: int) -> list[Remark]:
    """Different texts from end to end, so that they show how far a kind reaches."""
    different = list({one.key: one for one in remarks}.values())
    places = np.linspace(0, len(different) - 1, min(most, len(different))).round()
    return [different[int(at)] for at in places]


def _counts(results: Results, side: Side, remarks: list[Remark]) -> dict[str, Any]:
    data, rows = results.data, np.array([one.row for one in remarks], dtype=np.intp)
    bots = Counter(data.bot_names[code] for code in data.bots[rows].tolist())
    return {
        "count": len(rows),
        "items": len(np.unique(rows)),
        **({} if side.failed is None else {"on_failed_items": int(side.failed[rows].sum())}),
        "bots": {bot: n for bot, n in bots.most_common() if bot in results.bots},
    }


def _table(
    results: Results, side: Side, kinds: list[Kind], shares: list[Estimate], links: list[str]
) -> Block:
    compared, rows = len(results.bots) > 1, list[Row]()
    for number, (kind, share, link) in enumerate(zip(kinds, shares, links, strict=True), 1):
        found = _counts(results, side, kind.remarks)
        name = f"{number}. “{Truncator(kind.name).chars(160)}”"
        row: list[Any] = [
            cell(kind.name if kind.name == OTHERS else name, link=link),
            share,
            found["count"],
        ]
        row += [found["on_failed_items"]] if side.failed is not None else []
        bots = [f"{bot}: {n:,}" for bot, n in found["bots"].items()]
        most = ", ".join(bots[:BOTS] + ["…"] * (len(bots) > BOTS))
        rows.append([*row, found["items"], *[most] * compared])
    heads = ["Kind, by a typical sentence", "Share", f"{side.noun.capitalize()}s"]
    heads += ["On failed items"] * (side.failed is not None) + ["Items"] + ["By bot"] * compared
    note = "A share is of what was written, weighted by the items’ chances. It is no failure rate."
    return table(f"{side.title}, by kind", heads, rows, note=note)
