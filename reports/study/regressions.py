"""The questions on which a new bot did worse than the old one."""

from typing import Any

import numpy as np
from django.utils.text import Truncator

from analysis.arrays import Floats, Ints
from analysis.words import counted
from annotation.models import Item
from reports.document.blocks import Row, cell, section, table, text
from reports.study.asked import Asked
from reports.study.decision import Decision
from reports.study.results import Part, Results

MAX_LISTED, MAX_SHOWN = 200, 10


def regressions(results: Results, asked: Asked, decision: Decision) -> Part:
    """By people where they judged both bots, else by the judge. People's and the largest lead."""
    data, pairing, measure = results.data, decision.pairing, decision.measure
    if not pairing.paired:
        return Part({"worse": None})
    counts = np.zeros(len(data.ids), dtype=bool)
    counts[measure.over(data.rows)] = True
    # For a ratio this is its numerator, such as being right for accuracy when confident.
    people, model = (np.where(counts, r.values, np.nan) for r in (measure.people, measure.model))
    own = pairing.gaps(people)
    by_people = ~np.isnan(own)
    gaps, sign = np.where(by_people, own, pairing.gaps(model)), decision.better or 1
    worse = np.flatnonzero(gaps * sign < -1e-9)
    worse = worse[np.lexsort((gaps[worse] * sign, ~by_people[worse]))]

    first = worse[:MAX_LISTED].tolist()
    new, old = (rows[np.isin(data.clusters[rows], first)] for rows in (pairing.new, pairing.old))
    items = Item.objects.only("key", "data").in_bulk(data.ids[np.union1d(new, old)].tolist())
    at_row = {row: items[pk] for row in (*new, *old) if (pk := int(data.ids[row])) in items}
    listed: list[dict[str, Any]] = []
    shown: list[Row] = []
    for cluster in first:
        sides = [rows[data.clusters[rows] == cluster] for rows in (new, old)]
        if not all(row in at_row for rows in sides for row in rows):
            continue  # Deleted while the report was being computed.
        values = (people if by_people[cluster] else model) * sign
        after, before = (at_row[row] for row in _worst(results, at_row, values, *sides))
        source, question = data.source if by_people[cluster] else "model", _asked(results, after)
        listed.append(
            {"question": question, "item": after.key, "against": before.key}
            | {"change": float(gaps[cluster]), "source": source}
        )
        if len(shown) < MAX_SHOWN:
            link = results.links.to(np.union1d(*sides), "The answers to one question")
            answers = _answer(results, before, asked.against), _answer(results, after, asked.bot)
            judge = results.source_title("people" if by_people[cluster] else "model")
            shown.append([cell(_short(question), link=link), *map(_short, answers), judge])
    json = {"count": len(worse), "by_people": int(by_people[worse].sum()), "questions": listed}
    if np.isnan(gaps).all():
        return Part({"worse": json})

    down, up = ("worse", "better") if decision.better else ("lower", "higher")
    said = [f"On “{measure.full_title}”:"]
    for source, among in (("people", by_people), ("model", ~by_people & ~np.isnan(gaps))):
        if among.any():
            fell, rose = (int((gaps[among] * way > 1e-9).sum()) for way in (-sign, sign))
            more = "further question" if said[1:] else "question"
            said.append(
                f"of {counted(int(among.sum()), more)} judged by {results.by(source)}, "
                f"{fell:,} got {down} and {rose:,} got {up}"
            )
    words = f"{said[0]} {'; '.join(said[1:])}."
    both = np.union1d(pairing.new, pairing.old)
    link = results.links.to(both[np.isin(data.clusters[both], worse)], f"Questions that got {down}")
    blocks = [text(words, link=link, link_text="See all their answers")]
    if shown:
        title = f"The first {len(shown)}" if len(shown) < len(worse) else "Both bots’ answers"
        blocks.append(table(title, ["Question", asked.against, asked.bot, "Judged by"], shown))
    return Part({"worse": json}, [section(f"Questions that got {down}", blocks)])


def _worst(
    results: Results, items: dict[Any, Item], values: Floats, new: Ints, old: Ints
) -> tuple[int, int]:
    """In a conversation of several turns, the two answers to the turn that fell furthest."""
    good = np.nan_to_num(values[old], nan=-np.inf)
    best_first = old[np.argsort(-good, kind="stable")].tolist()
    rivals = {_asked(results, items[row]): row for row in reversed(best_first)}
    pairs = [(row, rivals.get(_asked(results, items[row]), best_first[0])) for row in new.tolist()]
    # Where one item holds both answers, it is its own rival.
    falls = np.array([values[a] - values[b] * (a != b) for a, b in pairs])
    return pairs[int(np.nan_to_num(falls, nan=np.inf).argmin())]


def _asked(results: Results, item: Item) -> str:
    return results.data.study.task_type.headline(item.data)


def _answer(results: Results, item: Item, bot: str) -> str:
    replies = results.data.study.task_type.as_messages(item.data)
    own = [one for one in replies if one.bot == bot] or replies
    return " | ".join(one.reply or "" for one in own)


def _short(words: str) -> str:
    return Truncator(" ".join(words.split())).chars(160)
